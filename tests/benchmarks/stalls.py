"""Race the real client over a link with 20 to 300 ms each way, which stalls for up to 1.5 s every few seconds."""

import argparse
import asyncio
import os
import secrets
import sys
import tempfile
from random import Random

from mazerace.game.building import build_course
from mazerace.game.course import MazeSource
from mazerace.game.modes import MODES
from mazerace.game.rules import Rules
from mazerace.game.terrain import UNSEEN
from mazerace.maze import Direction
from mazerace.work import finish
from mazerace_client.player import join
from tests.benchmarks.tables import print_header, print_row
from tests.support.online import Relay, local_server

INTERVAL = 100


async def keep_stalling(relay, random):
    while True:
        relay.stall(random.uniform(0.5, 1.5), *random.choice([(True, True), (True, False), (False, True)]))
        await asyncio.sleep(random.uniform(2.5, 4))


async def run(player, way):
    """Steps onto each square as soon as it is seen. Returns the ms stood at the edge, and the squares snapped back."""
    await player.until(lambda: player.race and player.zero is not None)
    await asyncio.sleep(max(-player.elapsed - 300, 0) / 1000)
    steering, known = player.steering, player.race.known
    stood = furthest = snapped_back = 0

    def watch(report):
        nonlocal furthest, snapped_back
        snapped_back, furthest = snapped_back + max(furthest - steering.steps, 0), steering.steps

    player.listeners.append(watch)
    for steps, square in enumerate(known.follow(player.race.start, way)):
        await player.until(lambda n=steps: steering.steps == n)
        due = player.elapsed + INTERVAL
        await player.until(lambda to=square: known.squares[to] != UNSEEN)
        if (waited := player.elapsed - due) > 0:
            stood += waited
        player.press(Direction(way[steps]))
    return stood, snapped_back


async def race(mode, fog, size):
    seed, rules = secrets.randbits(32), {"mode": mode, "fog": fog, "size": size or MODES[mode].size, "bots": 1}
    way = finish(build_course(MazeSource(seed=seed), Rules(**rules))).way
    async with (
        local_server(seed=seed, bot_level="easy", **rules) as server,
        Relay(server.port, 0.02, 0.28).open() as relay,
        join(relay.url, "far") as player,
    ):
        tasks = [asyncio.create_task(keep_stalling(relay, Random(seed))), asyncio.create_task(player.next_race())]
        stood, snapped_back = await run(player, way)
        outcome = (await player.results()).racers[player.race.you].outcome
        for task in tasks:
            task.cancel()
    least = INTERVAL * (len(way) - 1)
    lost = None if outcome.time is None else outcome.time - least
    print_row(mode, fog, len(way), len(way) - outcome.steps, snapped_back, least, lost, stood)


async def races(size):
    async with asyncio.timeout(180):
        await asyncio.gather(*(race(mode, fog, size) for mode in ("race", "keys") for fog in ("off", "easy", "torch")))


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    size = (7, 7) if parser.parse_args(argv).quick else None
    print_header("mode", "fog", "steps", "moves lost", "snapped back", "the pace's ms", "ms lost", "ms at the edge")
    with tempfile.TemporaryDirectory() as os.environ["MAZERACE_HOME"]:
        asyncio.run(races(size))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
