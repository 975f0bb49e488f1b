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
    from mazerace_client.screens.visit import host_game

    rules, choice = chosen_race(flags)
    run_screens(flags, lambda game: host_game(game, rules, choice), None if choice.daily else rules, listening(flags))
