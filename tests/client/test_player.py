"""The headless player on real sockets."""

import asyncio
import re
import sys
from itertools import count
from pathlib import Path

import pytest

from mazerace.errors import BadInput, NoConnection, Refusal
from mazerace.game.terrain import KNOWN_FLOOR, TRAIL
from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace.protocol.race_view import RaceView
from mazerace_client.net import link
from mazerace_client.net.address import to_url
from mazerace_client.net.steering import Steering
from mazerace_client.player import join
from mazerace_server import limits
from mazerace_server.rooms import room as room_module
from mazerace_server.rooms import round as round_module
from tests.support.offline import World
from tests.support.online import Relay, eventually, local_server

CORRIDOR = "S" + "." * 29 + "E"


@pytest.fixture(autouse=True)
def short_countdown(monkeypatch):
    monkeypatch.setattr(room_module, "COUNTDOWN", round_module.COUNTDOWN // 4)


async def run_right(player):
    while player.racing:
        await player.move(Direction.RIGHT)


async def test_a_client_that_floods_moves_is_no_faster_than_the_pace():
    async with local_server(CORRIDOR, pace=20) as server, join(server.url, "Mei") as player:
        await player.next_race()
        for number in range(1, 1000):
            player.send(m.Move(number, Direction.RIGHT.value))
            await asyncio.sleep(0.025)  # Windows ends a sleep at once if it is shorter than a tick of its clock.
            if not player.racing:
                break
        assert (await player.results()).racers[0].outcome.time >= 29 * 50


@pytest.mark.parametrize("phase", ["lobby", "countdown", "race", "results"])
async def test_a_link_cut_at_any_point_loses_nothing(phase):
    async with (
        local_server(CORRIDOR, pace=30) as server,
        Relay(server.port).open() as relay,
        join(relay.url, "Mei") as mei,
        join(server.url, "Sam") as sam,
    ):

        async def reach(point, meanwhile=lambda: None):
            if point == phase:
                relay.go_silent()
                mei.send(m.Say("said into the void"))
                meanwhile()
                await asyncio.sleep(0.1)
                relay.cut()
                await sam.until(lambda: sam.room.seats[0].away)
                sam.send(m.Say("said while away"))
                await mei.until(lambda: mei.link.lost_at)
                relay.mend()
                await eventually(lambda: len(mei.chat) == 2)

        await reach("lobby", lambda: mei.send(m.Ready()))
        mei.send(m.Ready())
        sam.send(m.Ready())
        await mei.until(lambda: mei.zero)
        await reach("countdown")
        await asyncio.gather(mei.next_race(), sam.next_race())
        for _ in range(5):
            await mei.move(Direction.RIGHT)
        await reach("race", lambda: mei.press(Direction.RIGHT))
        await mei.until(lambda: mei.steering.settled)
        assert mei.position == (0, 6 if phase == "race" else 5)
        assert mei.race.known.squares.rstrip(b"\0") == bytes([TRAIL] * (mei.position[1] + 1) + [KNOWN_FLOOR] * 2)
        await asyncio.gather(run_right(mei), run_right(sam))
        await mei.results()
        await reach("results")
        assert await mei.results() == await sam.results() and mei.race.finish and mei.race.steps == 30
        assert [line.text for line in mei.chat] == ["said while away", "said into the void"]
        assert mei.chat == sam.chat


async def test_a_silent_link_is_noticed_at_both_ends_and_comes_back():
    async with (
        local_server() as server,
        Relay(server.port).open() as relay,
        join(relay.url, "Mei") as mei,
        join(server.url, "Sam") as sam,
    ):
        relay.go_silent()
        await eventually(lambda: mei.link.lost_at and sam.room.seats[0].away)
        relay.mend()
        await eventually(lambda: not sam.room.seats[0].away and mei.link.lost_at is None)
        await eventually(lambda: mei.room.seats == sam.room.seats)


async def test_a_server_that_vanishes_ends_in_one_clear_error(monkeypatch):
    monkeypatch.setattr(link, "COME_BACK_WITHIN", 0.5)
    async with local_server() as server, Relay(server.port).open() as relay, join(relay.url, "Mei") as player:
        relay.cut()
        with pytest.raises(NoConnection, match="has not answered"):
            await player.next_race()


async def test_a_hint_that_is_refused_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS", limits.Rate(0.001, 2))
    async with local_server(CORRIDOR) as server, join(server.url, "Mei") as player:
        await player.next_race()
        assert await player.hint() == []


async def test_with_no_hints_left_a_hint_is_empty():
    async with (
        local_server(CORRIDOR, pace=30) as server,
        join(server.url, "Mei") as mei,
        join(server.url, "Sam") as sam,
    ):
        await asyncio.gather(mei.next_race(), sam.next_race())
        lengths = []
        for _ in range(3):
            lengths.append(len(await mei.hint()))
            await mei.move(Direction.RIGHT)
        assert lengths == [12, 12, 0]


async def test_a_player_whose_seat_ran_out_takes_a_new_one(monkeypatch):
    """As when a host's screen has been stopped for over a minute."""
    monkeypatch.setattr(limits, "SEAT_KEPT", 0)
    async with (
        local_server(password="sesame") as server,
        Relay(server.port).open() as relay,
        join(relay.url, "Mei", password="sesame") as mei,
        join(server.url, "Sam", password="sesame") as sam,
    ):
        relay.cut()
        await sam.until(lambda: len(sam.room.seats) == 1)
        relay.mend()
        await mei.until(lambda: [seat.name for seat in mei.room.seats] == ["Sam", "Mei"])


async def test_where_moves_count_from_their_arrival_a_racer_80_ms_away_sends_the_first_early():
    async with local_server() as server, Relay(server.port, 0.04).open() as relay, join(relay.url, "Mei") as mei:
        assert mei.link.clock.round_trip >= 78
    for mode, first_move in (("race", 0), ("hunt", -40)):
        view = RaceView(World(mode=mode).start("Mei")[0].last(m.Start))
        assert Steering(view, count(1), round_trip=80).next_at(-3000) == first_move


async def test_a_stall_as_the_countdown_begins_leaves_the_clock_true():
    async with local_server(bots=1) as server, Relay(server.port).open() as relay, join(relay.url, "Mei") as mei:
        relay.stall(1.5, there=False)
        mei.send(m.Ready())
        await mei.until(lambda: mei.zero is not None)
        zero = server.rooms.by_code[m.MAIN_ROOM].round.clock.zero
        assert abs(mei.zero - zero) <= mei.link.clock.round_trip // 2 + 1


async def test_a_taken_name_is_refused():
    async with local_server() as server, join(server.url, "Mei"):
        with pytest.raises(Refusal, match="already called Mei"):
            async with join(server.url, "Mei"):
                pass


async def test_the_bot_in_the_docs_gets_out():
    page = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")
    example = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[-1]
    async with local_server(seed=2, size=(7, 9), pace=30, fog="hard") as server:
        bot = await asyncio.create_subprocess_exec(sys.executable, "-c", example, server.url, stdout=-1)
        output, _ = await bot.communicate()
    assert bot.returncode == 0 and output.startswith(b"Place 1, in ")


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("den", "ws://den:8765"),
        (" 192.0.2.7:99 ", "ws://192.0.2.7:99"),
        ("[::1]:99", "ws://[::1]:99"),
        ("::1", "ws://[::1]:8765"),
        ("[::1]", "ws://[::1]:8765"),
        ("wss://example.org/maze", "wss://example.org/maze"),
    ],
)
def test_addresses(typed, url):
    assert to_url(typed) == url


@pytest.mark.parametrize(
    "typed", ["", "den:x", "den:99999", "den:0", "http://den", "two words", "a..b", "me@den", "[::1"]
)
def test_what_is_not_an_address(typed):
    with pytest.raises(BadInput, match="not an address"):
        to_url(typed)


async def test_a_finishers_keys_fly_a_lantern_that_lights_the_maze_for_a_rival():
    async with (
        local_server("..........SE", pace=30) as server,
        join(server.url, "Mei") as mei,
        join(server.url, "Sam") as sam,
    ):
        await asyncio.gather(mei.next_race(), sam.next_race())
        await run_right(mei)
        await mei.until(lambda: mei.flying)
        for square in range(10, 4, -1):
            mei.press(Direction.LEFT)
            await sam.until(lambda square=square: sam.race.lanterns == {mei.race.you: square})
        await sam.until(lambda: sam.race.known.is_open(3))
        assert mei.flying.square == 5 and sam.race.lantern_light() == {3, 4, 5, 6, 7}
