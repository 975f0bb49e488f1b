"""Time `mazerace records` with ten races stored, and with 100,000."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from msgspec.structs import replace

from mazerace_server.records.saving import RecordId, SaveRace
from mazerace_server.records.store import Records
from tests.support.offline import World
from tests.support.terminal import MAZERACE


def fill(home, races):
    """Through the real store, with 500 names and 27 sets of rules."""
    world = World()
    for person in world.start("Mei"):
        person.escape()
    replay = world.kept[-1]
    with closing(Records(home / "records.sqlite")) as records:
        for number in range(races):
            entrants = [replace(who, name=f"{who.name} {number % 250}") for who in replay.entrants]
            maze = replace(replay.maze, walls=number.to_bytes(4) + replay.maze.walls[4:])
            rules = replace(replay.rules, pace=4 + number % 27)
            changed = replace(replay, entrants=entrants, maze=maze, rules=rules)
            records.store(SaveRace(RecordId(), changed, None, False, True, print))
            if not number:
                with records.database.transaction() as db:
                    db.commit()
                    db.execute("PRAGMA synchronous = OFF")


def milliseconds(home, *flags):
    started = time.perf_counter()
    env = os.environ | {"MAZERACE_HOME": str(home)}
    subprocess.run([MAZERACE, "records", *flags], env=env, check=True, capture_output=True)
    return 1000 * (time.perf_counter() - started)


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    many = 2000 if parser.parse_args(argv).quick else 100_000
    with tempfile.TemporaryDirectory() as folder:
        homes = Path(folder, "few"), Path(folder, "many")
        fill(homes[0], 10)
        fill(homes[1], many)
        print(f"| command | 10 races, ms | {many:,} races, ms | ratio |\n| --- | --- | --- | --- |")
        for flags in ((), ("--json",)):
            runs = [[milliseconds(home, *flags) for home in homes] for _ in range(15)]
            small, large = map(median, zip(*runs, strict=True))
            print(f"| `{' '.join(('records', *flags))}` | {small:.0f} | {large:.0f} | {large / small:.2f} |")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
