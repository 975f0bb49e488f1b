"""`mazerace tour`"""

from typing import Any

import click

from mazerace.errors import BadInput
from mazerace.tour.chapters import all_levels
from mazerace_client.commands.look_flags import look_flags


@click.command()
@click.argument("level", type=int, required=False)
@look_flags
def tour(level: int | None, **flags: Any) -> None:
    """Learn the game level by level, for medals. With a LEVEL's number, go straight into it."""
    from mazerace_client.commands.terminal import run_screens

    if level is not None and not 1 <= level <= len(all_levels()):
        raise BadInput(f"The tour has levels 1 to {len(all_levels())}.")
    run_screens(flags, lambda context: context.go.tour(level))
