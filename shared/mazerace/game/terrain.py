"""Where a step leads. The race asks this of the true maze, and a client's prediction of the part that it knows."""

from collections.abc import Iterable
from functools import lru_cache

from mazerace.maze import DIRECTIONS, Direction, Maze, Position, neighbour

UNSEEN, KNOWN_FLOOR, KNOWN_WALL, TRAIL = range(4)

_FROM_WALLS = bytes.maketrans(b"\0\1", bytes([KNOWN_FLOOR, KNOWN_WALL]))
_TO_WALLS = bytes.maketrans(bytes([KNOWN_FLOOR, KNOWN_WALL]), b"\0\1")


def all_known(walls: bytes) -> bytearray:
    """The squares of a maze of which nothing is unseen."""
    return bytearray(walls.translate(_FROM_WALLS))


def walls_of(squares: bytearray) -> bytes:
    """The reverse of `all_known`."""
    return bytes(squares.translate(_TO_WALLS))


@lru_cache(32)  # A cache by square would fill a large maze's worth of objects, and stall the garbage collector.
def _steps(rows: int, cols: int) -> tuple[bytes, dict[int, dict[Direction, int]]]:
    """The kind of each square, and for each kind what the directions that stay in the maze add to a square.

    There are nine kinds: the four corners, the four edges, and the rest.
    """
    top, middle, bottom = (bytes([first, *[first + 1] * (cols - 2), first + 2])[:cols] for first in (0, 3, 6))
    kinds, offsets = (top + middle * (rows - 2) + bottom)[: rows * cols], {}
    for kind in range(9):
        if (square := kinds.find(kind)) >= 0:
            targets = {direction: neighbour(square, direction, rows, cols) for direction in DIRECTIONS}
            offsets[kind] = {direction: target - square for direction, target in targets.items() if target is not None}
    return kinds, offsets


class Terrain:
    """`squares` holds one of the four states above for each square.

    `portals` says where each portal leads, and `shifters` has the squares whose walls come and go.
    """

    def __init__(self, rows: int, cols: int, squares: bytearray) -> None:
        self.rows = rows
        self.cols = cols
        self.squares = squares
        self.portals: dict[int, int] = {}
        self.shifters: set[int] = set()
        self._kinds, self._offsets = _steps(rows, cols)

    @staticmethod
    def of(maze: Maze) -> Terrain:
        """With nothing unseen."""
        return Terrain(maze.rows, maze.cols, all_known(maze.walls))

    def step(self, square: int, direction: int) -> tuple[int, int | None]:
        """Where a move from `square` ends, and the wall that it bumps into, if any. An unseen square may be open."""
        offset = self._offsets[self._kinds[square]].get(DIRECTIONS[direction])
        target = None if offset is None else square + offset
        if target is None or self.squares[target] == KNOWN_WALL:
            return square, target
        return self.portals.get(target, target), None

    def ways(self, square: int) -> list[tuple[Direction, int]]:
        """Each direction from `square` that is not known to be blocked, with the square that it leads to."""
        squares, steps = self.squares, self._offsets[self._kinds[square]].items()
        ways = [(direction, square + by) for direction, by in steps if squares[square + by] != KNOWN_WALL]
        if self.portals:
            return [(direction, self.portals.get(target, target)) for direction, target in ways]
        return ways

    def ways_in_time(self, square: int) -> list[tuple[Direction, int]]:
        """The same, for a racer who will wait for a shifting wall to move."""
        ways = self.ways(square)
        if self.shifters:
            for direction, by in self._offsets[self._kinds[square]].items():
                if square + by in self.shifters and self.squares[square + by] == KNOWN_WALL:
                    ways.append((direction, square + by))
        return ways

    def distances(self, sources: Iterable[int], furthest: int, through_fog: bool = True) -> dict[int, int]:
        """Steps from the nearest source to each square within `furthest`, nearest first."""
        found = dict.fromkeys(sources, 0)
        ring, squares = list(found), self.squares
        for distance in range(1, furthest + 1):
            onward = (square for near in ring for _, square in self.ways(near) if through_fog or squares[square])
            if not (ring := [square for square in dict.fromkeys(onward) if square not in found]):
                break
            found.update(dict.fromkeys(ring, distance))
        return found

    def follow(self, square: int, way: bytes) -> list[int]:
        """The squares that the directions in `way` lead through, until a wall that does not shift blocks one."""
        squares = []
        for direction in way:
            target = dict(self.ways_in_time(square)).get(DIRECTIONS[direction % len(DIRECTIONS)])
            if target is None:
                break
            squares.append(square := target)
        return squares

    def is_open(self, square: int) -> bool:
        return self.squares[square] in (KNOWN_FLOOR, TRAIL)

    def position(self, square: int) -> Position:
        return divmod(square, self.cols)
