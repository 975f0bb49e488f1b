"""The known map: what one racer has learnt of the maze."""

from collections.abc import Iterable
from math import hypot

from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, Terrain


class KnownMap(Terrain):
    """It begins with every square unseen."""

    def __init__(self, rows: int, cols: int, exits: tuple[int, ...]) -> None:
        super().__init__(rows, cols, bytearray(rows * cols))
        self.exits = exits

    def learn(self, floors: Iterable[int], walls: Iterable[int] = ()) -> None:
        squares = self.squares
        for square in floors:
            squares[square] = squares[square] or KNOWN_FLOOR
        for square in walls:
            squares[square] = KNOWN_WALL

    def nearest_exit(self, square: int) -> int:
        return min(self.exits, key=lambda exit: self.straight_line(square, exit))

    def straight_line(self, square: int, other: int) -> float:
        return hypot(square // self.cols - other // self.cols, square % self.cols - other % self.cols)
