"""Terminals that disagree with the game about widths, encodings and what they can do."""

import asyncio
import unicodedata
from contextlib import AsyncExitStack

import pyte
import pytest
from wcwidth import wcwidth

from mazerace.protocol import messages as m
from mazerace_client.player import join
from tests.support.online import serve_command
from tests.support.terminal import DOWN, ENTER, RIGHT

NAMES = ["❤️ Pai", "🇩🇪 Uwe", "👍🏽 Raj", "किरण Kir", "Zoë 李 Li"]
WIDTHS = {
    "narrow": lambda letter: 1,
    "wide": lambda letter: 1 if letter.isascii() else 2,
}


def ambiguous_is_wide(letter):
    return 2 if unicodedata.east_asian_width(letter) == "A" else wcwidth(letter)


@pytest.mark.parametrize("theme", ["dark", "plain"])
def test_the_maze_lines_up_where_symbols_are_two_columns_wide(start, monkeypatch, theme):
    monkeypatch.setattr(pyte.screens, "wcwidth", ambiguous_is_wide)
    wide, plain = (start("play", "--seed", 3, "--fog", "off", "--theme", theme, *flag) for flag in ((), ("--ascii",)))

    def maze(text):
        return text.translate(str.maketrans("◄░", "<:")).splitlines()[1:-1]

    expected = maze(plain.wait_for("at 0,0"))
    wide.wait_for(lambda text: maze(text) == expected and "E" in text and "q leave" in text)
    assert b"\x1b[?1049l" not in wide.raw  # The shell's screen is left alone.
    wide.send(RIGHT, DOWN, "m")
    assert all(ambiguous_is_wide(letter) == 1 for letter in wide.wait_for("close map").replace("\n", ""))


def test_solve_prints_no_symbol_that_may_be_wide(start, tmp_path):
    (file := tmp_path / "maze.txt").write_text("S#E\n...\n")
    terminal = start("solve", file)
    assert terminal.wait_exit() == 0 and "S ##E" in terminal.text
    assert not any(ambiguous_is_wide(letter) == 2 for letter in terminal.raw.decode())


@pytest.mark.parametrize("theme", ["dark", "plain"])
@pytest.mark.parametrize("widths", WIDTHS)
async def test_a_name_or_a_chat_line_moves_nothing_but_itself(start, monkeypatch, widths, theme):
    theirs = set("".join(NAMES))
    monkeypatch.setattr(pyte.screens, "wcwidth", lambda c: WIDTHS[widths](c) if c in theirs else wcwidth(c))
    with serve_command() as server:
        mei = start("join", server.url, "--name", "Mei", "--theme", theme)
        empty = mei.wait_for("Mei (you)").splitlines()
        async with AsyncExitStack() as stack:
            friends = [await stack.enter_async_context(join(server.url, name)) for name in NAMES]
            await friends[0].ask(m.Say(" ".join(NAMES) + " end"), m.Chat)
            await asyncio.to_thread(mei.wait_for, " end")  # The friends must go on answering pings.
            rows = [[row[x].data for x in range(80)] for row in map(mei.screen.buffer.get, range(24)) if row]
            seats = [row for row in rows if "not ready" in "".join(row)]
            assert len(seats) == 1 + len(NAMES)
            columns = {tuple(x for x in range(80) if row[x] == "│" or row[x : x + 3] == list("not")) for row in seats}
            assert len(columns) == 1
        box = slice(0, next(y for y, line in enumerate(empty) if "└" in line))
        mei.wait_for(lambda text: text.splitlines()[box] == empty[box])


@pytest.mark.parametrize(
    ("locale", "ascii"),
    [
        ({"LC_ALL": "C"}, True),
        ({"LANG": "C"}, True),
        ({"LANG": "de_DE.ISO-8859-1"}, True),
        ({"LANG": "xx_XX.UTF-8"}, False),
    ],
    ids=str,
)
def test_a_locale_that_is_not_utf_8_gets_ascii(start, home, locale, ascii):
    home.mkdir()
    (home / "settings.toml").write_text('name = "小明"\n', encoding="utf-8")
    terminal = start(env={"LC_ALL": "", "LC_CTYPE": ""} | locale)
    terminal.wait_for("q quit")
    assert terminal.raw.isascii() == ascii


def test_a_dumb_terminal_is_told_so(start):
    terminal = start("play", env={"TERM": "dumb"})
    assert terminal.wait_exit() == 2 and "TERM is dumb" in terminal.text


def test_a_path_dragged_in_from_the_finder_opens(start, tmp_path):
    (tmp_path / "Mei's maze (2)\u202fPM.txt").write_text("S.E\n")
    terminal = start("host", "--host", "127.0.0.1", "--port", 0, "--name", "Mei")
    terminal.wait_for("Lobby")
    terminal.send("f", f"\x1b[200~{tmp_path}/Mei\\'s\\ maze\\ \\(2\\)\u202fPM.txt \x1b[201~", ENTER)
    terminal.wait_for("from a file")
