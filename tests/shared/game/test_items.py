from collections import Counter

import pytest

from mazerace.game.items.flare import BURNS_FOR
from mazerace.game.items.smoke import HANGS_FOR
from mazerace.game.match import round_points
from mazerace.game.racer import Outcome
from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, UNSEEN
from tests.support.offline import race_on, walk
from tests.support.shown_race import Shown

HOOK = "S........... ###########. E..........."


def test_each_racer_opens_a_box_once_and_holds_one_item():
    shown = Shown("Sbb.E", items=True)
    shown.do(0, "RR")
    first, second = shown.views
    assert first.item and first.things() == {(0, 2): "box"} and len(second.things()) == 2


def test_those_behind_draw_better():
    def draws(lead):
        held = Counter()
        for length in range(1, 40):
            race = race_on(f"S{'.' * length}b{'.' * 60}E", racers=2, items=True)
            walk(race, race.racers[1], "R" * (length + 5) * lead)
            walk(race, race.racers[0], "R" * (length + 1))
            held[race.racers[0].item] += 1
        return held

    assert draws(lead=0) == {"flare": 39} and draws(lead=1)["drill"] > 30


def test_a_flare_lights_a_wide_circle_for_a_while():
    shown = Shown(HOOK, items=True, fog="hard")
    shown.use(0, "flare")
    view = shown.views[0]
    assert (view.known.squares[2 * 12 + 7], view.known.squares[8], view.item) == (KNOWN_FLOOR, UNSEEN, "")
    shown.wait(BURNS_FOR)
    assert view.fog == "hard"


def test_a_drill_opens_a_wall_for_everyone_and_hints_take_the_new_way():
    shown = Shown(HOOK, items=True)
    assert shown.views[1].known.squares[12] == KNOWN_WALL
    shown.use(0, "drill", facing=1)
    assert shown.views[1].known.squares[12] == KNOWN_FLOOR
    assert shown.race.hint(shown.race.racers[1]) == bytes([1, 1])


@pytest.mark.parametrize("facing", [0, 2], ids=["the edge", "floor"])
def test_a_drill_with_no_wall_ahead_is_kept(facing):
    shown = Shown(HOOK, items=True)
    shown.use(0, "drill", facing)
    assert shown.race.racers[0].item == "drill"


def test_smoke_narrows_the_sight_of_those_ahead_and_leaves_them_their_keys():
    shown = Shown(HOOK, racers=3, items=True)
    shown.do(0, "RRR")
    shown.do(1, "R")
    shown.use(1, "smoke")
    assert [view.fog for view in shown.views] == ["hard", "easy", "easy"]
    shown.do(0, "RRR")
    leader = shown.views[0]
    assert (leader.square, leader.known.squares[7]) == (6, UNSEEN)
    shown.wait(HANGS_FOR)
    assert leader.known.squares[8] == KNOWN_FLOOR


@pytest.mark.parametrize("terms", [{}, {"smoke_reach": 0}], ids=["today", "in a stored replay"])
def test_smoke_wipes_the_map_round_those_ahead_until_they_see_it_again(terms):
    shown = Shown(HOOK, items=True, terms=terms)
    shown.do(0, "R" * 10)
    shown.use(1, "smoke")
    leader = shown.views[0]
    wiped = [square for square in range(12) if leader.known.squares[square] == UNSEEN]
    assert wiped == ([] if terms else [4, 5, 6, 7, 8, 9, 11])
    shown.wait(HANGS_FOR)
    assert all(leader.known.squares[8:12]) and bool(leader.known.squares[7]) == bool(terms)


def test_teammates_share_one_map_and_see_each_other():
    shown = Shown(HOOK, racers=3, teams=2)
    shown.do(0, "R" * 8)
    _, rival, teammate = shown.views
    assert (teammate.known.squares[10], rival.known.squares[10]) == (KNOWN_FLOOR, UNSEEN)
    assert 0 in teammate.rivals and 0 not in rival.rivals


def test_teammates_score_together_and_a_small_team_is_not_at_a_loss():
    outcomes = [Outcome(place, 1, 0, 0, 0) for place in (1, 2, 3)]
    assert round_points(outcomes, [0, 1, 0]) == [4, 4, 4]


def test_a_rivals_footprints_show_on_the_squares_that_you_can_see_until_they_fade():
    shown = Shown(HOOK)
    shown.do(0, "R" * 11)
    view = shown.views[1]
    assert set(view.traces["footprint"]) == {0, 1, 2}
    shown.do(1, "RR")
    assert set(view.traces["footprint"]) == {0, 1, 2, 3, 4}
    shown.wait(10_000)
    shown.do(1, "RR")
    assert 5 not in view.traces["footprint"]


def test_a_coin_that_is_taken_out_of_sight_is_missed_only_on_looking_again():
    shown = Shown("c.SE......", mode="treasure")
    shown.do(1, "RRRRR")
    shown.do(0, "LL")
    assert shown.views[1].things() == {(0, 0): "coin"}
    shown.do(1, "LLLLL")
    assert shown.views[1].things() == {}
