"""The maze: a rectangle of open and wall squares, with one start and one or more exits.

People name a square by its position, (row, column). The game names it by its number, `row * cols + column`.
"""

from dataclasses import dataclass, field
from enum import IntEnum

from mazerace.errors import BadMaze

MAX_SIDE = 4001
MAX_RACE_SIDE = 501

OPEN, WALL = 0, 1

Position = tuple[int, int]


class Direction(IntEnum):
    UP = 0
    DOWN = 1
    RIGHT = 2
    LEFT = 3


DIRECTIONS = tuple(Direction)
OFFSETS: tuple[Position, ...] = ((-1, 0), (1, 0), (0, 1), (0, -1))


def neighbour(square: int, direction: int, rows: int, cols: int) -> int | None:
    """The square one step away, or None outside the maze."""
    row, col = divmod(square, cols)
    down, right = OFFSETS[direction]
    if 0 <= row + down < rows and 0 <= col + right < cols:
        return square + down * cols + right
    return None


def check_size(rows: int, cols: int) -> None:
    """Raise BadMaze unless a maze can have this size."""
    if not (1 <= rows <= MAX_SIDE and 1 <= cols <= MAX_SIDE):
        raise BadMaze(f"The maze is {rows}x{cols}, but each side must be 1 to {MAX_SIDE} squares.")


@dataclass(frozen=True)
class Maze:
    """`walls` holds a byte for each square, row after row: 1 for wall, 0 for open.

    Raises BadMaze if an end is outside the maze or on a wall.
    """

    rows: int
    cols: int
    walls: bytes = field(repr=False)
    start: Position
    exits: tuple[Position, ...]

    def __post_init__(self) -> None:
        check_size(self.rows, self.cols)
        if len(self.walls) != self.rows * self.cols:
            raise BadMaze(f"A {self.rows}x{self.cols} maze has {self.rows * self.cols} squares, not {len(self.walls)}.")
        if not self.exits:
            raise BadMaze("The maze has no exit.")
        self._check_end("start", self.start)
        for position in self.exits:
            self._check_end("exit", position)

    def _check_end(self, end: str, position: Position) -> None:
        row, col = position
        if not (0 <= row < self.rows and 0 <= col < self.cols):
            raise BadMaze(
                f"The {end} is outside the maze: {row},{col} is not between 0,0 and {self.rows - 1},{self.cols - 1}."
            )
        if self.walls[self.square(position)]:
            raise BadMaze(f"The {end} is a wall: choose an open square in place of {row},{col}.")

    def square(self, position: Position) -> int:
        return position[0] * self.cols + position[1]

    def position(self, square: int) -> Position:
        return divmod(square, self.cols)
