"""The server, side by side with Colyseus and with a bare websockets echo. It needs Linux, two cores, Node and npm.

    python -m tests.benchmarks.server [--quick] [--tables usual rising rooms] [--only mazerace echo] [--racers N ...]

docs/performance.md explains the method.
"""

import argparse
import os
import secrets
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from mazerace.game.modes import MODES, changed
from mazerace.game.rules import MAX_RACERS
from tests.benchmarks.serving.contenders import Colyseus, ColyseusAtOnce, Contender, Echo, Mazerace
from tests.benchmarks.serving.crowd import Failed
from tests.benchmarks.serving.trial import Figures, Load, measure
from tests.benchmarks.serving.walks import ROOM, RULES
from tests.benchmarks.tables import print_header, print_row

CONTENDERS = {kind.name: kind for kind in (Mazerace, Colyseus, ColyseusAtOnce, Echo)}
TABLES = ("usual", "rising", "rooms")
USUAL = 400  # racers
RISING = (800, 1200, 1600, 2000, 2400, 2800, 3200, 4000)
KEEPING_UP = 25  # ms, at p99
MISSES = 2  # A server's load is raised until it has failed to keep up this often.

COLUMNS = {
    "confirmed, p50 ms": "confirmed_p50",
    "p99": "confirmed_p99",
    "p99 if it shows new squares": "revealing_p99",
    "a rival sees it, p50 ms": "shown_p50",
    "rival, p99": "shown_p99",
    "sightings skipped": "unshown_share",
    "CPU a move, µs": "microseconds_a_move",
    "messages a move": "frames_a_move",
    "racers pulled back": "pulled_back",
    "a newcomer is": "newcomer",
    "load late by, p99 ms": "late_p99",
    "share of time kept from its core": "kept_waiting",
}


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Load the server, side by side with Colyseus and a bare echo.")
    parser.add_argument("--quick", action="store_true", help="short races, and few of them")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=CONTENDERS, help="the servers to run")
    parser.add_argument("--racers", nargs="+", type=int, default=RISING, help="the steps of the rising load")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32), help="repeat the mazes and walks of a run")
    options = parser.parse_args(argv)
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        print("The server benchmark needs Linux and two cores.", file=sys.stderr)
        return 2
    allow_all_sockets()
    seed, first = options.seed, slice(1 if options.quick else None)
    load = Load(USUAL, seconds=1 if options.quick else 5)
    try:
        with tempfile.TemporaryDirectory() as folder:
            contenders = [CONTENDERS[name](Path(folder)) for name in options.only]
            print(f"{versions(contenders)}. Seed {seed}. Each racer makes {load.rate} moves a second.")
            if "usual" in options.tables:
                usual_load(contenders, load, seed)
            if "rising" in options.tables:
                rising_load(contenders, [load._replace(racers=racers) for racers in options.racers[first]], seed)
            if "rooms" in options.tables:
                full_rooms(Mazerace(Path(folder)), load, list(MODES)[first], seed)
    except Failed as error:
        print(f"A server failed, with seed {seed}: {error}", file=sys.stderr)
        return 1
    return 0


def allow_all_sockets() -> None:
    import resource  # Windows has none, and should get as far as being told so.

    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def versions(contenders: list[Contender]) -> str:
    ours = [f"Python {sys.version.split()[0]}", *(f"{name} {version(name)}" for name in ("websockets", "uvloop"))]
    return ", ".join([*ours, *{peer.version for peer in contenders if isinstance(peer, Colyseus)}])


def usual_load(contenders: list[Contender], load: Load, seed: int) -> None:
    print_header(f"{load.racers} racers in rooms of {ROOM}", "KB a connection", *COLUMNS)
    for contender in contenders:
        figures = measure(contender, load, seed, memory=True)
        print_row(contender.name, figures.memory_growth / load.racers, *cells(figures))


def rising_load(contenders: list[Contender], loads: list[Load], seed: int) -> None:
    """The servers take turns at each load, so that a change in the machine falls on all of them."""
    print_header(f"racers, in rooms of {ROOM}", "server", *COLUMNS)
    misses = {contender: 0 for contender in contenders if contender.plays}
    for load in loads:
        for contender in [contender for contender in misses if misses[contender] < MISSES]:
            try:
                figures = measure(contender, load, seed)
            except Failed as error:
                misses[contender] += 1
                print_row(load.racers, contender.name, str(error).splitlines()[0][:100])
            else:
                misses[contender] += bool(figures.pulled_back or figures.revealing_p99 >= KEEPING_UP)
                print_row(load.racers, contender.name, *cells(figures))


def full_rooms(ours: Mazerace, load: Load, modes: list[str], seed: int) -> None:
    print_header(f"{MAX_RACERS} racers in", "rooms of", *COLUMNS)
    for mode in modes:
        for room in (ROOM, MAX_RACERS):
            figures = measure(ours, load._replace(racers=MAX_RACERS, room=room, rules=changed(RULES, mode=mode)), seed)
            print_row(mode, room, *cells(figures))


def cells(figures: Figures) -> list[object]:
    return [getattr(figures, field) for field in COLUMNS.values()]


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
