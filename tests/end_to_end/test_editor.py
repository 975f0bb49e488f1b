"""Drawing a maze in a terminal."""

import re
import signal
from pathlib import Path

import pytest

import mazerace
from tests.support.terminal import CTRL_C, DOWN, ENTER, RIGHT

SHIFT_DOWN = "\x1b[1;2B"
CTRL_U = "\x15"
SMALL = "S....\n.....\n.....\n.....\n....E\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.txt").write_text(SMALL)


def mouse(button, row, col):
    """On a maze of 5x5 at 80x24, whose squares are six and a half pixels apart."""
    return f"\x1b[<{button};{28 + 13 * col // 2};{6 + 13 * row // 4}M"


def test_a_maze_is_drawn_tried_saved_and_raced(start):
    editor = start("edit", "new.txt")
    editor.wait_for("54 steps")
    editor.send("r", "5", ENTER)
    editor.wait_for("8 steps")
    editor.send(RIGHT, " ", SHIFT_DOWN * 4)
    editor.wait_for("No way out: the start reaches 5 squares")
    editor.send("t")
    editor.wait_for("nobody could finish")
    editor.send(mouse(2, 4, 1), mouse(0, 4, 3), mouse(32, 1, 3))
    editor.wait_for("16 steps")
    editor.send("u")
    editor.wait_for("8 steps")
    editor.send("y", "v", ENTER)
    editor.wait_for("Saved new.txt")
    assert Path("new.txt").read_text().split() == ["S#...", ".#.#.", ".#.#.", ".#.#.", "...#E"]
    route = mazerace.solve(mazerace.load("new.txt"))
    editor.send("t")
    for racer in (editor, start("play", "--maze", "new.txt")):
        racer.wait_for("exit 4,4")
        racer.walk(route)
        racer.wait_for("16/16")
    editor.send("q", "q")
    assert editor.wait_exit() == 0 and b"unsaved maze" not in editor.raw


def test_the_opened_file_is_replaced_only_when_asked(start):
    editor = start("edit", "old.txt")
    editor.wait_for("8 steps")
    editor.send(DOWN, " ", "v", "nowhere/maze.txt", ENTER)
    text = editor.wait_for("Cannot write")
    assert "(unsaved)" in text and "nowhere/maze.txt_" in text
    editor.send(CTRL_U, "old.txt", ENTER)
    editor.wait_for("Replace old.txt?")
    editor.send("n")
    editor.wait_for("old.txt_")
    editor.send(CTRL_U, ENTER, "v", ENTER)
    editor.wait_for("Saved old-edited.txt")
    assert Path("old.txt").read_text() == SMALL
    editor.send("v", "old.txt", ENTER, "y")
    editor.wait_for("Saved old.txt")
    assert Path("old.txt").read_text() == Path("old-edited.txt").read_text() != SMALL


@pytest.mark.parametrize("how", ["q", CTRL_C, "SIGTERM"])
def test_unsaved_work_is_kept_however_the_editor_ends(start, how):
    editor = start("edit", "old.txt")
    editor.wait_for("8 steps")
    editor.send(DOWN, " ")
    editor.wait_for("(unsaved)")
    editor.process.send_signal(signal.SIGTERM) if how == "SIGTERM" else editor.send(how)
    editor.wait_exit()
    kept = re.search(rb"kept in (\S+)", editor.raw)[1].decode()
    assert Path(kept).read_text().split()[1] == "#...." and Path("old.txt").read_text() == SMALL


def test_unsaved_work_that_cannot_be_kept_is_printed(start, home):
    home.mkdir()
    (home / "unsaved").write_text("in the way")
    editor = start("edit", "old.txt")
    editor.wait_for("8 steps")
    editor.send(DOWN, " ", "q")
    editor.wait_exit()
    assert b"S....\r\n#....\r\n" in editor.raw


def test_a_host_offers_a_drawing_to_the_room(start):
    host = start("host", "--host", "127.0.0.1", "--port", 0, "--name", "Mei")
    host.wait_for("Lobby")
    host.send("t", "r", "7x9", ENTER)
    host.wait_for("14 steps")
    host.send(ENTER)
    host.wait_for(lambda text: "Lobby" in text and "7x9" in text)
    host.send(ENTER)
    host.wait_for("exit 6,8")
