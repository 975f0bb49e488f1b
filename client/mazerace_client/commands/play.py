"""`mazerace play`"""

from pathlib import Path
from typing import Any

import click

from mazerace.errors import BadInput
from mazerace.game.party import PARTY_BOTS
from mazerace_client.commands.grouped_help import GroupedHelp
from mazerace_client.commands.look_flags import look_flags
from mazerace_client.commands.race_flags import bot_flag, chosen_race, race_flags

EXAMPLES = """\b
Examples:
  mazerace play --bots 3
  mazerace play --party
  mazerace play --mode treasure --items --bots 3
  mazerace play --bot mine.py
  mazerace play --daily
"""


@click.command(cls=GroupedHelp, epilog=EXAMPLES)
@race_flags
@bot_flag
@look_flags
def play(bot: list[Path], **flags: Any) -> None:
    """Play alone or against bots, straight into the maze."""
    from mazerace_client.commands.terminal import run_screens

    if flags["party"] and flags["bots"] is None and not bot:
        flags["bots"] = PARTY_BOTS
    rules, source = chosen_race(flags)
    if rules.teams and not (rules.bots or bot):
        raise BadInput("Teams need others to race with: add some with --bots 3.")
    remembered = None if source.daily else rules
    run_screens(flags, lambda context: context.go.play_alone(rules, source), remembered, bot_files=bot)
