"""Load, generate, solve and save mazes."""

from collections.abc import Iterable
from os import PathLike

from mazerace.maze import Maze, Position


def load(
    path: str | PathLike[str], *, start: Position | None = None, exits: Iterable[Position] = (), wall: str | None = None
) -> Maze:
    """Read a maze file in any known form. Raises BadMaze."""
    from mazerace import formats

    return formats.read(path, start=start, exits=exits, wall=wall).maze
