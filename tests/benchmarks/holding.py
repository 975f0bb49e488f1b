"""A model of a person holds the arrow keys along a known way, in the real game in a pty."""

import argparse
import re
import secrets
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import mean, median

import mazerace
from mazerace import clock
from tests.benchmarks.tables import print_header, print_row
from tests.support.key_holder import Keyboard, KeyHolder
from tests.support.terminal import Terminal

INTERVAL = 100
DELAYS = (250, 500, 660)
RACES_AT_ONCE = 3


def top_line(terminal):
    terminal.read()
    return "".join(terminal.screen.buffer[0][x].data for x in range(terminal.screen.columns))


def share_of_the_pace(seed, size, releases, delay):
    """The time that the results show, over the least that the pace allows."""
    maze, keyboard = mazerace.generate(size, seed=seed), Keyboard(delay, releases)
    person = KeyHolder(maze, keyboard, INTERVAL, seed)
    flags = "--seed", seed, "--size", "{}x{}".format(*size)
    with (
        tempfile.TemporaryDirectory() as home,
        Terminal("play", *flags, releases=releases, env={"MAZERACE_HOME": home}) as game,
    ):
        game.wait_for("at 0,0")
        gives_up_at = clock.now() + 90_000
        while not (finished := re.search(r"Finished in (\d+):([\d.]+)", line := top_line(game))):
            assert clock.now() < gives_up_at, f"seed {seed} was never finished"
            if at := re.search(r"at (\d+),(\d+)", line):
                person.look(maze.square((int(at[1]), int(at[2]))), clock.now())
            game.send(keyboard.sent(clock.now()))
            time.sleep(0.003)
    return (60_000 * int(finished[1]) + 1000 * float(finished[2])) / (INTERVAL * (len(mazerace.solve(maze)) - 2))


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--mazes", type=int, default=16)
    options = parser.parse_args(argv)
    size = (7, 7) if options.quick else (19, 37)
    seeds = [secrets.randbits(32) for _ in range(1 if options.quick else options.mazes)]
    print_header("releases", "repeat delay, ms", "time over the pace's, mean", "median", "worst")
    with ProcessPoolExecutor(RACES_AT_ONCE) as pool:
        for releases in (True, False):
            for delay in DELAYS:
                shares = list(pool.map(partial(share_of_the_pace, size=size, releases=releases, delay=delay), seeds))
                print_row("reported" if releases else "not reported", delay, mean(shares), median(shares), max(shares))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
