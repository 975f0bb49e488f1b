"""Load, generate, solve and save mazes.

    maze = mazerace.load("maze.txt")
    route = mazerace.solve(maze)
    mazerace.save(maze, "solved.png", route)

The game imports this package as it starts, so each function's module is imported only when it is first asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from mazerace.errors import BadInput, BadMaze, MazeraceError
from mazerace.maze import Maze, Position

__all__ = ["BadInput", "BadMaze", "Maze", "MazeraceError", "Position", "generate", "load", "save", "solve"]

_MODULES = {"load": "formats", "save": "formats", "generate": "generation.generators", "solve": "solving.solvers"}

if TYPE_CHECKING:
    from mazerace.formats import load, save
    from mazerace.generation.generators import generate
    from mazerace.solving.solvers import solve
else:

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
