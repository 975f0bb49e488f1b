"""`mazerace host`"""

from pathlib import Path
from typing import Any

import click

from mazerace_client.commands.grouped_help import GroupedHelp
from mazerace_client.commands.look_flags import look_flags
from mazerace_client.commands.race_flags import bot_flag, chosen_race, listening, race_flags, server_flags

EXAMPLES = """\b
Examples:
  mazerace host --party
  mazerace host --party --watch
  mazerace host --watch --bot ann.py --bot bob.py --rounds 3
  mazerace host --maze mine.txt --password sesame
  mazerace host --mode hunt --rounds 5 --ssh-port 2222
"""


@click.command(cls=GroupedHelp, epilog=EXAMPLES)
@race_flags
@bot_flag
@click.option("--watch", is_flag=True, help="Host without racing, on a screen made for a projector.")
@server_flags
@look_flags
def host(watch: bool, bot: list[Path], **flags: Any) -> None:
    """Start a server for your network, and take a seat in it."""
    from mazerace_client.commands.terminal import run_screens

    rules, source = chosen_race(flags)
    remembered = None if source.daily else rules
    run_screens(
        flags,
        lambda context: context.go.host(rules, source, watch),
        rules=remembered,
        listening=listening(flags),
        bot_files=bot,
    )
