"""Keys that were meant for a race do nothing on a party's results. The game's clock is the test's to move."""

import os
import sys
from contextlib import asynccontextmanager
from itertools import count

import pytest

from mazerace.protocol import messages as m
from mazerace_client.player import join
from tests.support import still_clock
from tests.support.online import eventually, local_server
from tests.support.terminal import ENTER, RIGHT

REPEAT, RELEASE = "\x1b[1;1:2C", "\x1b[1;1:3C"


@pytest.fixture(autouse=True)
def no_playback(home):
    home.mkdir()
    (home / "settings.toml").write_text("motion = false\n")


class Party:
    """Mei is at a terminal. Sam is the host, and sees what the server makes of her keys."""

    def __init__(self, terminal, clock_file, sam):
        self.terminal, self._clock_file, self._sam = terminal, clock_file, sam
        self._lines = count()

    async def see(self, wanted):
        await eventually(lambda: wanted in self.terminal.text)

    def let_pass(self, milliseconds):
        os.truncate(self._clock_file, self._clock_file.stat().st_size + milliseconds)

    async def type(self, keys="", then=""):
        """A line of chat goes between the two, in one write. Once it has arrived, all of them have been dealt with."""
        line = f"line {next(self._lines)}"
        self.terminal.send(keys, "c", line, ENTER, then)
        await self._sam.until(lambda: any(said.text == line for said in self._sam.chat))

    async def end_the_race(self):
        self._sam.send(m.GiveUp())
        await self._sam.until(lambda: self._sam.room.options)
        self._sam.send(m.Pause(True))  # Or the next round would start by itself.
        await self.see("Vote:")

    async def ready_and_vote(self):
        await self._sam.ask(m.AskRooms(), m.RoomList)
        (mei,) = (seat for seat in self._sam.room.seats if seat.name == "Mei")
        return mei.ready, mei.vote


@asynccontextmanager
async def near_the_end_of_a_race(start, folder, releases):
    (clock_file := folder / "clock").touch()
    async with local_server(party=True, rounds=3) as server, join(f"127.0.0.1:{server.port}", "Sam") as sam:
        arguments = still_clock.__file__, clock_file, "join", f"127.0.0.1:{server.port}", "--name", "Mei"
        terminal = start(*arguments, program=sys.executable, releases=releases)
        party = Party(terminal, clock_file, sam)
        await party.see("Lobby")
        terminal.send(ENTER)
        await sam.next_race()
        await party.see(" at ")
        terminal.send("x", "y")
        await eventually(lambda: " at " not in terminal.text.partition("\n")[0])
        yield party


async def test_a_key_that_was_down_when_the_race_ended_casts_no_vote_however_long_it_is_held(start, tmp_path):
    async with near_the_end_of_a_race(start, tmp_path, releases=True) as party:
        await party.type(then=RIGHT)
        await party.end_the_race()
        party.let_pass(1000)
        await party.see("Press Enter")
        await party.type(REPEAT * 3)
        assert await party.ready_and_vote() == (False, None)
        await party.type(RELEASE + RIGHT)
        assert await party.ready_and_vote() == (False, 1)


async def test_a_late_enter_and_arrows_that_keep_coming_do_nothing_until_they_have_stopped(start, tmp_path):
    async with near_the_end_of_a_race(start, tmp_path, releases=False) as party:
        await party.end_the_race()
        for wait, keys in ((650, ENTER + RIGHT), (100, RIGHT), (100, RIGHT + ENTER)):
            party.let_pass(wait)
            await party.type(keys)
            assert await party.ready_and_vote() == (False, None)
        assert "Press Enter" not in party.terminal.text
        party.let_pass(150)
        await party.see("Press Enter")
        await party.type(RIGHT + ENTER)
        assert await party.ready_and_vote() == (True, 1)
