"""Finds the way out of a maze: from its start, or from every square at once."""

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat

from mazerace.compiled import SLICE
from mazerace.errors import BadInput
from mazerace.grid import ARROW_UP, MARGIN, Grid
from mazerace.maze import Maze, Position
from mazerace.solving.astar import AStar
from mazerace.solving.searches import BreadthFirst, DepthFirst, Search
from mazerace.work import Work, finish

METHODS: dict[str, Callable[[Grid, int, Iterable[int]], Search]] = {
    "bfs": BreadthFirst,
    "dfs": DepthFirst,
    "astar": AStar,
}

_ARROW_TO_DIRECTION = bytes((arrow - ARROW_UP) % 256 for arrow in range(256))


class DistanceField:
    """How far each square is from the nearest exit, and which way that lies. A square is `row * cols + col`."""

    def __init__(self, arrows: Grid, distances: memoryview) -> None:
        self._arrows = arrows
        self._distances = distances

    def at(self, square: int) -> int:
        """Steps to the nearest exit, or -1 for a square that is a wall, cut off or outside the maze."""
        if not 0 <= square < self._arrows.area:
            return -1
        place = self._place(square)
        return self._distances[place] if self._arrows.squares[place] >= ARROW_UP else -1

    def way(self, square: int, limit: int | None = None) -> bytes:
        """The Direction of each step of a shortest way out, or of the first `limit`. Empty if there is no way."""
        length = self.at(square) if limit is None else min(self.at(square), limit)
        squares, steps, place = self._arrows.squares, list(self._arrows.steps), self._place(square)
        arrows = bytearray(max(length, 0))
        for at in range(length):
            arrows[at] = arrow = squares[place]
            place += steps[arrow]
        return bytes(arrows.translate(_ARROW_TO_DIRECTION))

    def _place(self, square: int) -> int:
        return square + square // self._arrows.cols * MARGIN


def solve(maze: Maze, method: str = "bfs") -> list[Position]:
    """The route from the start to an exit, with both ends, or [] if there is no way out.

    "bfs" gives a shortest route, and so does "astar", which is quicker on open ground. "dfs" gives that of a recursive
    search that tries up, down, right, left. Any other method raises BadInput.
    """
    return finish(solve_in_slices(maze, method))


def solve_in_slices(maze: Maze, method: str = "bfs") -> Work[list[Position]]:
    """`solve`, in slices."""
    grid, search = _set_out(maze, method)
    yield from _run(search, grid)
    route: list[Position] = []
    for stretch in search.way_back():
        route += map(divmod, stretch, repeat(grid.width))
        yield 1.0
    route.reverse()
    return route


def watch_search(maze: Maze, method: str = "bfs") -> Iterator[tuple[Position, bool]]:
    """Each step of `solve`: (position, True) as it enters a square, and (position, False) as it backs out of one."""
    grid, search = _set_out(maze, method)
    while not search.over:
        search.advance(1)
        place, entered = search.last_step()
        yield divmod(place, grid.width), entered


def measure_distances(maze: Maze) -> Work[DistanceField]:
    """Measure every square's distance, by one search from all the exits."""
    grid = Grid.of(maze)
    search = BreadthFirst(grid, grid.place(maze.exits[0]))
    for first in range(1, len(maze.exits), SLICE):
        for position in maze.exits[first : first + SLICE]:
            search.add_source(grid.place(position))
        yield 0.0
    distances = search.keep_distances()
    yield from _run(search, grid)
    return DistanceField(grid, distances)


def _set_out(maze: Maze, method: str) -> tuple[Grid, Search]:
    if method not in METHODS:
        raise BadInput(f"{method!r} is not a method: choose one of {', '.join(METHODS)}.")
    grid = Grid.of(maze)
    return grid, METHODS[method](grid, grid.place(maze.start), map(grid.place, maze.exits))


def _run(search: Search, grid: Grid) -> Work[None]:
    steps = 0
    while not search.over:
        # Nobody knows how long a search will be. About half of a maze is open, so this is a fair guess.
        yield min(1.0, 2 * steps / grid.area)
        search.advance(SLICE)
        steps += SLICE
