"""The server, side by side with Colyseus and with a bare websockets echo. It needs Linux, two cores, Node and npm.

    python -m tests.benchmarks.server [--quick] [--only mazerace echo]

docs/performance.md explains the method.
"""

import argparse
import os
import secrets
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.benchmarks.commands import print_table
from tests.benchmarks.serving.contenders import Colyseus, Echo, Mazerace
from tests.benchmarks.serving.crowd import Failed
from tests.benchmarks.serving.trial import Figures, Load, measure
from tests.benchmarks.serving.walks import ROOM, RULES

CONTENDERS = {kind.name: kind for kind in (Mazerace, Colyseus, Echo)}
TITLES = {"mazerace": "Mazerace", "colyseus": "Colyseus", "echo": "echo"}

USUAL = Load(racers=400, rate=15, warm_up=4, seconds=12)
CROWDED = Load(racers=2000, rate=6, warm_up=2, seconds=10)
QUICK = Load(racers=400, rate=15, warm_up=2, seconds=4)
CROWDED_P99 = 25  # ms
MOST_LATE = 1  # ms

Results = dict[str, Figures]


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Load the server, side by side with Colyseus and a bare echo.")
    parser.add_argument("--quick", action="store_true", help=f"a short race, and none with {CROWDED.racers} racers")
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=CONTENDERS, help="the servers to run")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32), help="repeat the mazes and walks of a run")
    options = parser.parse_args(argv)
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        print("The server benchmark needs Linux and two cores.", file=sys.stderr)
        return 2
    allow_all_sockets()

    load = QUICK if options.quick else USUAL
    usual, crowded = {}, {}
    versions = [f"Python {sys.version.split()[0]}", *(f"{name} {version(name)}" for name in ("websockets", "uvloop"))]
    for name in options.only:
        try:
            with tempfile.TemporaryDirectory() as folder:
                contender = CONTENDERS[name](Path(folder))
                usual[name] = measure(contender, load, options.seed)
                if contender.plays and not options.quick:
                    crowded[name] = measure(contender, CROWDED, options.seed)
        except Failed as error:
            print(f"{TITLES[name]} failed, with seed {options.seed}: {error}", file=sys.stderr)
            return 1
        if isinstance(contender, Colyseus):
            versions.append(contender.version)

    print(f"{', '.join(versions)}. Seed {options.seed}. A ratio is ours over theirs, so below 1 we are better.\n")
    print_usual(load, usual)
    if crowded:
        print_crowded(usual, crowded)
    return 0


def allow_all_sockets() -> None:
    import resource  # Windows has none, and should get as far as being told so.

    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def print_usual(load: Load, results: Results) -> None:
    memory = {name: figures.memory_growth / load.racers for name, figures in results.items()}
    print_figures(
        load,
        results,
        [
            row("a rival in sight sees a move, p50 ms", column(results, "shown_p50"), "colyseus", 1 / 2),
            row("a rival in sight sees a move, p99 ms", column(results, "shown_p99"), "colyseus", 1 / 2),
            row("own move confirmed, p50 ms", column(results, "confirmed_p50"), "echo", 1.5),
            row("own move confirmed, p99 ms", column(results, "confirmed_p99"), "echo"),
            row("memory a connection, KB", memory, "colyseus", 1 / 3),
            row("server CPU a move, µs", column(results, "microseconds_a_move"), "colyseus", 1),
        ],
    )


def print_crowded(usual: Results, results: Results) -> None:
    p99 = row("own move confirmed, p99 ms", column(results, "confirmed_p99"), "colyseus")
    if ours := results.get("mazerace"):
        p99[-2:] = f"under {CROWDED_P99} ms", verdict(ours.confirmed_p99 < CROWDED_P99)
    # A runtime grows its heap under any load at all. This leaves that out, where growth from idle does not.
    further = CROWDED.racers - USUAL.racers
    memory = {name: (results[name].memory_growth - usual[name].memory_growth) / further for name in results}
    print_figures(
        CROWDED,
        results,
        [
            row("own move confirmed, p50 ms", column(results, "confirmed_p50"), "colyseus"),
            p99,
            row("a rival in sight sees a move, p99 ms", column(results, "shown_p99"), "colyseus"),
            row(f"memory for each connection beyond {USUAL.racers}, KB", memory, "colyseus"),
            row("server CPU a move, µs", column(results, "microseconds_a_move"), "colyseus"),
        ],
    )


def print_figures(load: Load, results: Results, rows: list[list[str]]) -> None:
    """Below `rows` go the figures that say what the load was like, and whether the generator kept up."""
    size = "x".join(map(str, RULES.size))
    print(f"{load.racers} racers in rooms of {ROOM} on {size}, {load.rate} moves a second, for {load.seconds} s.\n")
    print_table(
        ["figure", *(TITLES[name] for name in results), "ratio", "target", "verdict"],
        [
            *rows,
            row("moves in a rival's sight, %", column(results, "seen_share", 100)),
            row("sightings overtaken by a later move, %", column(results, "unshown_share", 100)),
            row("frames sent a move", column(results, "frames_a_move")),
            row("generator: a move leaves late by, p99 ms", column(results, "late_p99")),
            row("generator: use of its core, %", column(results, "generator_share", 100)),
        ],
    )
    if late := [TITLES[name] for name, figures in results.items() if figures.late_p99 > MOST_LATE]:
        print(f"The load ran late for {' and '.join(late)}, so this table may be unfair. Repeat on a quiet machine.\n")


def column(results: Results, field: str, scale: int = 1) -> dict[str, float | None]:
    values = {name: getattr(figures, field) for name, figures in results.items()}
    return {name: value and value * scale for name, value in values.items()}


def row(title: str, values: dict[str, float | None], peer: str = "", most: float | None = None) -> list[str]:
    judged = ["", "", ""]
    if "mazerace" in values and peer in values:
        ratio = values["mazerace"] / values[peer]
        judged[0] = f"{figure(ratio)} of {TITLES[peer]}"
        if most:
            judged[1:] = f"at most {most:.2g}", verdict(ratio <= most)
    return [title, *map(figure, values.values()), *judged]


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def figure(value: float | None) -> str:
    return "" if value is None else f"{value:.{3 if 0 < value < 0.1 else 2 if value < 10 else 1}f}"


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
