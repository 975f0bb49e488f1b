"""`python -m tests.endurance NAME`: run one long trial, print its figures, and exit with 1 if it misses a target."""

import argparse
import asyncio
import os
import sys
import tempfile
import time

from mazerace_client.hosting.child_process import run_fast
from tests.endurance import churn, garbage, machine, noise, partition, replays, reports

TRIALS = {
    "machine": lambda: asyncio.to_thread(machine.trial, examples=600),
    "garbage": lambda: garbage.trial(messages=100_000),
    "replays": lambda: asyncio.to_thread(replays.trial, files=50_000),
    "reports": lambda: reports.trial(visits=500),
    "noise": lambda: noise.trial(phases=10, seconds=6),
    "partition": lambda: partition.trial(delay=0.15, jitter=0.05, outage=10),
    "churn": lambda: churn.trial(races=10_000, at_once=200),
}
LONGEST = 900  # seconds


async def run(name):
    began = time.monotonic()
    figures, missed = await asyncio.wait_for(TRIALS[name](), LONGEST)
    for label, figure in (figures | {"seconds": round(time.monotonic() - began)}).items():
        print(f"{label}: {figure}")
    if missed:
        sys.exit(f"Missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.endurance", description=__doc__)
    parser.add_argument("name", choices=TRIALS)
    with tempfile.TemporaryDirectory() as home:
        os.environ["MAZERACE_HOME"] = home
        os.environ.pop("MAZERACE_PASSWORD", None)
        run_fast(run(parser.parse_args().name))
