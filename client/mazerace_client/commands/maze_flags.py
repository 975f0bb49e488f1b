"""The flags that say how to read a maze file, and the reading itself."""

import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from mazerace.errors import BadInput, BadMaze
from mazerace.maze import Maze, Position
from mazerace.text import printable
from mazerace_client.commands.flags import Command, together
from mazerace_client.typed_paths import from_home

if TYPE_CHECKING:
    from mazerace.formats import Reading


def parse_position(text: str) -> Position:
    """Read `ROW,COLUMN`. Raises BadInput."""
    match = re.fullmatch(r"\(?(-?\d{1,9}) *[, ] *(-?\d{1,9})\)?", " ".join(text.split()))
    if not match:
        raise BadInput(f"{text!r} is not a square: write its row and column, such as 0,0.")
    return int(match[1]), int(match[2])


def reading_flags(command: Command) -> Command:
    """Add --start, --exit and --wall, which reach the command as `start`, `exits` and `wall`."""
    return together(
        click.option("--start", type=parse_position, metavar="R,C", help="The start's row and column, from 0."),
        click.option(
            "--exit", "exits", type=parse_position, metavar="R,C", multiple=True, help="An exit. Repeat it for several."
        ),
        click.option("--wall", metavar="CHARS", help="The characters that are wall. All others are open."),
    )(command)


def read_maze(file: str, start: Position | None, exits: Sequence[Position], wall: str | None) -> Maze:
    """The maze that `read_file` finds."""
    return read_file(file, start, exits, wall).maze


def read_file(file: str, start: Position | None, exits: Sequence[Position], wall: str | None) -> Reading:
    """Read `file`, or standard input for "-", and say on standard error what was assumed. Raises BadMaze."""
    from mazerace import formats

    if file == "-" and sys.stdin is None:
        raise BadMaze("Standard input is closed: name a maze file.")
    reading = formats.read(sys.stdin.buffer if file == "-" else from_home(file), start=start, exits=exits, wall=wall)
    for sentence in reading.assumed:
        click.echo(printable(sentence), err=True)
    return reading
