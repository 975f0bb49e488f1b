"""What a distant terminal is still sending when the game leaves must not reach the shell."""

import asyncio
import io

import pytest
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from mazerace_client.ui.app import backlog, terminal_app
from mazerace_client.ui.app.terminal_app import TerminalApp
from tests.support.online import eventually

QUESTION, ANSWER = "\x1b[6n", "\x1b[1;1R"
HAS_RELEASES, RELEASES_ON, RELEASES_OFF = "\x1b[?7u", "\x1b[>7u", "\x1b[<u"
CTRL_C, CTRL_Z = "\x1b[99;5u", "\x1b[122;5u"


class Blank:
    see_through = holds_mouse = closed = shares_a_server = False

    def draw(self, canvas):
        pass


@pytest.fixture
async def game():
    """A running app, with `send` for the terminal's side, and `written` for what the terminal has been sent."""
    written = io.StringIO()
    output = Vt100_Output(written, lambda: Size(rows=24, columns=80), enable_cpr=False)
    with create_pipe_input() as keyboard:
        app = TerminalApp(keyboard, output, theme="plain", ascii=True, depth=ColorDepth.DEPTH_4_BIT)
        app.screens.append(Blank())
        app.send, app.written = keyboard.send_text, written.getvalue
        app.running = asyncio.create_task(app.run(asyncio.Event().wait()))
        await eventually(lambda: QUESTION in app.written())
        yield app
        app.running.cancel()
        await asyncio.wait([app.running])


@pytest.mark.parametrize("key", [CTRL_C, CTRL_Z], ids=["quit", "suspend"])
async def test_the_game_reads_on_until_the_terminal_has_stopped_reporting_releases(game, monkeypatch, key):
    monkeypatch.setattr(terminal_app, "_ANSWER_WITHIN", 3600)
    suspended = []
    game.suspend = lambda: suspended.append(True)
    game.send(HAS_RELEASES + ANSWER + key)
    await eventually(lambda: RELEASES_OFF + QUESTION in game.written())
    game.refresh()
    await asyncio.sleep(0)  # The frame's turn comes before this one's.
    assert not (game.running.done() or suspended) and game.written().count(RELEASES_ON) == 1
    game.send(key.replace("u", ":3u") + ANSWER)
    await eventually(lambda: suspended if key == CTRL_Z else game.running.done())


async def test_a_terminal_that_never_answers_does_not_keep_the_game(game):
    game.send(HAS_RELEASES + ANSWER + CTRL_C)
    await eventually(game.running.done)


async def test_a_terminal_with_no_releases_is_asked_nothing(game):
    game.send(ANSWER + backlog.ANSWER + "\x03")
    await eventually(game.running.done)
    assert game.written().count(QUESTION) == 1
