"""`mazerace host`"""

from typing import Any

import click

from mazerace_client.commands.look_flags import look_flags
from mazerace_client.commands.race_flags import chosen_race, listening, race_flags, server_flags

EXAMPLES = """\b
Examples:
  mazerace host --rounds 5
  mazerace host --maze mine.txt --password sesame
  mazerace host --ssh-port 2222
"""


@click.command(epilog=EXAMPLES)
@race_flags
@server_flags
@look_flags
def host(**flags: Any) -> None:
    """Start a server for your network, and take a seat in it."""
    from mazerace_client.commands.terminal import run_screens

    rules, source = chosen_race(flags)
    run_screens(
        flags, lambda context: context.go.host(rules, source), None if source.daily else rules, listening(flags)
    )
