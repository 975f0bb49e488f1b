"""The flags of every command that shows the game."""

import click

from mazerace_client.commands.flags import Command, together
from mazerace_client.ui.drawing.theme import PALETTES


def look_flags(command: Command) -> Command:
    return together(
        click.option("--name", metavar="TEXT", help="What others see you as. It is remembered."),
        click.option("--theme", type=click.Choice(list(PALETTES)), help="The colours. They are remembered."),
        click.option("--ascii", is_flag=True, help="Draw with plain ASCII characters."),
    )(command)
