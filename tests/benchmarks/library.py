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

from tests.benchmarks.tables import figure, print_header, print_row

NEEDED = ("numba", "labmaze", "pyastar2d", "dijkstra3d", "mazelib", "networkx")

# Fresh seeds for each length of side.
FULL = {201: 5, 1001: 3, 4001: 1}
QUICK = {201: 1}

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
    parser.add_argument("--sides", nargs="+", type=int, choices=FULL, help="only these sizes")
    options = parser.parse_args(argv)
    quick = options.quick
    if missing := [name for name in NEEDED if not find_spec(name)]:
        print(f"The library benchmark needs more packages: pip install {' '.join(missing)}", file=sys.stderr)
        return 2

    # Late, because it imports the peers.
    from tests.benchmarks import library_jobs as jobs

    times = defaultdict(lambda: defaultdict(list))
    for side, seeds in (QUICK if quick else {side: FULL[side] for side in options.sides or FULL}).items():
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
    print_header("job", "side", "fastest peer", "its time", "ours, numba", "ratio", "plain ratio")
    for (job, side), times in rows.items():
        peer = min(
            (name for name in ("labmaze", "pyastar2d", "dijkstra3d") if name in times), key=times.get, default=""
        )
        if not peer:
            print_row(job, side, "none", "", figure(times["numba"]), "", "")
            continue
        ratio = times[peer] / times["numba"]
        plain_ratio = times[peer] / times["plain"]
        print_row(job, side, peer, *map(figure, (times[peer], times["numba"], ratio)), figure(plain_ratio))


def print_plain_table(rows: dict[tuple[str, int], dict[str, float]]) -> None:
    peers = ("mazelib", "networkx", "networkx, graph given")
    print_header("job", "side", "ours, plain", *(f"{peer}: time, ratio" for peer in peers))
    for (job, side), times in rows.items():
        cells = dict.fromkeys(peers, "")
        for peer in cells.keys() & times.keys():
            ratio = times[peer] / times["plain"]
            cells[peer] = f"{figure(times[peer])}, {figure(ratio)}"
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


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
