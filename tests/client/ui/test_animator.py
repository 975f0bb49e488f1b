"""Glides and effects, on a clock that the test turns."""

from itertools import pairwise

import pytest

from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL
from mazerace.game.things import COIN, FLAG
from mazerace.maze import DIRECTIONS, OFFSETS
from mazerace_client.ui.drawing.board import effects
from mazerace_client.ui.drawing.board.animator import Animator
from mazerace_client.ui.drawing.board.board import Board
from mazerace_client.ui.drawing.board.paints import Ground
from mazerace_client.ui.drawing.board.scene import SHUT_FLAG, Figure, Scene
from mazerace_client.ui.drawing.canvas import FRAME, Canvas
from mazerace_client.ui.drawing.styles import Styles
from mazerace_client.ui.drawing.theme import Theme
from tests.client.ui.test_board import DARK, colours_of, pixels

MIDDLE = 40
OPEN = bytes([KNOWN_FLOOR]) * 81
WALL_BESIDE = OPEN[: MIDDLE + 1] + bytes([KNOWN_WALL]) + OPEN[MIDDLE + 2 :]


def at(square=MIDDLE, part="person", tiles=OPEN, **more):
    return Scene(9, 9, tiles, figures=[Figure(0, square, 0, 0, part, is_you=True)], is_lattice=True, **more)


def frame(board, scene, time, pitch=6, styles=DARK):
    canvas = Canvas(80, 40, styles)
    canvas.pixels = pixels(canvas, board.draw(canvas, canvas.area, scene, time, pitch).area)
    return canvas


def middle_of_racer(canvas):
    body = [place for place, colour in canvas.pixels.items() if colour == DARK.theme.colour(0)]
    return [(min(axis) + max(axis)) / 2 for axis in zip(*body, strict=True)]


@pytest.mark.parametrize("pitch", [4, 5, 6, 9, 14])
@pytest.mark.parametrize("direction", DIRECTIONS)
def test_a_step_shows_in_the_very_next_frame_glides_on_and_comes_to_rest(pitch, direction):
    board, (down, right) = Board(), OFFSETS[direction]
    there = at(MIDDLE + 9 * down + right)
    frames = [frame(board, at(), 0, pitch)]
    frames += [frame(board, there, time, pitch) for time in range(5000, 5600, FRAME)]
    along = [down * y + right * x for y, x in map(middle_of_racer, frames)]
    assert frames[1].pixels != frames[0].pixels and frames[1].stale_in == FRAME
    assert along[1:] == sorted(along[1:]) and along[1] < along[-1] and along[0] < along[-1]
    assert frames[-1].stale_in is None


def test_a_racer_faces_its_way_or_the_wall_that_it_walks_into():
    animator = Animator()
    animator.advance(at(), 0)
    assert animator.advance(at(MIDDLE - 1), 100).poses[0].facing.name == "LEFT"
    assert animator.advance(at(MIDDLE - 1, bumped=MIDDLE - 10), 200).poses[0].facing.name == "UP"


def test_a_jump_is_not_a_glide_through_walls():
    animator = Animator()
    animator.advance(at(), 0)
    (pose,) = animator.advance(at(MIDDLE + 10), 100).poses
    assert (pose.share, pose.tail) == (1, ())


HAPPENINGS = {
    "a pick-up": (at(things={MIDDLE: COIN}), at(), effects.PICK_UPS[COIN]),
    "a catch": (at(), at(part="hunter"), effects.CATCH),
    "a drilled wall": (at(tiles=WALL_BESIDE), at(), effects.DRILL),
    "the door": (at(things={30: SHUT_FLAG}), at(things={30: FLAG}), effects.DOOR),
    "a finish": (at(things={MIDDLE: FLAG}), at(things={MIDDLE: FLAG}, finished={0}), effects.FINISH),
}


@pytest.mark.parametrize("name", HAPPENINGS)
def test_each_happening_has_a_short_effect(name):
    before, after, effect = HAPPENINGS[name]
    animator = Animator()
    assert not animator.advance(before, 0).effects
    assert [playing.effect for playing in animator.advance(after, 10).effects] == [effect]
    assert animator.advance(after, 10 + effect.lasts - 1).effects and effect.lasts < 1200
    assert animator.advance(after, 10 + effect.lasts).stale_in is None


def test_a_coin_that_only_goes_out_of_sight_has_no_effect():
    animator = Animator()
    animator.advance(at(things={MIDDLE + 2: COIN}), 0)
    assert not animator.advance(at(), 10).effects


def test_a_finish_out_of_sight_has_no_effect_where_the_racer_was_last_seen():
    animator = Animator()
    animator.advance(at(things={0: FLAG}), 0)
    assert not animator.advance(Scene(9, 9, OPEN, things={0: FLAG}, finished={0}), 10).effects


def test_an_effect_hides_neither_a_wall_nor_the_racer():
    tiles = bytes(KNOWN_WALL if square % 2 and square // 9 != 4 else KNOWN_FLOOR for square in range(81))
    board, walls = Board(), colours_of(Ground.WALL, Ground.CRACK, Ground.EDGE)
    still = frame(board, at(tiles=tiles, things={MIDDLE: FLAG}), 0).pixels
    kept = {place: colour for place, colour in still.items() if colour in walls or colour == DARK.theme.colour(0)}
    for time in range(1, 600, 100):
        during = frame(board, at(tiles=tiles, things={MIDDLE: FLAG}, finished={0}), time).pixels
        assert during != still and kept.items() <= during.items()


def test_without_motion_nothing_glides_and_no_frame_is_asked_for():
    board, styles = Board(), Styles(Theme("dark", motion=False))
    frame(board, at(things={MIDDLE + 1: COIN}), 0, styles=styles)
    first, later = (frame(board, at(MIDDLE + 1, finished={0}), time, styles=styles) for time in (10, 5000))
    assert first.pixels == later.pixels and first.stale_in is None


def test_danger_that_comes_and_goes_quickly_does_not_make_the_edge_flash():
    animator = Animator()
    shown = [animator.advance(at(is_in_danger=time % 100 < 50), time).is_alarmed for time in range(0, 3000, 10)]
    changes = sum(before != after for before, after in pairwise(shown))
    assert 2 <= changes <= 8
