"""The server from outside: who gets in, and what one bad connection or room costs the rest."""

import asyncio
import logging
import socket

import msgpack
import pytest
from websockets.frames import Opcode

from mazerace.errors import NoConnection, Refusal
from mazerace.game.course import MazeSource
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.rules import Rules
from mazerace.maze import Direction, Maze
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace_client.hosting.this_machine import ThisMachine
from mazerace_client.listening import Listening
from mazerace_client.player import Player, join
from mazerace_server import jobs as jobs
from mazerace_server import limits
from mazerace_server.net.connection import RELAY_HEADER
from mazerace_server.rooms.room import Room
from mazerace_server.rooms.rooms import Rooms
from mazerace_server.rooms.round import Round
from tests.endurance.garbage import BAD_FRAMES
from tests.support.online import escape, eventually, local_server
from tests.support.raw_client import RawClient, frame, upgrade

TINY = Rules(size=(5, 5), pace=30)
MALFORMED = [[], ["move"], ["move", 1, 4], ["move", True, 0], ["say", 1], {"move": 1}, [["move"]], None]


def addresses(server):
    return [session.address for session in server.rooms.sessions.values()]


def errors(caplog):
    return [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


# Getting in


@pytest.mark.parametrize("request_line", ["GET /health HTTP/1.1", "GET /health HTTP/1.0"])
async def test_the_health_check_needs_no_password(request_line):
    async with local_server(password="sesame") as server, RawClient(server.port) as client:
        client.write(f"{request_line}\r\nHost: localhost\r\n\r\n".encode())
        assert await client.response() == (200, "ok\n")


@pytest.mark.parametrize("origin", ["https://example.org", "http://127.0.0.1", "null", ""])
async def test_a_web_page_cannot_connect(origin):
    async with local_server() as server, RawClient(server.port) as client:
        status, text = await client.knock(f"Origin: {origin}")
        assert status == 403 and "Origin" in text


@pytest.mark.parametrize("version", [1, m.VERSION + 1])
async def test_another_protocol_version_is_told_so_whatever_its_hello_holds(version):
    async with local_server() as server, RawClient(server.port) as client:
        await client.knock()
        client.write(frame(msgpack.packb(["hello", version, {"shape": "new"}])))
        refusal = await client.last_word()
    text = f"The server speaks protocol {m.VERSION} and this game speaks {version}: upgrade the older one."
    assert msgpack.unpackb(wire.encode(refusal)) == ["refused", "version", text, True]  # All that version 1 can read.


async def test_a_report_does_not_wait_for_the_one_before_to_be_acknowledged():
    async with local_server() as server, join(server.url, "Mei"):
        (session,) = server.rooms.sessions.values()
        assert session.peer._transport.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


async def test_a_solo_server_admits_only_its_own_player():
    async with ThisMachine(Listening()).solo(TINY, MazeSource(), None) as server:
        assert server.url.startswith("ws://127.0.0.1:") and len(server.password) >= 32
        for guess in ("", server.password[:-1]):
            with pytest.raises(Refusal, match="password"):
                await Player(server.url, "Imp", guess).link.open()
        async with join(server.url, "Mei", password=server.password) as mei:
            await mei.until(lambda: mei.racing)


async def test_passwords_and_tokens_reach_no_log(caplog):
    caplog.set_level(logging.DEBUG)
    async with local_server("S.E", password="sesame") as server:
        with pytest.raises(Refusal):
            await Player(server.url, "Imp", "sesamo").link.open()
        async with join(server.url, "Mei", password="sesame") as mei:
            (session,) = server.rooms.sessions.values()
            await mei.next_race()
            await escape(mei)
            await mei.results()
            written = f"{caplog.text} {session!r} {server.config!r}"
    assert "Mei joined" in written and "sesam" not in written and session.token not in written


@pytest.mark.parametrize(
    ("proxied", "headers", "address"),
    [
        (True, ["X-Forwarded-For: 192.0.2.1"], "192.0.2.1"),
        (True, ["X-Forwarded-For: 192.0.2.1, 192.0.2.2", "X-Forwarded-For: 2001:db8::1"], "2001:db8::/64"),
        (True, ["X-Forwarded-For: nonsense"], "proxy"),
        (True, [], "proxy"),
        (False, ["X-Forwarded-For: 192.0.2.1"], "127.0.0.1"),
        (False, ["X-Forwarded-For: 192.0.2.1", f"{RELAY_HEADER}: "], "127.0.0.1"),
    ],
)
async def test_only_a_trusted_proxy_says_where_a_player_is(proxied, headers, address):
    async with local_server(proxied=proxied) as server, RawClient(server.port) as client:
        await client.hello("Mei", headers=headers)
        assert addresses(server) == [address]


async def test_behind_a_proxy_limits_count_the_forwarded_address(monkeypatch):
    def player(address):
        return Player(server.url, "Mei", headers={"X-Forwarded-For": address})

    monkeypatch.setattr(limits, "CONNECTIONS_EACH", 1)
    async with local_server(proxied=True) as server, player("192.0.2.1"), player("192.0.2.2"):
        with pytest.raises(NoConnection, match="One address may have at most 1"):
            await player("192.0.2.1").link.open()


# One bad connection


async def test_a_malformed_message_closes_that_connection_and_no_other(caplog):
    async with local_server() as server, join(server.url, "Mei") as mei:
        for data in (*BAD_FRAMES, *(frame(msgpack.packb(value)) for value in MALFORMED)):
            async with RawClient(server.port) as imp:
                await imp.hello("Imp", m.Enter())
                imp.write(data)
                assert (await imp.last_word()).code in ("bad message", "too large")
        await mei.ask(m.Say("still here"), m.Chat)
        assert [seat.name for seat in mei.room.seats] == ["Mei"]
    assert not errors(caplog)


async def test_nothing_is_heard_before_a_hello():
    async with local_server() as server, RawClient(server.port) as client:
        await client.knock()
        client.send(m.Enter())
        assert "begins with one hello" in (await client.last_word()).text


@pytest.mark.parametrize("header", ["Origin: null", "Accept: */*"])
@pytest.mark.parametrize("data", [frame(b"", 5), frame(b"", Opcode.CLOSE), frame(b"", Opcode.PING)])
async def test_frames_that_run_ahead_of_the_handshake_just_end_it(header, data, caplog):
    async with local_server() as server, RawClient(server.port) as client:
        client.write(upgrade(header) + data)
        assert await client.reader.read() == b""
    assert not errors(caplog)


async def test_a_message_may_come_in_pieces():
    data = wire.encode(m.Hello(m.VERSION, "Mei"))
    async with local_server() as server, RawClient(server.port) as client:
        await client.knock()
        client.write(frame(data[:3], fin=False) + frame(b"", Opcode.PING) + frame(data[3:], Opcode.CONT))
        assert isinstance(await client.report(), m.Welcome)


# One busy or broken room


@pytest.mark.parametrize(
    ("commands", "kind"),
    [
        ([m.Create(Rules(size=(501, 501)), "alone")], m.Start),
        (
            [
                m.Enter(),
                m.SetMaze(MazeSource(maze=PackedMaze.of(Maze(501, 501, bytes(501**2), (0, 0), ((500, 500),))))),
            ],
            m.RoomState,
        ),
    ],
    ids=["made", "uploaded"],
)
async def test_other_rooms_carry_on_while_the_largest_maze_is_built(commands, kind, monkeypatch):
    monkeypatch.setattr(jobs, "_TURN", 0)  # A slice a turn, however fast this machine is.
    async with local_server() as server, Player(server.url, "Mei") as mei, RawClient(server.port) as builder:
        await builder.hello("Sam", *commands, m.AskRooms())
        await builder.expect(m.RoomList)
        done = asyncio.create_task(builder.expect(kind, lambda report: kind is m.Start or report.origin == "custom"))
        await mei.create(TINY, "alone")
        await mei.until(lambda: mei.racing)
        assert not done.done()
        await done


@pytest.mark.parametrize("place", [(Round, "move"), (Round, "tick"), (Round, "_stored")], ids=lambda place: place[1])
async def test_a_fault_ends_one_room_with_a_message(place, monkeypatch, caplog):
    def faulty(round, *args):
        if round is doomed:
            raise ZeroDivisionError
        return sound(round, *args)

    sound = getattr(*place)
    async with local_server("S.E") as server, join(server.url, "Mei") as mei, Player(server.url, "Sam") as sam:
        await sam.create(TINY, "alone")
        await asyncio.gather(mei.next_race(), sam.next_race())
        doomed = server.rooms.by_code[m.MAIN_ROOM].round
        monkeypatch.setattr(*place, faulty)
        outside = await mei.ask(m.Move(1, Direction.RIGHT.value), m.Outside)
        assert outside.text.startswith("A fault on the server ended this room")
        await escape(sam)
        await mei.enter()
        await mei.next_race()
        await escape(mei)
        assert [(await player.results()).racers[0].outcome.left for player in (mei, sam)] == [0, 0]
    assert set(errors(caplog)) == {"MAIN: a fault ended this room"}


async def test_someone_whose_arrival_sets_off_a_fault_is_told(monkeypatch):
    monkeypatch.setattr(Room, "enter", lambda *args, **kwargs: 1 / 0)
    async with local_server() as server, Player(server.url, "Mei") as mei:
        with pytest.raises(Refusal, match="A fault on the server"):
            await mei.create(TINY)
        assert list(server.rooms.by_code) == [m.MAIN_ROOM]


async def test_other_work_is_done_in_the_middle_of_a_costly_burst(monkeypatch):
    def noting(rooms, session, command, now):
        order.append(session.person.name)
        if order == ["Imp"]:
            # Not a message on another socket, since a busy kernel may deliver that only after the whole burst.
            asyncio.get_running_loop().call_soon(order.append, "other work")
        hear(rooms, session, command, now)

    order, hear = [], Rooms.hear
    async with local_server() as server, RawClient(server.port) as imp:
        await imp.hello("Imp")
        monkeypatch.setattr(limits, "LONGEST_TURN", 0)  # Every command counts as costly.
        monkeypatch.setattr(Rooms, "hear", noting)
        imp.send(*[m.AskRooms()] * 38)
        await eventually(lambda: len(order) == 39)
    assert order[1] == "other work"


async def test_a_connection_that_makes_way_for_overdue_timers_is_read_again():
    async with local_server("S....E") as server, RawClient(server.port) as mei:
        await mei.hello("Mei", m.Enter(), m.Ready())
        await mei.expect(m.Standings)
        for number in (1, 2):
            server._connections.timers_overdue_at = 0
            mei.send(m.Move(number, 2))
            assert (await mei.expect(m.Moved)).number == number


async def test_held_reports_come_by_themselves_and_in_order_however_many_there_are():
    async with local_server("S....E") as server, RawClient(server.port) as mei:
        await mei.hello("Mei", m.Enter())
        await mei.expect(m.RoomState)
        (session,) = server.rooms.sessions.values()
        room, seat = session.place
        sent = [m.News(str(number)) for number in range(5 * wire.MOST_TOGETHER)]
        server.rooms.act(room, server._swept_at, lambda now: [seat.tell(report) for report in sent])
        assert session.held == sent
        assert [await mei.report() for _ in sent] == sent
