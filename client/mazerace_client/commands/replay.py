"""`mazerace replay`"""

from pathlib import Path
from typing import Any

import click

from mazerace_client.commands.look_flags import look_flags
from mazerace_client.typed_paths import from_home

EXAMPLES = """\b
Examples:
  mazerace replay
  mazerace replay 12
  mazerace replay from-a-friend.mazerace
"""


@click.command(epilog=EXAMPLES)
@click.argument("race", metavar="[ID|FILE]", required=False)
@look_flags
def replay(race: str | None, **flags: Any) -> None:
    """Play a race back: the latest, one from `records`, or a saved file."""
    from mazerace.replays.file import from_bytes, read_file
    from mazerace_client.commands.terminal import run_screens
    from mazerace_client.hosting.records import read_records

    if race is None or (race.isdecimal() and len(race) < 30):
        file = read_records(lambda records: records.replay_file(None if race is None else int(race)))
    else:
        file = read_file(Path(from_home(race)))
    from_bytes(file)  # A damaged file is refused before the screen changes.
    run_screens(flags, lambda context: context.go.replay(file))
