"""What 16 guests cost, racing at once through OpenSSH's own client."""

import argparse
import os
import sys
import tempfile
import time
from contextlib import ExitStack
from statistics import median

import psutil

from tests.benchmarks.client import MOVED, arrows
from tests.benchmarks.stopwatch import Stopwatch
from tests.support.online import serve_command
from tests.support.terminal import ENTER, OPENSSH

GUESTS = 16
SPEED = 6  # moves a second


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    way = arrows((19, 37), 7)[: 20 if parser.parse_args(argv).quick else -1]
    with ExitStack() as stack:
        os.environ["MAZERACE_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        server = stack.enter_context(serve_command("--ssh-port", 0, "--seed", 7))
        port = [server.stdout.readline() for _ in range(2)][1].split()[-2]
        (door,) = psutil.Process(server.pid).children()
        empty = door.memory_info().rss
        guests = []
        for number in range(GUESTS):
            guests.append(stack.enter_context(Stopwatch(*OPENSSH, "-p", port, f"g{number}@127.0.0.1", program="ssh")))
            guests[-1].paint("Racers", 0)
        for guest in guests:
            guest.send(ENTER)
        for guest in guests * 10:
            guest.rest(0.023)
        cpu, started, paints = sum(door.cpu_times()[:2]), time.perf_counter(), []
        for key in way:
            paints.append(guests[0].key(key, MOVED, after=0.001)[0])
            for guest in guests[1:]:
                guest.rest(1 / SPEED / GUESTS)
                guest.send(key)
        share = (sum(door.cpu_times()[:2]) - cpu) / (time.perf_counter() - started)
        grown = door.memory_info().rss - empty
    print(f"{GUESTS} guests at 80x24, all in sight of each other: {100 * share:.0f}% of a core,", end=" ")
    print(f"{empty / 2**20:.0f} MB for the door and {grown / GUESTS / 2**20:.1f} MB a guest.", end=" ")
    print(f"Key to paint, p50: {median(paints):.1f} ms.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
