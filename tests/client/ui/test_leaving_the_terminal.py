"""What a distant terminal is still sending when the game leaves must not reach the shell."""

import asyncio

import pytest
from prompt_toolkit.data_structures import Size

from mazerace_client.ui.app import backlog, terminal_app
from tests.support.online import eventually
from tests.support.piped_app import piped_app

QUESTION, ANSWER = "\x1b[6n", "\x1b[1;1R"
HAS_RELEASES, RELEASES_ON, RELEASES_OFF = "\x1b[?7u", "\x1b[>7u", "\x1b[<u"
CTRL_C, CTRL_Z = "\x1b[99;5u", "\x1b[122;5u"


class Blank:
    see_through = holds_mouse = closed = shares_a_server = False

    def draw(self, canvas):
        pass


@pytest.fixture
async def game():
    async with piped_app(Blank(), Size(rows=24, columns=80), first_written=QUESTION) as app:
        yield app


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
