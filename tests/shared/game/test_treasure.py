from mazerace.game.events import Announced
from mazerace.game.modes.treasure import Treasure
from mazerace.game.terms import Handicap
from mazerace.game.things import WORTH
from tests.support.offline import race_on, walk

BANKING = Treasure.banking
LONG_WAY = "ES.........gggg"


def scores(race):
    return [outcome.score for outcome in race.outcomes()]


def carried(race):
    return [race.mode.task(racer).carried for racer in race.racers]


def test_a_coin_goes_to_whoever_was_due_there_first_however_early_another_sent_its_move():
    race = race_on("SE.c", racers=2, mode="treasure")
    hasty, steady = race.racers
    for racer, now in ((steady, 0), (hasty, 50), (steady, 100), (hasty, 100), (hasty, 100), (steady, 200)):
        race.apply(racer, 2, now)
    news = [event.own for event in race.advance(250) if isinstance(event, Announced)]
    assert hasty.square == steady.square == 3 and news == ["Someone got there first"] and carried(race) == [0, 1]


def test_only_what_is_banked_counts_and_banking_ends_a_race_only_at_the_last():
    race = race_on("gcSEcc", racers=2, mode="treasure")
    greedy, careful = race.racers
    walk(race, greedy, "LL")
    walk(race, careful, "RRLRR")
    assert careful.running and scores(race) == [0, 1] and race.mode.note(careful) == "$1+1"
    race.advance(race.terms.opens_at)
    walk(race, careful, "LL")
    race.advance(race.terms.time_limit)
    assert race.over and careful.time and scores(race) == [0, 3]  # The first coin has grown back.


def test_coins_grow_back_and_gems_more_slowly():
    race = race_on("ScgE", mode="treasure")
    walk(race, race.racers[0], "RRR")
    race.advance(BANKING.coin_grows_in - 1)
    assert not race.things.kinds
    race.advance(BANKING.coin_grows_in)
    assert race.things.kinds == {1: "coin"}
    race.advance(BANKING.gem_grows_in + 100)
    assert race.things.kinds == {1: "coin", 2: "gem"}


def meeting(where, **rules):
    """One racer comes back with 20 coins, and meets the last, who stands on the square `where`."""
    race = race_on(LONG_WAY, racers=3, mode="treasure", **rules)
    carrier, _, rival = race.racers
    walk(race, carrier, "R" * 13)
    rival.square = where
    walk(race, carrier, "L" * (14 - where))
    return race, carrier, rival


def test_whoever_carries_more_spills_half_the_difference_round_them_and_is_then_safe_for_a_while():
    race, carrier, rival = meeting(where=7)
    assert carried(race) == [10, 0, 0] and sum(map(WORTH.get, race.things.kinds.values())) == 10
    assert all(1 <= abs(square - 7) <= 3 for square in race.things.kinds)
    race.things.kinds.clear()
    walk(race, rival, "LR")
    assert carried(race)[carrier.index] == 10
    race.advance(race.time + BANKING.safe_for)
    walk(race, rival, "LR")
    assert carried(race)[carrier.index] == 5


def test_nothing_spills_beside_the_flag_or_between_teammates():
    assert carried(meeting(where=2)[0]) == carried(meeting(where=7, teams=2)[0]) == [20, 0, 0]


def test_a_bonus_is_added_as_coins_are_banked():
    race = race_on("gSEg", racers=2, mode="treasure", terms={"handicaps": (Handicap(), Handicap(bonus=40))})
    walk(race, race.racers[0], "LRR")
    walk(race, race.racers[1], "RRL")
    assert scores(race) == [5, 7]


def test_under_the_terms_of_a_stored_replay_those_who_miss_the_door_keep_half():
    race = race_on("gcSEcc", racers=3, mode="treasure", terms={"banking": None, "opens_at": 40_000})
    greedy, careful, waiting = race.racers
    walk(race, greedy, "LL")
    walk(race, careful, "RRRL")
    walk(race, waiting, "R")
    assert waiting.running and race.advance(40_000) and waiting.time == 40_000
    walk(race, careful, "L")
    race.advance(60_000)
    assert race.over and scores(race) == [3, 2, 0] and not race.things.kinds
