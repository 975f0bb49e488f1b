"""`mazerace join`"""

from pathlib import Path
from typing import Any

import click

from mazerace.protocol.messages import MAIN_ROOM
from mazerace_client.commands.flags import Command, together
from mazerace_client.commands.look_flags import look_flags
from mazerace_client.commands.race_flags import password_flag
from mazerace_client.net.address import to_url

EXAMPLES = """\b
Examples:
  mazerace join
  mazerace join 192.168.1.20 --name Mei
  mazerace join wss://maze.example.org --room K7PX
  mazerace join 192.168.1.20 --bot mine.py
"""


def join_flags(command: Command) -> Command:
    room = click.option("--room", default=MAIN_ROOM, metavar="CODE", help="A room other than the main one.")
    return together(click.argument("address", required=False), room, password_flag, look_flags)(command)


def join_or_watch(flags: dict[str, Any], watch: bool) -> None:
    from mazerace_client.commands.terminal import run_screens

    address, details = flags["address"], (flags["room"], flags["password"], watch)
    if address is None:
        run_screens(flags, lambda context: context.go.find_game(*details))
    else:
        to_url(address)
        run_screens(flags, lambda context: context.go.join(address, *details))


@click.command(epilog=EXAMPLES)
@join_flags
@click.option("--bot", metavar="FILE", type=Path, help="Let a bot file race in your place. It is code that you run.")
def join(bot: Path | None, **flags: Any) -> None:
    """Join a game. With no ADDRESS, list the games on your network."""
    if bot:
        from mazerace_client.commands.join_as_bot import join_as_bot

        join_as_bot(bot, flags)
    else:
        join_or_watch(flags, watch=False)
