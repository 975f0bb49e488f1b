"""How long the arena takes over a class's bots, and how fast a learner can step. It needs `pip install minigrid`."""

import argparse
import os
import re
import secrets
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from random import Random
from statistics import median

from tests.benchmarks.tables import print_header, print_row
from tests.support.terminal import MAZERACE

CLASS = 30
PAGE = Path(__file__).parents[2] / "docs" / "bots.md"
# Both of a pair have a 5x5 view. MiniGrid's sizes count an outer wall, which a maze here does not have.
WORLDS = {7: "MiniGrid-Empty-8x8-v0", 19: "MiniGrid-FourRooms-v0"}


def random_steps(world, moves, seed):
    """Yields after each hundred steps. Every episode has a new maze, and the time of making it counts."""
    random = Random(seed)
    world.reset(seed=seed)
    while True:
        for action in random.choices(range(moves), k=100):
            _, _, terminated, truncated, _ = world.step(action)
            if terminated or truncated:
                world.reset()
        yield 100


def steps_a_second(batches, seconds):
    steps, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        steps += next(batches)
    return steps / spent


def compare_with_minigrid(turns):
    """MiniGrid is given only its three actions that move, and a turn on the spot counts as a step."""
    import gymnasium

    seed = secrets.randbits(31)
    print_header("steps a CPU second", "Mazerace", f"MiniGrid {version('minigrid')}", "ratio", "lowest ratio")
    for size, name in WORLDS.items():
        ours = random_steps(gymnasium.make("mazerace.gym:Mazerace-v0", size=size), moves=4, seed=seed)
        theirs = random_steps(gymnasium.make(f"minigrid:{name}", agent_view_size=5), moves=3, seed=seed)
        next(ours), next(theirs)
        rates = [(steps_a_second(ours, 0.4), steps_a_second(theirs, 0.4)) for _ in range(turns)]
        ratios = [our_rate / their_rate for our_rate, their_rate in rates]
        print_row(f"`size={size}`, and {name}", *map(median, zip(*rates, strict=True)), median(ratios), min(ratios))


def mark_a_class(races):
    """The manual's bot, with or without a whim of its own. Bots that are alike stay in each other's sight."""
    alike = re.search(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]
    with_a_whim = alike.replace("goal)))", "goal) + 2 * whim.random()))") + "import random\nwhim = random.Random({})\n"
    print_header(f"{CLASS} bot files, {races} default races", "seconds", "CPU seconds")
    for label, source in {"all alike": alike, "all different": with_a_whim}.items():
        with tempfile.TemporaryDirectory() as folder:
            for number in range(CLASS):
                Path(folder, f"pupil{number}.py").write_text(source.replace("{}", str(number)))
            before = os.times()
            command = [MAZERACE, "arena", str(Path(folder, "*.py")), "--races", str(races), "--seed", "1"]
            run = subprocess.run(command, capture_output=True, text=True, check=True)
            after = os.times()
        assert "faults" not in run.stdout, run.stderr
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        print_row(label, after.elapsed - before.elapsed, cpu)


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args(argv).quick
    if not find_spec("minigrid"):
        print("The arena benchmark needs another package: pip install minigrid", file=sys.stderr)
        return 2
    compare_with_minigrid(turns=1 if quick else 9)
    mark_a_class(races=10 if quick else 200)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
