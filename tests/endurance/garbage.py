"""Malformed and out-of-turn messages, at the real command, while an honest player races."""

import asyncio
import tempfile
from collections import Counter
from contextlib import suppress
from random import Random

from websockets.frames import Opcode

from mazerace.errors import MazeraceError
from mazerace.game.course import MazeSource
from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace_client.player import Player
from tests.endurance.trial import finding
from tests.support.mutation import damaged, damaged_bytes
from tests.support.offline import source_of
from tests.support.online import escape, serve_command
from tests.support.raw_client import RawClient, frame, upgrade

SMALL = Rules(size=(5, 5), pace=30, hints="map")
COMMANDS = [
    *(m.Enter(), m.Enter(watch=True), m.Enter("NONE"), m.Create(SMALL), m.Create(SMALL, "alone")),
    *(m.AskRooms(), m.AskRecords(), m.AskReplay(), m.AskHint(), m.GiveUp(), m.Say("hello"), m.Remove(2)),
    *(m.SetRules(Rules(size=(5, 5), bots=2, rounds=2)), m.SetMaze(source_of("S.E")), m.SetMaze(MazeSource(seed=1))),
    *(m.Create(Rules(mode=mode, size=(11, 11), items=True), "alone") for mode in ("keys", "treasure", "hunt")),
    *(m.Vote(1), m.Pause(), m.Mute(2), m.Rename("Other"), m.ShowMaze(), m.Move(2, 0, use=True)),
    *(m.ChooseTeam(1), m.StopRound(), m.RenameOther(2, "Other"), m.LetIn("Other"), m.EndEvening(), m.Ping(0)),
    *(m.Ready(), m.Ready(False), m.StartNow(), *(m.Move(1, direction) for direction in range(4))),
]
BAD_FRAMES = [
    frame(wire.encode(m.Hello(m.VERSION, "Again"))),
    frame(b"text", Opcode.TEXT),
    frame(b"", Opcode.CONT),
    frame(b"", 5),
    frame(b"", Opcode.PING, fin=False),
    frame(b"x", Opcode.CLOSE),
    frame(b"x", masked=False),
    frame(b"\x91" * 2000),
    frame(bytes(wire.MAX_COMMAND_BYTES + 1))[:20],
]
CALLERS = 12


def is_command(data):
    with suppress(MazeraceError):
        return not isinstance(wire.decode_command(data), m.Hello)
    return False


def from_anywhere(random):
    """From one address, the limit on connecting would stop these callers short of the code under test."""
    return f"X-Forwarded-For: 192.0.2.{random.randrange(250)}"


async def misbehave(client, random, tally):
    """Commands at random until one is malformed. The server reads no further, so nothing after it would count."""
    room = random.choice((m.Enter(), m.Create(SMALL, "alone")))
    await client.hello("Imp", room, headers=[from_anywhere(random)], numbered=True)
    while True:
        data = wire.encode(random.choice(COMMANDS))
        data = damaged(data, random) if random.random() < 0.3 else data
        if not is_command(data):
            break
        client.write(frame(data))
        tally["out of turn"] += 1
        await asyncio.sleep(0)
    client.write(frame(data) if random.random() < 0.85 else random.choice(BAD_FRAMES))
    tally["malformed"] += 1
    await client.last_word()


async def misbehave_in_http(client, random, tally):
    client.write(damaged_bytes(upgrade(from_anywhere(random)) + random.choice(BAD_FRAMES), random))
    client.writer.write_eof()
    with suppress(ConnectionError):
        await client.reader.read()
    tally["damaged handshakes"] += 1


async def trial(messages):
    tally = Counter()

    def more():
        return tally["malformed"] + tally["out of turn"] < messages

    async def call(port, random):
        while more():
            async with RawClient(port) as client:
                await (misbehave if random.random() < 0.9 else misbehave_in_http)(client, random, tally)

    async def race(url):
        async with Player(url, "Mei") as player:
            await player.create(SMALL, "alone")
            while more() or not tally["honest races"]:
                await player.next_race()
                await escape(player)
                tally["honest races"] += (await player.results()).racers[0].outcome.time is not None
                await player.until(lambda: player.room.phase == "results")

    with tempfile.TemporaryFile("w+") as log:
        with serve_command("--size", 5, "--behind-proxy", stderr=log) as server:
            await asyncio.gather(race(server.url), *(call(server.port, Random(seed)) for seed in range(CALLERS)))
        log.seek(0)
        text = log.read()
    tracebacks = text.count("Traceback")
    if tracebacks:
        print(text[text.index("Traceback") :][:3000])
    figures = {**tally, "tracebacks": tracebacks, "exit code": server.returncode}
    targets = {"no traceback": not tracebacks, "no escape in the log": "\x1b" not in text}
    return finding(figures, targets | {"a clean exit": server.returncode == 0})
