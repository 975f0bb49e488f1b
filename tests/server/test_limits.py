"""Each limit refuses, names its cause, and leaves everyone else alone."""

import asyncio
import socket
import threading
from contextlib import AsyncExitStack

import pytest
from websockets.frames import Opcode

from mazerace.errors import NoConnection, Refusal
from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace.text import MAX_CHAT
from mazerace_client.player import Player, join
from mazerace_server import limits
from mazerace_server.limits import Bucket, Rate, counted_as
from mazerace_server.records.store import Records
from tests.support.offline import World, source_of
from tests.support.online import escape, eventually, local_server
from tests.support.raw_client import RawClient, frame, upgrade
from tests.support.terminal import TIMEOUT

ELSEWHERE = "127.0.0.2"
LARGE = Rules(size=(101, 101))
NO_REFILL = 0.001


@pytest.fixture
def lower(monkeypatch):
    def lower(**values):
        for name, value in values.items():
            monkeypatch.setattr(limits, name, value)

    return lower


def test_a_bucket_allows_a_burst_and_then_its_rate():
    bucket = Bucket(Rate(10, 3))
    assert [bucket.take(now) for now in (0, 0, 0, 0, 99, 100, 100)] == [True, True, True, False, False, True, False]


@pytest.mark.parametrize(
    ("host", "address"),
    [("::ffff:192.0.2.7", "192.0.2.7"), ("2001:db8::1:2", "2001:db8::/64"), ("fe80::1%eth0", "fe80::/64")],
)
def test_one_machine_counts_as_one_address(host, address):
    assert counted_as(host) == address


# Connections


async def test_a_classroom_behind_one_address_fits():
    async def pupil(number):
        with pytest.raises(Refusal, match="not this server's password"):
            await Player(server.url, "Typo", "sesam").link.open()
        player = await stack.enter_async_context(Player(server.url, f"Pupil {number}", "sesame"))
        await player.create(Rules(size=(5, 5), bots=3), "alone")
        await player.until(lambda: player.racing)

    async with local_server(password="sesame") as server, AsyncExitStack() as stack:
        await asyncio.gather(*map(pupil, range(36)))
        assert len(server.rooms.by_code) == 37


async def test_connections_are_limited_by_address_and_in_all(lower):
    lower(CONNECTIONS=2, CONNECTIONS_EACH=1)
    async with local_server() as server, join(server.url, "Mei"):
        with pytest.raises(NoConnection, match="One address may have at most 1 connections"):
            await Player(server.url, "Sam").link.open()
        async with RawClient(server.port, ELSEWHERE) as kit, RawClient(server.port, "127.0.0.3") as late:
            assert isinstance(await kit.hello("Kit"), m.Welcome)
            assert await late.response() == (429, "The server holds at most 2 connections: try again later.\n")


async def test_connecting_too_often_is_refused(lower):
    lower(CONNECTING=Rate(NO_REFILL, 1))
    async with local_server() as server, join(server.url, "Mei"):
        with pytest.raises(NoConnection, match="connecting too often"):
            await Player(server.url, "Sam").link.open()


async def test_a_crowd_that_is_being_turned_away_keeps_nobody_out(lower):
    lower(CONNECTIONS_EACH=1, SOCKETS=4)
    async with local_server() as server, AsyncExitStack() as stack:
        for _ in range(10):
            await stack.enter_async_context(RawClient(server.port, ELSEWHERE))
        async with join(server.url, "Mei") as mei:
            assert mei.seat and len(server._connections.open) <= 5


async def test_a_hello_must_come_in_time(lower):
    async with local_server() as server, RawClient(server.port) as silent, RawClient(server.port) as shy:
        await shy.knock()
        lower(HELLO_TIME=1)
        status, text = await silent.response()
        assert (status, (await shy.last_word()).code) == (408, "no hello") and "No hello" in text


async def test_a_hello_must_be_short():
    async with local_server() as server, RawClient(server.port) as client:
        client.write(upgrade(*[f"X-Padding: {'x' * 1000}"] * 20))
        assert await client.response() == (431, f"A hello must come within {limits.HELLO_BYTES} bytes.\n")


async def test_a_link_that_goes_silent_is_dropped_and_keeps_its_seat(lower):
    async with local_server() as server, RawClient(server.port) as client:
        session = server.rooms.sessions[(await client.hello("Mei", m.Enter())).token]
        await client.expect(m.RoomState)
        lower(SILENCE=1)
        await eventually(lambda: session.place and session.place[1].away)
        assert session.peer is None


# Messages


@pytest.mark.parametrize("pieces", [1, 4])
async def test_a_message_that_is_too_large_is_refused_before_it_has_all_come(pieces):
    piece = bytes(wire.MAX_COMMAND_BYTES // pieces + 1)
    data = frame(piece, fin=False) + frame(piece, Opcode.CONT, fin=False) * (pieces - 1)
    async with local_server() as server, RawClient(server.port) as client:
        await client.hello("Mei")
        client.write(data[: -len(piece)])
        assert (await client.last_word()).text == "A message holds at most 65536 bytes."
        assert not server.rooms.sessions


@pytest.mark.parametrize("data", [frame(wire.encode(m.Move(1, 0))), frame(b"", Opcode.PING)])
async def test_a_flood_is_cut_off_and_its_address_is_slowed_but_not_barred(data, lower):
    lower(FLOOD_DELAY=100, FLOOD_REMEMBERED=10**6, FRAMES=Rate(NO_REFILL, 200))
    async with local_server() as server, RawClient(server.port) as flooder:
        await flooder.hello("Flood")
        flooder.write(data * 1000)
        assert (await flooder.last_word()).text == f"More than {NO_REFILL} messages a second were sent."
        async with join(server.url, "Classmate") as classmate:
            assert classmate.seat
        lower(FLOOD_DELAY=60_000)
        async with RawClient(server.port) as again, RawClient(server.port, ELSEWHERE) as stranger:
            again.write(upgrade())
            assert isinstance(await stranger.hello("Sam"), m.Welcome)
            again.send(m.Hello(m.VERSION, "Flood"))
            assert await again.response() == (429, "A frame came before the handshake was answered.\n")


@pytest.mark.parametrize(
    ("command", "answer", "rate", "cause"),
    [(m.Say("hi"), m.Chat, limits.CHATTING, "chatting"), (m.AskRooms(), m.RoomList, limits.REQUESTS, "requests")],
)
def test_chat_and_requests_have_a_rate_that_costs_no_seat(command, answer, rate, cause):
    world = World()
    mei = world.join("Mei")
    world.wait(1000)
    for _ in range(rate.burst + 1):
        mei.do(command)
    assert len(mei.all(answer)) == rate.burst and cause in mei.last(m.Refused).text
    world.wait(1000)
    mei.do(command)
    assert len(mei.all(answer)) == rate.burst + 1


def test_chat_that_grows_when_tidied_still_fits_everyones_checks():
    world = World()
    mei, sam = world.join("Mei"), world.join("Sam")
    mei.do(m.Say("\ufb2c" * MAX_CHAT))
    assert len(sam.last(m.Chat).text) == MAX_CHAT


# Guesses


async def test_password_guesses_run_out_for_one_address_but_a_seat_can_still_be_resumed(lower):
    async def attempt(source="127.0.0.1", **hello):
        async with RawClient(server.port, source) as client:
            return await client.hello("Mei", **hello)

    lower(GUESSING=Rate(NO_REFILL, 2))
    async with local_server(password="sesame") as server:
        token = (await attempt(password="sesame")).token
        codes = [(await attempt(password=guess)).code for guess in ("a", "b", "c", "sesame")]
        assert codes == ["password", "password", "guesses", "guesses"]
        assert isinstance(await attempt(token=token), m.Welcome)
        assert isinstance(await attempt(ELSEWHERE, password="sesame"), m.Welcome)


def test_room_code_guesses_run_out_but_listed_rooms_stay_open():
    world = World()
    mei, imp = world.join("Mei"), world.join("Imp", room=None, address="192.0.2.9")
    mei.do(m.Create(Rules(), "unlisted"))
    for _ in range(limits.GUESSING.burst):
        imp.do(m.Enter("0000"))
    world.wait(1000)
    imp.do(m.Enter(mei.room.code))
    assert imp.last(m.Refused).code == "guesses" and not imp.room
    imp.do(m.Enter())
    assert imp.room.code == m.MAIN_ROOM


def test_a_removed_player_whose_name_was_numbered_stays_out():
    world = World()
    mei, other = world.join("Mei"), world.join("Mei", numbered=True)
    mei.do(m.Remove(other.room.you))
    other.do(m.Enter())
    assert other.last(m.Refused).code == "removed" and mei.names == ["Mei"]


# Rooms


@pytest.mark.parametrize(
    ("name", "things", "rules"),
    [("ROOMS", "rooms", Rules()), ("BOTS", "bots", Rules(bots=1)), ("LARGE_ROOMS", "large mazes", LARGE)],
)
def test_no_address_can_take_all_the_rooms_bots_or_large_mazes(name, things, rules, lower):
    lower(**{name: 2, f"{name}_EACH": 1})
    world = World()
    mei, twin, sam, late = people = [world.join("P", room=None, address=address) for address in "aabc"]
    for person in people:
        person.do(m.Create(rules))
    assert mei.room and sam.room
    assert twin.last(m.Refused).text.startswith(f"One address may have at most 1 {things}")
    assert late.last(m.Refused).text.startswith(f"The server holds at most 2 {things}")
    mei.leave()
    late.do(m.Create(rules))
    assert late.room


def test_an_upload_counts_as_large_while_it_is_still_being_checked(lower):
    lower(LARGE_MAZE=25, LARGE_ROOMS=1)
    world = World(size=(5, 5))
    mei, sam = world.join("Mei"), world.join("Sam")
    sam.do(m.Create(Rules(size=(5, 5))))
    world.stalled = True
    for person in (mei, sam):
        person.do(m.SetMaze(source_of(f"S{'.' * 30}E")))
    assert not mei.last(m.Refused) and "large mazes" in sam.last(m.Refused).text


async def test_no_race_begins_while_the_records_are_far_behind(lower, monkeypatch):
    lower(UNSTORED=1)
    disk, store = threading.Event(), Records.store
    monkeypatch.setattr(Records, "store", lambda *args: disk.wait(TIMEOUT) and store(*args))
    async with local_server("SE") as server, join(server.url, "Mei") as mei, Player(server.url, "Sam") as sam:
        await mei.next_race()
        await escape(mei)
        await sam.create(Rules(size=(5, 5)), "alone")
        for _ in range(10):
            await sam.ask(m.AskRooms(), m.RoomList)
        assert not sam.race
        disk.set()
        await sam.until(lambda: sam.racing)


# Slow readers


@pytest.mark.parametrize("limit", ["UNREAD_BYTES", "UNREAD_BYTES_IN_ALL"])
@pytest.mark.parametrize("data", [frame(wire.encode(m.AskRooms())), frame(bytes(125), Opcode.PING)])
async def test_a_stalled_reader_is_dropped_and_no_other(limit, data, lower):
    lower(**{limit: 10_000}, FRAMES=Rate(10**6, 10**6), SILENCE=60_000)
    async with local_server() as server, join(server.url, "Mei") as mei, RawClient(server.port) as stalled:
        session = server.rooms.sessions[(await stalled.hello("Stall", m.Enter())).token]
        stalled.writer.transport.pause_reading()
        # The system's own buffers come first, and would take megabytes to fill.
        session.peer._transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        stalled.write(data * 5000)
        await eventually(lambda: session.peer is None)
        await mei.until(lambda: [seat.away for seat in mei.room.seats] == [False, True])
