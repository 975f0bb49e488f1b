"""Race the real client over a link with 20 to 300 ms each way, which stalls for up to 1.5 s every few seconds."""

import argparse
import asyncio
import os
import secrets
import sys
import tempfile
from dataclasses import dataclass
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
FOGS = ("off", "easy", "torch")


@dataclass
class Tally:
    """Times are in milliseconds, of the races that were finished. `least` is what the pace allows."""

    steps: int = 0
    moves_lost: int = 0
    snapped_back: int = 0
    unfinished: int = 0
    least: int = 0
    taken: int = 0
    at_the_edge: int = 0


class Runner:
    """Presses for each square of a way as soon as it is seen."""

    def __init__(self, player, way):
        self._player, self._way = player, way
        self._squares = [player.race.start, *player.race.known.follow(player.race.start, way)]
        self._steps = 0
        self._due = 0  # When the pace allows the next move.
        self._is_at_the_edge = False
        self.at_the_edge = self.snapped_back = 0
        self.is_astray = False

    def look(self, report):
        player, steps = self._player, self._player.steering.steps
        if steps != self._steps:
            self.snapped_back += max(self._steps - steps, 0)
            self._steps, self._due = steps, player.elapsed + INTERVAL
        self.is_astray |= player.steering.square != self._squares[steps]
        if self.is_astray or steps >= len(self._way) or player.steering.intent.has_presses:
            return
        if player.race.known.squares[self._squares[steps + 1]] == UNSEEN:
            self._is_at_the_edge = True
            return
        if self._is_at_the_edge:
            self.at_the_edge += max(player.elapsed - self._due, 0)
            self._is_at_the_edge = False
        player.press(Direction(self._way[steps]))
        if player.steering.steps != steps:  # The move was made at once, and nothing else will say so.
            self.look(None)


async def keep_stalling(relay, random, longest):
    while True:
        there, back = random.choice([(True, True), (True, False), (False, True)])
        relay.stall(seconds := random.uniform(longest / 3, longest), there=there, back=back)
        await asyncio.sleep(seconds + random.uniform(1, 3))


async def race(seed, rules, longest_stall, tally):
    way = finish(build_course(MazeSource(seed=seed), Rules(**rules))).way
    async with (
        local_server(seed=seed, **rules) as server,
        Relay(server.port, delay=0.02, jitter=0.28).open() as relay,
        join(relay.url, "far") as player,
    ):
        stalling = asyncio.create_task(keep_stalling(relay, Random(seed), longest_stall))
        await player.next_race()
        runner = Runner(player, way)
        player.listeners.append(runner.look)
        while not (player.race.results or (runner.is_astray and player.steering.settled)):
            runner.look(None)  # A press is ignored before the start, and the clock may yet be corrected.
            await asyncio.sleep(0.01)
        stalling.cancel()
        tally.steps += len(way)
        tally.moves_lost += player.race.last_move - player.race.steps
        tally.snapped_back += runner.snapped_back
        if runner.is_astray or (time := player.race.results.racers[player.race.you].outcome.time) is None:
            tally.unfinished += 1
        else:
            tally.least += INTERVAL * (len(way) - 1)
            tally.taken += time
            tally.at_the_edge += runner.at_the_edge


async def races(mode, fog, options):
    """A bot is there so that the race has a countdown."""
    size = (7, 7) if options.quick else MODES[mode].size
    rules, tally = {"mode": mode, "fog": fog, "size": size, "bots": 1, "bot_level": "easy"}, Tally()
    seeds = [secrets.randbits(32) for _ in range(1 if options.quick else options.mazes)]
    await asyncio.gather(*(race(seed, rules, options.longest_stall, tally) for seed in seeds))
    return tally


async def print_rows(options):
    kinds = [(mode, fog) for mode in ("race", "keys") for fog in FOGS]
    async with asyncio.timeout(300):
        tallies = await asyncio.gather(*(races(mode, fog, options) for mode, fog in kinds))
    for (mode, fog), tally in zip(kinds, tallies, strict=True):
        lost = tally.taken - tally.least
        times = tally.least, lost, tally.at_the_edge, 100 * (lost - tally.at_the_edge) / max(tally.least, 1)
        print_row(mode, fog, tally.steps, tally.moves_lost, tally.snapped_back, tally.unfinished, *times)


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--mazes", type=int, default=4, help="for each row, whose figures are their sums")
    parser.add_argument("--longest-stall", type=float, default=1.5, help="in seconds")
    options = parser.parse_args(argv)
    times = "the pace's ms", "ms lost", "ms at the edge", "other loss, % of the pace's"
    print_header("mode", "fog", "steps", "moves lost", "snapped back", "unfinished", *times)
    with tempfile.TemporaryDirectory() as os.environ["MAZERACE_HOME"]:
        asyncio.run(print_rows(options))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
