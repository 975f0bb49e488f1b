"""Race two equal players, one on loopback and one 80 ms away. Each steps only onto squares that it has seen."""

import argparse
import asyncio
import os
import secrets
import sys
import tempfile

from mazerace.game.terrain import UNSEEN
from mazerace.generation.generators import generate
from mazerace.maze import Direction
from mazerace.solving.solvers import measure_distances
from mazerace.work import finish
from mazerace_client.player import join
from tests.benchmarks.tables import print_header, print_row
from tests.support.online import Relay, local_server

ROUND_TRIP = 0.08  # seconds
FOGS = ("medium", "easy", "torch", "off")


async def run(player, way):
    """Presses as a person does who holds the next key ready, and returns the time in seconds."""
    await player.until(lambda: player.race and player.zero is not None)
    await asyncio.sleep(max(-player.elapsed - 300, 0) / 1000)
    steering, known = player.steering, player.race.known
    for steps, square in enumerate(known.follow(player.race.start, way)):
        await player.until(lambda n=steps, to=square: steering.steps == n and known.squares[to] != UNSEEN)
        player.press(Direction(way[steps]))
    return (await player.results()).racers[player.race.you].outcome.time / 1000


async def race(fog, size):
    seed = secrets.randbits(32)
    way = finish(measure_distances(generate(size, seed=seed))).way(0)
    async with (
        local_server(seed=seed, size=size, fog=fog) as server,
        Relay(server.port, ROUND_TRIP / 2).open() as relay,
        join(server.url, "near") as near,
        join(relay.url, "far") as far,
    ):
        starting = [asyncio.create_task(player.next_race()) for player in (near, far)]
        times = await asyncio.gather(run(near, way), run(far, way))
        await asyncio.gather(*starting)
    print_row(fog, len(way), *times, f"{times[1] / times[0]:.3f}")


async def races(size):
    async with asyncio.timeout(80):
        await asyncio.gather(*(race(fog, size) for fog in FOGS))


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    size = (7, 7) if parser.parse_args(argv).quick else (19, 37)
    print_header("fog", "steps", "on loopback, s", "80 ms away, s", "ratio")
    with tempfile.TemporaryDirectory() as os.environ["MAZERACE_HOME"]:
        asyncio.run(races(size))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
