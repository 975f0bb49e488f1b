"""Steps a second of a trivial bot in the arena, beside one in MiniGrid. It needs `pip install minigrid`."""

import argparse
import secrets
import sys
import time
from importlib.metadata import version
from importlib.util import find_spec
from itertools import count
from random import Random
from statistics import median

from mazerace.bots.arena import Arena, Contestant
from mazerace.game.rules import Rules
from tests.benchmarks.tables import print_header, print_row

SIDE = 19  # As FourRooms is. The default fog shows 5x5 squares.


class Wanderer:
    def __init__(self):
        self._random = Random()

    def choose(self, view):
        return self._random.choice(list(view.ways()))


def arena_episodes(seed):
    """Each is a whole race on a new maze, with its outcome and replay. Yields the steps that it took."""
    arena = Arena([Contestant("wanderer", Wanderer)], Rules(size=(SIDE, SIDE)), seed)
    for number in count():
        race = arena.run(number)
        assert not race.faults, race.faults
        yield race.outcomes[0].steps


def minigrid_episodes(seed):
    """Without gymnasium's checking wrappers. A turn on the spot counts as a step."""
    import gymnasium
    import minigrid  # noqa: F401  It registers its worlds.

    world, random = gymnasium.make("MiniGrid-FourRooms-v0", agent_view_size=5).unwrapped, Random(seed)
    for number in count():
        world.reset(seed=seed + number)
        while not any(world.step(random.randrange(3))[2:4]):
            pass
        yield world.step_count


def steps_a_second(episodes, seconds):
    steps, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        steps += next(episodes)
    return steps / spent


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    turns = 1 if parser.parse_args(argv).quick else 9
    if not find_spec("minigrid"):
        print("The arena benchmark needs another package: pip install minigrid", file=sys.stderr)
        return 2
    seed = secrets.randbits(31)
    both = arena_episodes(seed), minigrid_episodes(seed)
    for episodes in both:
        next(episodes)
    rates = [[steps_a_second(episodes, 0.4) for episodes in both] for _ in range(turns)]
    ratios = [ours / theirs for ours, theirs in rates]
    print_header("arena, steps a CPU second", f"MiniGrid {version('minigrid')}", "ratio", "lowest ratio")
    print_row(*map(median, zip(*rates, strict=True)), median(ratios), min(ratios))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
