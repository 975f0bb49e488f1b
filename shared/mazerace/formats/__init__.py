"""Maze files: the table of forms, and reading and saving by it.

A reader takes a Source. It returns None if the file is not in its form, a ParsedGrid if it is, and raises BadMaze if
the file is in its form but cannot be trusted.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mazerace.errors import BadInput
from mazerace.files import write_whole
from mazerace.formats.ends import find_ends
from mazerace.formats.inversion import check_inversion
from mazerace.formats.parsed_grid import ParsedGrid, Picture, having
from mazerace.formats.picture import png, reader
from mazerace.formats.picture.kinds import BY_ENDING
from mazerace.formats.source import Source, fetch
from mazerace.formats.text import (
    cell_lists,
    characters,
    hex_walls,
    lists,
    matrix,
    movingai,
    numbers,
    other_forms,
    plain,
    posts,
)
from mazerace.maze import WALL, Maze, Position

# The first to claim a file reads it, so forms that announce themselves come before those that must be recognised.
READERS: tuple[Callable[[Source], ParsedGrid | None], ...] = (
    reader.read,
    other_forms.refuse,
    movingai.read,
    plain.read,
    cell_lists.read,
    hex_walls.read,
    lists.read,
    posts.read,
    numbers.read,
    matrix.read,
    characters.read,
)

Writer = Callable[[Maze, Sequence[Position]], bytes]
WRITERS: dict[str, Writer] = {".txt": plain.write, ".png": png.write}
_NOT_WRITTEN = (".bmp", ".csv", ".gif", ".html", ".jpeg", ".jpg", ".json", ".pdf", ".svg", ".tiff", ".webp", ".xlsx")


class _Unpacked(NamedTuple):
    maze: Maze
    assumed: tuple[str, ...]  # A sentence for each thing that the file left unsaid.


class Reading(_Unpacked):
    """It unpacks as `maze, assumed`. `picture` is the person's own, if that is what the file was."""

    picture: Picture | None = None


def read(
    file: str | PathLike[str] | BinaryIO,
    *,
    start: Position | None = None,
    exits: Iterable[Position] = (),
    wall: str | None = None,
) -> Reading:
    """Read a maze in any known form. `start`, `exits` and `wall` overrule the file. Raises BadMaze."""
    source = Source(fetch(file), wall)
    for read_form in READERS:
        if grid := read_form(source):
            exits = tuple(exits)
            if grid.may_be_inverted:
                check_inversion(grid, start, exits)
            start, exits = find_ends(grid, start, exits)
            maze = Maze(grid.rows, grid.cols, having(grid.squares, WALL), start, exits)
            reading = Reading(maze, tuple(grid.assumed))
            reading.picture = grid.picture
            return reading
    raise characters.unknown_form(source)


def load(
    path: str | PathLike[str] | BinaryIO,
    *,
    start: Position | None = None,
    exits: Iterable[Position] = (),
    wall: str | None = None,
) -> Maze:
    """The maze in a file of any known form. `read` also tells what was assumed. Raises BadMaze."""
    return read(path, start=start, exits=exits, wall=wall).maze


def find_writer(path: str | PathLike[str], picture: Picture | None = None) -> Writer | None:
    """The writer that the name's ending asks for, or None if it promises a form that is not written.

    With a `picture`, the ending of any picture file asks for the route to be drawn on that one.
    """
    ending = Path(path).suffix.lower()
    if picture and ending in BY_ENDING:
        from mazerace.formats.picture.route_writer import draw_route

        return partial(draw_route, picture, BY_ENDING[ending])
    return None if ending in _NOT_WRITTEN else WRITERS.get(ending, plain.write)


def writer_for(path: str | PathLike[str], picture: Picture | None = None) -> Writer:
    """As `find_writer`, but raises BadInput if there is none."""
    if writer := find_writer(path, picture):
        return writer
    raise BadInput(f"Cannot write {Path(path).suffix.lower()} files: end the name in {' or '.join(WRITERS)}.")


def save(
    maze: Maze, path: str | PathLike[str], route: Sequence[Position] = (), *, picture: Picture | None = None
) -> None:
    """Write `maze` with `route`, on its `picture` if given. Raises BadInput, and then an existing file is as it was."""
    write_whole(Path(path), writer_for(path, picture)(maze, route))
