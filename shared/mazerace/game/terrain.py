"""Where a step leads. The race asks this of the true maze, and a client's prediction of the part that it knows."""

from functools import lru_cache

from mazerace.maze import DIRECTIONS, Direction, Position, neighbour

UNSEEN, KNOWN_FLOOR, KNOWN_WALL, TRAIL = range(4)

_FROM_WALLS = bytes.maketrans(b"\0\1", bytes([KNOWN_FLOOR, KNOWN_WALL]))


def all_known(walls: bytes) -> bytearray:
    """The squares of a maze of which nothing is unseen."""
    return bytearray(walls.translate(_FROM_WALLS))


@lru_cache(2**14)  # These do not depend on the walls, so all mazes of one size share them.
def _neighbours(square: int, rows: int, cols: int) -> tuple[int | None, ...]:
    return tuple(neighbour(square, direction, rows, cols) for direction in DIRECTIONS)


@lru_cache(2**14)
def _ways(square: int, rows: int, cols: int) -> tuple[tuple[Direction, int], ...]:
    pairs = zip(DIRECTIONS, _neighbours(square, rows, cols), strict=True)
    return tuple((direction, target) for direction, target in pairs if target is not None)


class Terrain:
    """`squares` holds one of the four states above for each square."""

    def __init__(self, rows: int, cols: int, squares: bytearray) -> None:
        self.rows = rows
        self.cols = cols
        self.squares = squares

    def step(self, square: int, direction: int) -> tuple[int, int | None]:
        """Where a move from `square` ends, and the wall that it bumps into, if any. An unseen square may be open."""
        target = _neighbours(square, self.rows, self.cols)[direction]
        if target is None or self.squares[target] == KNOWN_WALL:
            return square, target
        return target, None

    def ways(self, square: int) -> list[tuple[Direction, int]]:
        """Each direction from `square` that is not known to be blocked, with the square that it leads to."""
        squares = self.squares
        return [way for way in _ways(square, self.rows, self.cols) if squares[way[1]] != KNOWN_WALL]

    def follow(self, square: int, way: bytes) -> list[int]:
        """The squares that the directions in `way` lead through, until one is blocked."""
        squares = []
        for direction in way:
            if (target := self.step(square, direction % len(DIRECTIONS))[0]) == square:
                break
            squares.append(square := target)
        return squares

    def is_open(self, square: int) -> bool:
        return self.squares[square] in (KNOWN_FLOOR, TRAIL)

    def position(self, square: int) -> Position:
        return divmod(square, self.cols)
