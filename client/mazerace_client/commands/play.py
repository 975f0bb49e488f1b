"""`mazerace play`"""

from typing import Any

import click

from mazerace_client.commands.look_flags import look_flags
from mazerace_client.commands.race_flags import chosen_race, race_flags

EXAMPLES = """\b
Examples:
  mazerace play --bots 3
  mazerace play --size 41x81 --fog torch
  mazerace play --daily
"""


@click.command(epilog=EXAMPLES)
@race_flags
@look_flags
def play(**flags: Any) -> None:
    """Play alone or against bots, straight into the maze."""
    from mazerace_client.commands.terminal import run_screens

    rules, source = chosen_race(flags)
    run_screens(flags, lambda context: context.go.play_alone(rules, source), None if source.daily else rules)
