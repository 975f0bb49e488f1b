"""Whatever a server or an announcement says, the client ends in a sentence and keeps its terminal and its memory."""

import asyncio
import errno

import msgpack
import pytest
from msgspec.structs import replace
from websockets.asyncio.client import connect
from websockets.frames import Opcode

from mazerace.errors import BadMessage, MazeraceError, NoConnection, Refusal
from mazerace.game.task import Task
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace.protocol.map_patch import MapPatch
from mazerace_client.net import discovery, link
from mazerace_client.player import CHAT_KEPT, Player
from mazerace_client.wording import summary
from tests.endurance import reports
from tests.support.mock_server import WELCOME, framed, mock_server, transcript
from tests.support.raw_client import frame
from tests.support.terminal import CTRL_C, Terminal

EVIL = "\x1b]0;pwn\x07\x9b5n\u202e"
TOLD = transcript()


def told(kind):
    return next(report for report in TOLD if isinstance(report, kind))


def sending(*chunks):
    async def script(writer):
        writer.write(b"".join(chunks))

    return script


def is_harmless(text):
    return not any(part in text for part in ("\x1b]", "\x07", "\x9b", "\u202e", "Traceback"))


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    for name, seconds in {"_PING_EVERY": 0.05, "_SILENCE": 0.3, "_RETRY_AFTER": 0.01}.items():
        monkeypatch.setattr(link, name, seconds)


BROKEN = {
    "garbage": framed(b"\xc1\xff"),
    "no tag": framed(msgpack.packb([1, 2])),
    "deep nesting": framed(b"\x91" * 100_000),
    "a list that claims to be huge": framed(b"\xdd\xff\xff\xff\xff"),
    "text": frame(b"hello", Opcode.TEXT, masked=False),
    "text that is not UTF-8": frame(b"\xff", Opcode.TEXT, masked=False),
    "no such frame": frame(b"", 5, masked=False),
    "too large": framed(bytes(wire.MAX_REPORT_BYTES + 1)),
    "endless pieces": frame(b"", fin=False, masked=False) + frame(b"", Opcode.CONT, False, False) * 20_000,
    "a room without the player": framed(replace(told(m.RoomState), seats=[])),
    "a start outside the maze": framed(replace(told(m.Start), start=49)),
    "a map of the wrong size": framed(replace(told(m.Start), known=MapPatch(6, 2, b"\1\1"))),
    "a move outside the maze": framed(told(m.Start), m.Moved(1, 0, 1, [49], [])),
    "a rival who is not racing": framed(told(m.Start), m.Rival(2, 0)),
    "a hint longer than the maze": framed(told(m.Start), m.Hinted(0, b"\2\3" * 100_000, 1)),
    "a way longer than the maze": framed(told(m.Start), replace(told(m.Results), way=b"\2\3" * 100_000)),
    "results for nobody": framed(told(m.Start), replace(told(m.Results), racers=[])),
}


@pytest.mark.parametrize("case", BROKEN)
async def test_a_broken_report_ends_the_visit_with_a_sentence(case):
    async with mock_server(sending(framed(WELCOME), BROKEN[case])) as url, Player(url, "Mei") as player:
        with pytest.raises(BadMessage, match="The server sent"):
            await player.until(lambda: False)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (b"SSH-2.0-OpenSSH\r\n\r\n", "not a Mazerace server"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 999999999999\r\n\r\n", "not a Mazerace server"),
        (b"HTTP/1.1 429 No\r\nContent-Length: 0\r\n\r\n", "not a Mazerace server"),
        (b"HTTP/1.1 429 No\r\nContent-Length: 8\r\n\r\n\x1b]0;busy", "busy"),
        (b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n", "the game there is not running"),
    ],
)
async def test_what_is_not_a_game_is_named(response, cause):
    async with mock_server(sending(), response) as url:
        with pytest.raises(NoConnection, match=cause) as caught:
            await Player(url, "Mei").link.open()
    assert is_harmless(str(caught.value))


async def test_a_redirect_does_not_take_the_password_elsewhere():
    """This rests on websockets' `connect.process_redirect`, which it does not document."""
    assert callable(connect.process_redirect)
    async with mock_server(sending(framed(WELCOME))) as elsewhere:
        response = f"HTTP/1.1 302 Found\r\nLocation: {elsewhere}\r\nContent-Length: 0\r\n\r\n".encode()
        async with mock_server(sending(), response) as url:
            with pytest.raises(NoConnection, match="not a Mazerace server"):
                await Player(url, "Mei", "sesame").link.open()


@pytest.mark.parametrize("response", [b"", None], ids=["no handshake", "no welcome"])
async def test_a_server_that_never_answers_is_given_up(response):
    async with mock_server(sending(), response) as url:
        with pytest.raises(NoConnection, match=r"firewall.*keep its guests apart"):
            await Player(url, "Mei").link.open(within=0.1)


async def test_a_server_that_goes_silent_is_given_up(monkeypatch):
    async def script(writer):
        writer.write(greetings.pop() if greetings else b"")

    greetings = [framed(WELCOME)]
    monkeypatch.setattr(link, "COME_BACK_WITHIN", 0.1)
    monkeypatch.setattr(link, "_RETRY_WITHIN", 0.1)
    async with mock_server(script) as url, Player(url, "Mei") as player:
        with pytest.raises(NoConnection, match="has not answered"):
            await player.until(lambda: False)


async def test_a_large_report_on_a_slow_link_is_not_taken_for_silence():
    async def script(writer):
        calls.append(writer)
        writer.write(framed(WELCOME))
        for byte in framed(m.Chat(1, "Sam", 0, "slowly does it")):
            writer.write(bytes([byte]))
            await asyncio.sleep(0.025)

    calls = []
    async with mock_server(script) as url, Player(url, "Mei") as player:
        await player.until(lambda: player.chat or len(calls) > 1)
        assert len(calls) == 1
        calls[0].close()


async def test_a_flood_of_chat_leaves_only_the_last_lines():
    lines = [m.Chat(number, "Sam", 0, "x" * 500) for number in range(1, 5001)]
    async with mock_server(sending(framed(WELCOME, *lines, b"the end"))) as url, Player(url, "Mei") as player:
        with pytest.raises(MazeraceError):
            await player.until(lambda: False)
        assert player.chat == lines[-CHAT_KEPT:]


async def test_pings_from_a_server_that_reads_nothing_do_not_pile_up_answers(monkeypatch):
    async def script(writer):
        writer.write(framed(WELCOME))
        for _ in range(400):
            writer.write(frame(bytes(125), Opcode.PING, masked=False) * 1000)
            await writer.drain()
        writer.write(framed(b"the end"))

    monkeypatch.setattr(link, "_UNSENT_BYTES", 10_000)
    monkeypatch.setattr(link, "_SILENCE", 60)
    async with mock_server(script) as url, Player(url, "Mei") as player:
        await player.until(lambda: player.link.lost_at is not None)


async def test_a_last_word_is_made_printable():
    async with mock_server(sending(framed(m.Refused("x", f"Go{EVIL}", final=True)))) as url:
        with pytest.raises(Refusal, match="Go") as caught:
            await Player(url, "Mei").link.open()
    assert is_harmless(str(caught.value))


async def test_no_report_that_passes_the_checks_crashes_a_screen():
    assert not (await reports.trial(visits=12)).missed


async def test_a_refusal_of_something_else_is_not_taken_for_the_answer():
    async def script(writer):
        writer.write(framed(WELCOME))
        await asked.wait()
        writer.write(framed(m.Refused("idle", "Move."), m.Refused("x", "No.", command="say"), m.RoomList([])))

    asked = asyncio.Event()
    async with mock_server(script) as url, Player(url, "Mei") as player:
        asked.set()
        assert await player.ask(m.AskRooms(), m.RoomList) == m.RoomList([])


# A newer server


def fields_of(report):
    return msgpack.unpackb(wire.encode(report))


async def test_reports_and_fields_that_are_not_known_are_skipped():
    room = fields_of(told(m.RoomState))
    room[5][0]["hat"] = "tall"
    news = [msgpack.packb(value) for value in (["weather", "rain"], [*room, "more", [1]])]
    async with mock_server(sending(framed(WELCOME, *news))) as url, Player(url, "Mei") as player:
        await player.until(lambda: player.room)
        assert player.room == told(m.RoomState)


@pytest.mark.parametrize("rule", [{"gravity": 2}, {"fog": "strobe"}])
async def test_a_room_whose_game_is_not_known_says_so(rule):
    room = fields_of(told(m.RoomState))
    room[6] |= rule
    assert summary(room[6], (7, 7)) == "needs a newer Mazerace"
    async with mock_server(sending(framed(WELCOME, msgpack.packb(room)))) as url, Player(url, "Mei") as player:
        with pytest.raises(Refusal, match="a game that your Mazerace does not have: upgrade"):
            await player.until(lambda: False)


# The real client, in a terminal


async def test_a_servers_control_sequences_never_reach_the_terminal():
    async def script(writer):
        writer.write(framed(WELCOME))
        while True:
            writer.write(framed(*await acts.get()))

    def laced(report):
        return wire.encode(report).replace(b"\xa3Sam", msgpack.packb(f"Sam{EVIL}"))

    acts = asyncio.Queue()
    lobby = replace(told(m.RoomState), code=f"A{EVIL}")
    scenes = {
        "Racers": [told(m.RoomState)],
        "pwn": [laced(lobby)],
        "chatty": [m.Chat(1, EVIL, 0, f"chatty{EVIL}")],
        "noticed": [m.Refused(EVIL, f"noticed{EVIL}")],
        "at 0,0": [laced(told(m.Start))],
        "newsy": [m.News(f"newsy{EVIL}")],
        "tasky": [m.Tasked(Task(f"tasky{EVIL}"), "easy", EVIL, 1)],
        "Results": [replace(told(m.Results), day=EVIL)],
        "ousted": [m.Outside(f"ousted{EVIL}")],
        "farewell": [m.Refused(EVIL, f"farewell{EVIL}", final=True)],
    }
    async with mock_server(script) as url:
        with Terminal("join", url, "--name", "Mei") as terminal:
            for shown, scene in scenes.items():
                acts.put_nowait(scene)
                await asyncio.to_thread(terminal.wait_for, shown)
            assert await asyncio.to_thread(terminal.wait_exit) == 1
            assert terminal.restored and is_harmless(
                terminal.raw.decode().replace("\x07", "", 1)
            )  # One bell starts the race.


async def test_ctrl_c_still_quits_during_a_flood():
    async def script(writer):
        writer.write(framed(WELCOME, told(m.RoomState)))
        for first in range(1, 10**6, 100):
            writer.write(framed(*(m.Chat(first + number, "Sam", 0, "flood") for number in range(100))))
            await writer.drain()
            await asyncio.sleep(0)

    async with mock_server(script) as url:
        with Terminal("join", url, "--name", "Mei") as terminal:
            await asyncio.to_thread(terminal.wait_for, "Sam: flood")
            terminal.send(CTRL_C)
            await asyncio.to_thread(terminal.wait_exit)
            assert terminal.restored and is_harmless(terminal.raw.decode())


# Announcements


@pytest.mark.parametrize(
    "value", [None, b"", b"\xff\xfe", EVIL.encode(), b"-1", b"9" * 5000, "²".encode(), "٣".encode(), b"x" * 5000]
)
def test_a_false_announcement_is_shown_short_and_printable(value):
    found = discovery.describe(dict.fromkeys((b"name", b"players", b"locked"), value), ["127.0.0.1"], 9)
    assert 0 < len(found.name) <= 20 and found.name.isprintable()
    assert 0 <= found.players <= 9999 and (found.address, found.locked) == ("127.0.0.1:9", False)


@pytest.mark.parametrize(("addresses", "port"), [([], 9), (["127.0.0.1"], 0), (["127.0.0.1"], None)])
def test_an_announcement_that_leads_nowhere_is_not_shown(addresses, port):
    assert discovery.describe({}, addresses, port) is None


async def test_no_route_names_its_likely_causes(monkeypatch):
    async def unreachable(*args, **kwargs):
        raise OSError(errno.EHOSTUNREACH, "No route to host")

    monkeypatch.setattr(asyncio.get_running_loop(), "create_connection", unreachable)
    with pytest.raises(NoConnection, match=r"no route to 127.0.0.1:1.*Local Network.*firewall"):
        await Player("127.0.0.1:1", "Mei").link.open()
