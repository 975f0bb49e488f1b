"""Run the benchmarks, or those that are named, and print their tables."""

import argparse
import subprocess
import sys

PARTS = (
    "server",
    "bursts",
    "distance",
    "holding",
    "stalls",
    "arena",
    "client",
    "library",
    "commands",
    "pictures",
    "records",
    "guests",
    "tuning",
    "twists",
    "parties",
)

parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument("--quick", action="store_true", help="check that they run; the figures mean little")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"there is no benchmark called {unknown.pop()}")
failed, flags = False, ["--quick"] if options.quick else []
for part in options.parts or PARTS:
    print(f"\n## {part}\n", flush=True)
    # A process each, so that what one has loaded or pinned does not colour the next.
    failed |= bool(subprocess.call([sys.executable, "-m", f"tests.benchmarks.{part}", *flags]))
sys.exit(failed)
