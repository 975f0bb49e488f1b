"""Maze files: the table of forms, and reading and saving by it.

A reader takes a Source. It returns None if the file is not in its form, a ParsedGrid if it is, and raises BadMaze if
the file is in its form but cannot be trusted.
"""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mazerace.errors import BadInput
from mazerace.files import write_whole
from mazerace.formats.ends import find_ends
from mazerace.formats.parsed_grid import ParsedGrid, having
from mazerace.formats.picture import png
from mazerace.formats.source import Source, fetch
from mazerace.formats.text import characters, lists, matrix, movingai, numbers, plain, posts
from mazerace.maze import WALL, Maze, Position

# The first to claim a file reads it, so forms that announce themselves come before those that must be recognised.
READERS: tuple[Callable[[Source], ParsedGrid | None], ...] = (
    png.read,
    movingai.read,
    plain.read,
    lists.read,
    posts.read,
    numbers.read,
    matrix.read,
    characters.read,
)

Writer = Callable[[Maze, Sequence[Position]], bytes]
WRITERS: dict[str, Writer] = {".txt": plain.write, ".png": png.write}
_NOT_WRITTEN = (".bmp", ".csv", ".gif", ".html", ".jpeg", ".jpg", ".json", ".pdf", ".svg", ".tiff", ".webp", ".xlsx")


class Reading(NamedTuple):
    maze: Maze
    assumed: tuple[str, ...]  # A sentence for each thing that the file left unsaid.


def read(
    file: str | PathLike[str] | BinaryIO,
    *,
    start: Position | None = None,
    exits: Iterable[Position] = (),
    wall: str | None = None,
) -> Reading:
    """Read a maze in any known form. `start`, `exits` and `wall` overrule the file. Raises BadMaze."""
    source = Source(fetch(file), wall)
    for reader in READERS:
        if grid := reader(source):
            start, exits = find_ends(grid, start, tuple(exits))
            maze = Maze(grid.rows, grid.cols, having(grid.squares, WALL), start, exits)
            return Reading(maze, tuple(grid.assumed))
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


def writer_for(path: str | PathLike[str]) -> Writer:
    """The writer that the name's ending asks for. Raises BadInput if it promises a form that is not written."""
    ending = Path(path).suffix.lower()
    if ending in _NOT_WRITTEN:
        raise BadInput(f"Cannot write {ending} files: end the name in {' or '.join(WRITERS)}.")
    return WRITERS.get(ending, plain.write)


def save(maze: Maze, path: str | PathLike[str], route: Sequence[Position] = ()) -> None:
    """Write `maze`, with `route` drawn on it. Raises BadInput, and then an existing file is as it was."""
    write_whole(Path(path), writer_for(path)(maze, route))
