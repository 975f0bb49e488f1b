"""The board, in a real pty."""

import pytest

import mazerace
from tests.support.terminal import FIRST_COLOUR, FRAME_END


@pytest.mark.parametrize(
    ("flags", "env"), [(["--theme", "plain"], {}), (["--ascii"], {}), ([], {"NO_COLOR": "1"})], ids=str
)
def test_a_board_of_characters_costs_few_bytes_and_has_the_cursor_on_the_racer(start, flags, env):
    terminal = start("play", "--seed", 1, "--pace", 30, *flags, env=env)
    terminal.wait_for("at 0,0")
    before = len(terminal.raw)
    terminal.walk(mazerace.solve(mazerace.generate(seed=1))[:20])
    frames = FRAME_END.split(terminal.raw[before:])
    assert max(map(len, frames)) < 600 and "▄" not in terminal.text
    cursor = terminal.screen.cursor
    assert not cursor.hidden and terminal.screen.buffer[cursor.y][cursor.x].data in "●@"


@pytest.mark.parametrize("has_full_colour", [False, True])
def test_the_board_of_pixels_has_all_the_colours_that_the_terminal_has(start, has_full_colour):
    terminal = start("play", env={"COLORTERM": "truecolor"} if has_full_colour else {})
    terminal.wait_for_colour(FIRST_COLOUR)
    assert (b"\x1b[48;2;" in terminal.raw) is has_full_colour and terminal.screen.cursor.hidden


def test_with_motion_off_the_results_come_at_once(start, home):
    home.mkdir()
    (home / "settings.toml").write_text("motion = false\n")
    terminal = start("play", "--size", 5, "--bots", 1, "--pace", 30)
    terminal.wait_for("at 0,0")
    terminal.send("x", "y")
    terminal.wait_for("Press Enter")
    assert b"playback" not in terminal.raw
