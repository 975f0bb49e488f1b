"""`mazerace join`"""

from typing import Any

import click

from mazerace.messages import MAIN_ROOM
from mazerace_client.address import to_url
from mazerace_client.commands.flags import F, together
from mazerace_client.commands.look_flags import look_flags
from mazerace_client.commands.race_flags import password_flag

EXAMPLES = """\b
Examples:
  mazerace join
  mazerace join 192.168.1.20 --name Mei
  mazerace join wss://maze.example.org --room K7PX
"""


def visit_flags(command: F) -> F:
    room = click.option("--room", default=MAIN_ROOM, metavar="CODE", help="A room other than the main one.")
    return together(click.argument("address", required=False), room, password_flag, look_flags)(command)


def visit(flags: dict[str, Any], watch: bool) -> None:
    from mazerace_client.commands.terminal import run_screens
    from mazerace_client.screens.find import FindScreen
    from mazerace_client.screens.visit import join_game

    address, details = flags["address"], (flags["room"], flags["password"], watch)
    if address is None:
        run_screens(flags, lambda game: FindScreen(game, *details).show())
    else:
        to_url(address)
        run_screens(flags, lambda game: join_game(game, address, *details))


@click.command(epilog=EXAMPLES)
@visit_flags
def join(**flags: Any) -> None:
    """Join a game. With no ADDRESS, list the games on your network."""
    visit(flags, watch=False)
