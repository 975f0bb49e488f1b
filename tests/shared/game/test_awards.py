from hypothesis import given, settings
from hypothesis import strategies as st

from mazerace.game.awards import Award, Feat, give_awards

TITLES = ("Straightest run", "Longest wrong turn", "Most steps in a round", "Closest finish", "Most coins in a round")
PEOPLE = {key: key.capitalize() for key in ("mei", "sam", "kit", "ann")}


def test_the_fastest_takes_one_award_and_everyone_else_has_their_own():
    done = [("mei", Feat(title, 10, 0, "10")) for title in TITLES]
    done += [("sam", Feat("Straightest run", 8, 1, "80% direct")), ("kit", Feat("Straightest run", 7, 2, "70% direct"))]
    done += [("kit", Feat("Longest wrong turn", 6, 2, "6 steps"))]
    assert list(give_awards(done, PEOPLE).values()) == [
        Award("Closest finish", "Mei", "10"),
        Award("Good nose", "Sam", "a run that was 80% direct"),
        Award("Sightseer", "Kit", "a wrong turn of 6 steps"),
        Award("Good sport", "Ann", "took part"),
    ]


@settings(derandomize=True)
@given(st.lists(st.tuples(st.sampled_from([*PEOPLE, "bot"]), st.sampled_from(TITLES), st.integers(1, 9))))
def test_each_award_tells_of_something_that_its_holder_did_and_nobody_beat_a_record(rows):
    done = [(key, Feat(title, merit, 0, f"<{key} {merit}>")) for key, title, merit in rows]
    awards = give_awards(done, PEOPLE)
    assert awards.keys() == PEOPLE.keys()
    for key, award in awards.items():
        if award.title in TITLES:
            assert award.detail == f"<{key} {max(merit for _, title, merit in rows if title == award.title)}>"
        else:
            assert (f"<{key} " in award.detail) == any(doer == key for doer, _, _ in rows)
