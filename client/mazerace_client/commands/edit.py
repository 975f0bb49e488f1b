"""`mazerace edit`"""

import os
from typing import Any

import click

from mazerace.errors import BadInput
from mazerace.maze import Position
from mazerace_client.commands.look_flags import look_flags
from mazerace_client.commands.maze_flags import read_maze, reading_flags
from mazerace_client.typed_paths import from_home


@click.command()
@click.argument("file", required=False)
@reading_flags
@look_flags
def edit(file: str | None, start: Position | None, exits: tuple[Position, ...], wall: str | None, **flags: Any) -> None:
    """Draw a maze: a new one, or from any FILE that `solve` reads."""
    from mazerace_client.commands.terminal import run_screens
    from mazerace_client.draft import Draft
    from mazerace_client.ui.app.context import AppContext

    if file == "-":
        raise BadInput("The editor needs the keyboard, so it cannot read standard input: name a file.")
    if file and os.path.lexists(from_home(file)):
        draft = Draft(read_maze(file, start, exits, wall), file)
    elif start or exits or wall:
        raise BadInput("--start, --exit and --wall say how to read a file: name one that exists.")
    else:
        draft = Draft(path=file or "")

    async def flow(context: AppContext) -> None:
        context.draft = draft
        await context.go.edit()

    run_screens(flags, flow)
