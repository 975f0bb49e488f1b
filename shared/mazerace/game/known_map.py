"""The known map: what one racer has learnt of the maze."""

from collections.abc import Iterable

from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, TRAIL, Terrain


class KnownMap(Terrain):
    """It begins with every square unseen."""

    def __init__(self, rows: int, cols: int, exits: tuple[int, ...]) -> None:
        super().__init__(rows, cols, bytearray(rows * cols))
        self.exits = exits
        self.things: dict[int, str] = {}  # As they were when last seen.

    def learn(self, floors: Iterable[int], walls: Iterable[int] = ()) -> None:
        squares = self.squares
        for square in floors:
            if squares[square] != TRAIL:
                squares[square] = KNOWN_FLOOR
        for square in walls:
            squares[square] = KNOWN_WALL
