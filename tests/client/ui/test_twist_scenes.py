"""What twists, lanterns and handicaps look like."""

import pytest

from mazerace.game.actions import FLIGHTS
from mazerace.game.fixtures import GATE, PLATE, PORTAL, POST, SHIFTER, Fixture
from mazerace.game.terms import Handicap
from mazerace.game.twists import TWISTS
from mazerace.game.twists.shifting import WARNING
from mazerace.maze import Direction
from mazerace_client.ui.drawing.board import scene, sprite_art
from mazerace_client.ui.drawing.board.board import Board
from mazerace_client.ui.drawing.board.fixture_marks import until_warning_changes
from mazerace_client.ui.drawing.board.race_scenes import fogged_scene
from mazerace_client.ui.drawing.canvas import Canvas
from mazerace_client.ui.drawing.handicap_words import all_handicaps, own_handicap
from mazerace_client.ui.drawing.show.game_picture import game_scene
from mazerace_client.ui.drawing.show.result_scene import tracks_of
from mazerace_client.ui.drawing.styles import Styles
from mazerace_client.ui.drawing.theme import Theme
from tests.support.shown_race import Shown

HOOK = "S........ ########. E........"


def in_characters(shown, racer=0):
    view, canvas = shown.views[racer], Canvas(40, 12, Styles(Theme("plain", ascii=True)))
    Board().draw(canvas, canvas.area, fogged_scene(view, view.square, shown.race.time), time=0, size=1)
    return "\n".join("".join(cell.char for cell in row) for row in canvas.rows)


@pytest.mark.parametrize("twist", list(TWISTS)[1:])
def test_each_twist_has_pictures_and_is_on_its_card(twist):
    kinds = {mark.kind for mark in game_scene({"mode": "race", "twist": twist}, race=1).fixtures.values()}
    assert set(TWISTS[twist].kinds) <= kinds <= sprite_art.THINGS.keys()


def test_a_post_shows_an_arrow_only_once_it_is_read():
    shown = Shown(HOOK, twist="signposts", fixtures=[Fixture(2, POST)])
    assert "T?" in in_characters(shown)
    shown.do(0, "RR")
    assert ">>" not in in_characters(shown)
    shown.wait(1000)
    assert ">>" in in_characters(shown)


def test_pairs_are_told_apart_without_colour_and_a_plate_that_is_near_is_linked_to_its_gate():
    fixtures = [Fixture(2, PLATE, to=12), Fixture(12, GATE), Fixture(6, PLATE, to=16), Fixture(16, GATE)]
    shown = Shown(HOOK, twist="gates", fixtures=fixtures)
    assert all(look in in_characters(shown) for look in ("_1", "H1", "_2", "'2"))
    assert fogged_scene(shown.views[0], square=0, time=0).links == [scene.Link(2, 12, pair=0)]


def test_walls_give_warning_before_they_shift():
    shown = Shown(HOOK, twist="shifting", fixtures=[Fixture(11, SHIFTER), Fixture(4, SHIFTER)], fog="off")
    view, every = shown.views[0], shown.race.terms.shift_every
    view.known.learn([4], [11])

    def kinds(time):
        return [mark.kind for _, mark in sorted(fogged_scene(view, 0, time).fixtures.items())]

    assert kinds(0) == kinds(every - WARNING) == [scene.SHIFTED, SHIFTER]
    assert kinds(every - WARNING + 1) == kinds(every - 1) == [scene.SHUTTING, scene.OPENING]
    assert [until_warning_changes(view, time) for time in (1, every - WARNING + 1)] == [every - WARNING, WARNING - 1]


def test_the_shortest_way_is_drawn_through_portals():
    ends = [Fixture(0, PORTAL, to=22), Fixture(22, PORTAL, to=0)]
    shown = Shown("..S........ ##########. .E.........", racers=1, twist="portals", fixtures=ends)
    shown.do(0, "LLR")
    shown.wait(1000)
    shown.views[0].hear(shown.visibility.results())
    assert [square for square, value in enumerate(tracks_of(shown.views[0], [])[0]) if value] == [0, 1, 2, 22, 23]


def test_a_lantern_and_its_light_show_even_without_memory():
    shown = Shown("E.S..........", memory=False)
    shown.do(0, "LL")
    shown.do(0, [FLIGHTS[Direction.RIGHT]] * 9)
    assert "{}" in in_characters(shown, racer=1)
    assert set(fogged_scene(shown.views[1], 2, shown.race.time).lit) == {0, 1, 2, 3, 4, 7, 8, 9, 10, 11}


@pytest.mark.parametrize(
    ("handicaps", "own", "everyones"),
    [
        (
            (Handicap(), Handicap(wait=9000)),
            ["head start of up to 9 seconds", "after 9 seconds"],
            "Head starts: R0 9 s",
        ),
        ((Handicap(bonus=40), Handicap(bonus=10)), ["40% more", "10% more"], "Bonuses: R0 40%, R1 10%"),
        ((Handicap(longer=1000), Handicap(sooner=5000)), ["1 second more", "5 seconds early"], "R1 5 s, R0 1 s"),
    ],
)
def test_each_racer_is_told_their_own_handicap_and_everyones(handicaps, own, everyones):
    views = Shown(HOOK, terms={"handicaps": handicaps}).views
    for view, words in zip(views, own, strict=True):
        assert words in own_handicap(view) and all_handicaps(view).endswith(everyones)
    assert own_handicap(Shown(HOOK).views[0]) == all_handicaps(Shown(HOOK).views[0]) == ""
