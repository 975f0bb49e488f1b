"""Time `solve` and `generate` through the real command, and print Markdown tables. Linux and macOS only."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

MAZERACE = str(Path(sys.executable).with_name("mazerace"))
TINY = 11
SIDES = (TINY, 401, 1001, 2001, 4001)

# In this order, since later jobs read what earlier ones wrote.
JOBS = {
    "generate text": "generate --seed 7 --size {side} --output maze.txt",
    "generate PNG": "generate --seed 7 --size {side} --output maze.png",
    "solve text": "solve maze.txt",
    "solve text, dfs": "solve maze.txt --method dfs",
    "solve text to JSON": "solve maze.txt --json",
    "solve text to PNG": "solve maze.txt --output solved.png",
    "solve PNG": "solve maze.png",
    "solve CSV": "solve maze.csv",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(arguments, folder):
    began = time.perf_counter()
    process = subprocess.Popen([MAZERACE, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"mazerace {' '.join(arguments)} exited with {process.returncode}")
    return Cost(time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def write_csv(folder):
    """Line by line, because a child's peak memory is never reported below its parent's."""
    digits = str.maketrans("#.", "10")
    with (folder / "maze.txt").open() as text, (folder / "maze.csv").open("w") as csv:
        csv.writelines(",".join(line.strip().translate(digits)) + "\n" for line in text)


def measure(side, repeats):
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        for job, command in JOBS.items():
            if "maze.csv" in command:
                write_csv(Path(folder))
            costs[job] = min(run(command.format(side=side).split(), folder) for _ in range(repeats))
    return costs


def print_table(heading, rows):
    for cells in (heading, ["---"] * len(heading), *rows):
        print(f"| {' | '.join(cells)} |")
    print()


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sides", type=int, nargs="+", default=SIDES, help="the first is the baseline")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    parser.add_argument("--quick", action="store_true", help="the first two sides, once each")
    options = parser.parse_args(argv)
    sides, repeats = (options.sides[:2], 1) if options.quick else (options.sides, options.repeats)
    costs = {side: measure(side, repeats) for side in sides}
    tiny, *large = sides

    print_table(
        ["seconds / peak MB", *(f"{side}x{side}" for side in costs)],
        [[job, *("{:.2f} / {:.0f}".format(*costs[side][job]) for side in costs)] for job in JOBS],
    )

    def per_square(job, side):
        seconds, megabytes = (cost - base for cost, base in zip(costs[side][job], costs[tiny][job], strict=True))
        return f"{seconds * 1e9 / side**2:.0f} / {megabytes * 1e6 / side**2:.1f}"

    print(f"Above the cost of {tiny}x{tiny}. Growth is linear where a row does not rise.\n")
    print_table(
        ["ns / bytes a square", *(f"{side}x{side}" for side in large)],
        [[job, *(per_square(job, side) for side in large)] for job in JOBS],
    )
    if 1001 in large:
        ratio = costs[1001]["solve text"].seconds / costs[tiny]["solve text"].seconds
        print(f"Solving 1001x1001 text takes {ratio:.1f} times as long as {tiny}x{tiny}. The aim is 3 at most.")


if __name__ == "__main__":
    main()
