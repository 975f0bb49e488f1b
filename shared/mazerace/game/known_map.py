"""The known map: what one racer has learnt of the maze, a byte for each square."""

from collections.abc import Iterator
from math import hypot

from mazerace.maze import DIRECTIONS, Direction, Position, neighbour

UNSEEN, KNOWN_FLOOR, KNOWN_WALL, TRAIL = range(4)

_FROM_WALLS = bytes.maketrans(b"\0\1", bytes([KNOWN_FLOOR, KNOWN_WALL]))


def all_known(walls: bytes) -> bytearray:
    return bytearray(walls.translate(_FROM_WALLS))


class KnownMap:
    def __init__(self, rows: int, cols: int, exits: tuple[int, ...], squares: bytearray) -> None:
        self.rows = rows
        self.cols = cols
        self.exits = exits
        self.squares = squares

    def position(self, square: int) -> Position:
        return divmod(square, self.cols)

    def is_open(self, square: int) -> bool:
        return self.squares[square] in (KNOWN_FLOOR, TRAIL)

    def neighbour(self, square: int, direction: int) -> int | None:
        return neighbour(square, direction, self.rows, self.cols)

    def ways(self, square: int) -> Iterator[tuple[Direction, int]]:
        """Each direction from `square` that is not known to be blocked, with the square that it leads to."""
        for direction in DIRECTIONS:
            target = neighbour(square, direction, self.rows, self.cols)
            if target is not None and self.squares[target] != KNOWN_WALL:
                yield direction, target

    def follow(self, square: int, way: bytes) -> list[int]:
        """The squares that the directions in `way` lead through, as far as they stay inside the maze."""
        squares = []
        for direction in way:
            target = self.neighbour(square, direction % len(DIRECTIONS))
            if target is None:
                break
            squares.append(square := target)
        return squares

    def learn(self, floors: list[int], walls: list[int]) -> None:
        for square in floors:
            self.squares[square] = self.squares[square] or KNOWN_FLOOR
        for square in walls:
            self.squares[square] = KNOWN_WALL

    def nearest_exit(self, square: int) -> int:
        return min(self.exits, key=lambda exit: self.crow_flies(square, exit))

    def crow_flies(self, square: int, other: int) -> float:
        return hypot(square // self.cols - other // self.cols, square % self.cols - other % self.cols)
