"""What `solve` prints: for a person, or as JSON."""

import textwrap
from collections.abc import Iterator, Sequence

from mazerace.formats.text.plain import caption
from mazerace.maze import Maze, Position
from mazerace_client.console.picture import Picture

_WIDEST_TEXT = 100


def as_json(maze: Maze, method: str, route: Sequence[Position]) -> str:
    import msgspec.json

    answer = {
        "rows": maze.rows,
        "cols": maze.cols,
        "start": maze.start,
        "exits": maze.exits,
        "method": method,
        "solvable": bool(route),
        "steps": len(route) - 1 if route else None,
        "path": route,
    }
    return msgspec.json.format(msgspec.json.encode(answer), indent=0).decode()


def in_full(picture: Picture, method: str, route: Sequence[Position], width: int) -> Iterator[str]:
    """The maze as given, the maze with its route, and the route's coordinates."""
    yield from (caption(picture.maze), "", *picture.lines())
    if route:
        yield from ("", _verdict(method, route), "", *picture.lines(route), "", "From start to exit, as (row,column):")
        yield from textwrap.wrap(" ".join(f"({row},{col})" for row, col in route), min(width, _WIDEST_TEXT))


def in_brief(maze: Maze, method: str, route: Sequence[Position], saved: bool) -> Iterator[str]:
    yield caption(maze)
    if route:
        yield _verdict(method, route)
    if not saved:
        yield "It is too large to show here: --output FILE.png draws it, and --json lists the route."


def _verdict(method: str, route: Sequence[Position]) -> str:
    steps, (row, col) = len(route) - 1, route[-1]
    way = "The way that backtracking finds" if method == "dfs" else "A shortest way"
    return f"{way} to the exit at {row},{col} takes {steps} step{'' if steps == 1 else 's'}."
