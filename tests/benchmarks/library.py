"""Generating and solving, side by side with other libraries.

    pip install -e ".[fast]" labmaze pyastar2d dijkstra3d mazelib networkx
    python -m tests.benchmarks.library [--quick]

docs/performance.md explains the method.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from importlib.metadata import version
from importlib.util import find_spec
from statistics import median

NEEDED = ("numba", "labmaze", "pyastar2d", "dijkstra3d", "mazelib", "networkx")

# Fresh seeds for each length of side.
FULL = {201: 5, 1001: 3, 4001: 1}
QUICK = {201: 1}

FAST_TARGET, FAST_FROM_SIDE = 2, 1001
PLAIN_TARGET = 5

COLD_JOB = """
import sys, time
from mazerace.generation.generators import generate
began = time.process_time()
{}
print(time.process_time() - began)
"""


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Time generating and solving, side by side with other libraries.")
    parser.add_argument("--quick", action="store_true", help="only 201x201, with one seed")
    quick = parser.parse_args(argv).quick
    if missing := [name for name in NEEDED if not find_spec(name)]:
        print(f"The library benchmark needs more packages: pip install {' '.join(missing)}", file=sys.stderr)
        return 2

    # Late, because it imports the peers.
    from tests.benchmarks import library_jobs as jobs

    times = defaultdict(lambda: defaultdict(list))
    for side, seeds in (QUICK if quick else FULL).items():
        for _ in range(seeds):
            for job, seconds in jobs.run_all(side):
                for contender, taken in seconds.items():
                    times[job, side][contender].append(taken)
    jobs_in_order = list(dict.fromkeys(job for job, _ in times))
    rows = {
        key: {contender: 1000 * median(taken) for contender, taken in times[key].items()}
        for key in sorted(times, key=lambda key: jobs_in_order.index(key[0]))
    }

    print(f"Python {sys.version.split()[0]}, " + ", ".join(f"{name} {version(name)}" for name in NEEDED) + ".")
    print("Times are CPU ms. A ratio is the peer's time over ours, so above 1 we are faster.")
    print_fast_table(rows)
    print_plain_table(rows)
    print(f"\nSkipped as too slow or too large: {jobs.SKIPPED}.")
    if not quick:
        print_cold_table()
    return 0


def print_fast_table(rows: dict[tuple[str, int], dict[str, float]]) -> None:
    print_header("job", "side", "fastest peer", "its time", "ours, numba", "ratio", f"{FAST_TARGET}x", "plain ratio")
    for (job, side), times in rows.items():
        peer = min(
            (name for name in ("labmaze", "pyastar2d", "dijkstra3d") if name in times), key=times.get, default=""
        )
        if not peer:
            print_row(job, side, "none", "", figure(times["numba"]), "", "", "")
            continue
        ratio = times[peer] / times["numba"]
        target = verdict(ratio, FAST_TARGET) if side >= FAST_FROM_SIDE else ""
        plain_ratio = times[peer] / times["plain"]
        print_row(job, side, peer, *map(figure, (times[peer], times["numba"], ratio)), target, figure(plain_ratio))


def print_plain_table(rows: dict[tuple[str, int], dict[str, float]]) -> None:
    peers = ("mazelib", "networkx", "networkx, graph given")
    print_header("job", "side", "ours, plain", *(f"{peer}: time, ratio, {PLAIN_TARGET}x" for peer in peers))
    for (job, side), times in rows.items():
        cells = dict.fromkeys(peers, "")
        for peer in cells.keys() & times.keys():
            ratio = times[peer] / times["plain"]
            cells[peer] = f"{figure(times[peer])}, {figure(ratio)}, {verdict(ratio, PLAIN_TARGET)}"
        print_row(job, side, figure(times["plain"]), *cells.values())


def print_cold_table() -> None:
    """What numba costs a new process, which the warm times leave out."""
    load, large = "import numba; generate(503)", "generate(4001, seed=1)"
    print_header("in a new process", "time")
    with tempfile.TemporaryDirectory() as cache:
        for title, job in {
            "load numba and compile the default style, once after installing": load,
            "load numba and that style from its cache": load,
            "generate 4001x4001 with the defaults, loading numba on the way": large,
            "the same without numba": f"sys.modules['numba'] = None; {large}",
        }.items():
            command = [sys.executable, "-c", COLD_JOB.format(job)]
            seconds = subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": cache})
            print_row(title, figure(1000 * float(seconds)))


def verdict(ratio: float, target: float) -> str:
    return "met" if ratio >= target else "**missed**"


def figure(value: float) -> str:
    return f"{value:.{2 if value < 1 else 1 if value < 100 else 0}f}"


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
