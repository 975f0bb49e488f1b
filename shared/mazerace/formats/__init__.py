"""Maze files."""

from collections.abc import Iterable
from os import PathLike
from typing import BinaryIO, NamedTuple

from mazerace.errors import BadMaze
from mazerace.maze import Maze, Position


class Reading(NamedTuple):
    maze: Maze
    assumed: tuple[str, ...]


def read(
    source: str | PathLike[str] | BinaryIO,
    *,
    start: Position | None = None,
    exits: Iterable[Position] = (),
    wall: str | None = None,
) -> Reading:
    raise BadMaze("No form of maze file is known yet.")
