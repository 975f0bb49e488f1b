"""`mazerace play`"""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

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
  mazerace play --challenge CODE
"""


@click.command(cls=GroupedHelp, epilog=EXAMPLES, context_settings={"allow_extra_args": True})
@click.option("--challenge", metavar="CODE", help="Race the ghost of a friend's run.")
@race_flags
@bot_flag
@look_flags
@click.pass_context
def play(command: click.Context, /, challenge: str | None, bot: list[Path], **flags: Any) -> None:
    """Play alone or against bots, straight into the maze."""
    from mazerace_client.commands.terminal import run_screens

    if challenge is not None:
        _race_challenge(command, " ".join([challenge, *command.args]), flags)  # A chat may have put spaces in it.
        return
    if command.args:
        raise click.UsageError(f"Got unexpected extra argument ({command.args[0]})", command)
    if flags["party"] and flags["bots"] is None and not bot:
        flags["bots"] = PARTY_BOTS
    rules, source = chosen_race(flags)
    if rules.teams and not (rules.bots or bot):
        raise BadInput("Teams need others to race with: add some with --bots 3.")
    remembered = None if source.daily else rules
    run_screens(flags, lambda context: context.go.play_alone(rules, source), remembered, bot_files=bot)


def _race_challenge(command: click.Context, text: str, flags: dict[str, Any]) -> None:
    from mazerace.bots.challenge import read_code
    from mazerace.work import finish
    from mazerace_client.commands.terminal import run_screens

    for flag in command.command.params:
        is_given = command.get_parameter_source(flag.name or "") is ParameterSource.COMMANDLINE
        if is_given and flag.name not in ("challenge", "name", "theme", "ascii"):
            raise BadInput(f"--challenge cannot go with {flag.opts[0]}, because the code has the rules: leave one out.")
    challenge = finish(read_code(text))  # A damaged code is refused before the screen changes.
    run_screens(flags, lambda context: context.go.play_alone(challenge.rules, challenge.source, challenge.run))
