"""How long the worst permitted burst of each command, from one connection, keeps a server from everyone else."""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import asynccontextmanager
from itertools import cycle, islice
from typing import NamedTuple

from msgspec.structs import replace

from mazerace.game.course import MazeSource
from mazerace.game.modes.mode import LARGEST_CHANGING
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.rules import MAX_RACERS, Rules
from mazerace.maze import MAX_RACE_SIDE, Maze
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace.text import MAX_CHAT
from mazerace_server import limits
from tests.benchmarks.tables import print_header, print_row
from tests.support.online import local_server
from tests.support.raw_client import RawClient

BURST = limits.REQUESTS.burst - 2
LARGE = Rules(size=(MAX_RACE_SIDE, MAX_RACE_SIDE), hints="map")
CROWDED = replace(LARGE, bots=MAX_RACERS - 1, bot_level="hard")
CHANGING = replace(CROWDED, size=(LARGEST_CHANGING, LARGEST_CHANGING), items=True, hints="steps")


def snake(side, start=0):
    """One corridor through half of all squares, so its way out is the longest there can be."""
    gaps = cycle((b"\1" * (side - 1) + b"\0", b"\0" + b"\1" * (side - 1)))
    walls = b"".join(next(gaps) if row % 2 else bytes(side) for row in range(side))
    return m.SetMaze(MazeSource(maze=PackedMaze.of(Maze(side, side, walls, (0, start), ((side - 1, side - 1),)))))


class Case(NamedTuple):
    """Each step of `setup` is a command and the report that ends it. The burst must lead to an `answer`."""

    rules: Rules
    setup: list
    burst: list
    answer: type
    seconds: float = 1.5  # For which the server is watched, at least.


def cases():
    def repeated(*commands):
        return list(islice(cycle(commands), BURST))

    snakes = [snake(MAX_RACE_SIDE, start) for start in range(BURST)]
    start, give_up = (m.Ready(), m.Start), (m.GiveUp(), m.Results)
    on_snake = [(snakes[0], m.RoomState), start]
    rules = m.SetRules(CROWDED), m.SetRules(replace(CROWDED, bots=1))
    return {
        "map hints on a snake": Case(LARGE, on_snake, repeated(m.AskHint()), m.Hinted),
        "hints for keys": Case(replace(CHANGING, mode="keys", bots=0), [start], repeated(m.AskHint()), m.Hinted),
        "uploads": Case(LARGE, [], snakes, m.RoomState),
        "uploads, with random ends": Case(replace(LARGE, ends="random"), [], snakes, m.RoomState),
        "uploads, for treasure": Case(
            replace(CHANGING, mode="treasure"), [], [snake(LARGEST_CHANGING, n) for n in range(BURST)], m.RoomState
        ),
        "replay requests": Case(LARGE, [*on_snake, give_up], repeated(m.AskReplay()), m.ReplayFile),
        "records requests": Case(LARGE, [*on_snake, give_up], repeated(m.AskRecords()), m.RecordsPage),
        "rules changes": Case(LARGE, [], repeated(*rules), m.RoomState),
        "chat": Case(CROWDED, [], repeated(m.Say("李" * MAX_CHAT)), m.Chat),
        "new names": Case(CROWDED, [], repeated(m.Rename("Mei"), m.Rename("Sam")), m.RoomState),
        "new rooms": Case(LARGE, [], repeated(m.Create(CROWDED, "alone")), m.Start),
        "entering and listing": Case(CROWDED, [], repeated(m.Enter(), m.AskRooms(), m.Create(CROWDED)), m.RoomList),
        "moves": Case(CROWDED, [start], [m.Move(n, n % 4) for n in range(limits.FRAMES.burst - 10)], m.Moved),
        "ready, with 47 bots": Case(CROWDED, [], repeated(m.Ready(), m.StartNow()), m.Start),
        "ready, on a snake": Case(LARGE, on_snake[:1], repeated(m.Ready(), m.StartNow()), m.Start),
        "giving up on a snake": Case(LARGE, on_snake, repeated(m.GiveUp()), m.Results),
        "hunting with 47 bots": Case(replace(CHANGING, mode="hunt"), [start], repeated(m.AskHint()), m.Standings, 15),
        "leaving 47 bots": Case(CROWDED, [start], repeated(m.Enter()), m.RoomState),
        **{
            f"giving up to 47 bots, {mode}": Case(
                replace(CHANGING, mode=mode), [start], repeated(m.GiveUp()), m.Standings, 8
            )
            for mode in ("keys", "treasure", "hunt")
        },
    }


@asynccontextmanager
async def seated(rules, setup):
    async with local_server() as server, RawClient(server.port) as client:
        await client.hello("Mei", m.Create(rules), person=True)
        await client.expect(m.RoomState)
        for command, report in setup:
            client.send(command)
            await client.expect(report)
        heard = Counter()

        async def listen():
            while report := await client.report():
                heard[type(report)] += 1
                await asyncio.sleep(0)

        listening = asyncio.create_task(listen())
        await asyncio.sleep((len(setup) + 1) / limits.REQUESTS.a_second)  # The whole allowance is back by then.
        heard.clear()
        yield client, heard
        assert not listening.done(), "the server closed the connection"
        listening.cancel()


async def longest_hold(seconds, is_done):
    """The most CPU time, in ms, between two turns of the loop. The records' thread counts, as it holds the GIL."""
    longest, end, give_up_at = 0.0, time.monotonic() + seconds, time.monotonic() + 60
    while time.monotonic() < end or not is_done():
        assert time.monotonic() < give_up_at, "the burst was never answered"
        before = time.process_time()
        await asyncio.sleep(0.001)
        longest = max(longest, time.process_time() - before)
    return 1000 * longest


async def time_burst(name, case, seconds):
    async with seated(case.rules, case.setup) as (client, heard):
        client.send(*case.burst)
        longest = await longest_hold(seconds, lambda: heard[case.answer])
    print_row(name, len(case.burst), f"{heard[case.answer]} {wire.tag_of(case.answer)}", longest)


async def time_bots():
    async with seated(replace(CROWDED, bots=15), [(m.Ready(), m.Start)]) as (client, heard):
        client.send(m.GiveUp())
        await asyncio.sleep(3)  # The countdown.
        worked, began = time.process_time(), time.monotonic()
        longest = await longest_hold(0, lambda: heard[m.Results])
        share = (time.process_time() - worked) / (time.monotonic() - began)
    print(f"\n15 hard bots finishing 501x501 take {share:.0%} of a core, and at most {longest:.0f} ms at a time.")


async def run(names, quick):
    print_header("burst", "commands", "answers", "longest hold, CPU ms")
    for name, case in cases().items():
        if not names or any(word in name for word in names):
            await time_burst(name, case, 0.2 if quick else case.seconds)
    if not names or "share" in names:
        await time_bots()


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", help="only the bursts with these words in their names, or the bots' 'share'"
    )
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args(argv)
    with tempfile.TemporaryDirectory() as os.environ["MAZERACE_HOME"]:
        asyncio.run(run(options.names, options.quick))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
