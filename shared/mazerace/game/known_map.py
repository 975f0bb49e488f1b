"""The known map: what one racer has learnt of the maze."""

from collections.abc import Iterable

from mazerace.game.fixtures import PORTAL, SHIFTER, Fixture
from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, TRAIL, UNSEEN, Terrain


class KnownMap(Terrain):
    """It begins with every square unseen."""

    def __init__(self, rows: int, cols: int, exits: tuple[int, ...]) -> None:
        super().__init__(rows, cols, bytearray(rows * cols))
        self.exits = exits
        self.things: dict[int, str] = {}  # As they were when last seen.
        self.fixtures: dict[int, Fixture] = {}

    def learn(self, floors: Iterable[int], walls: Iterable[int] = ()) -> None:
        squares = self.squares
        for square in floors:
            if squares[square] != TRAIL:
                squares[square] = KNOWN_FLOOR
        for square in walls:
            squares[square] = KNOWN_WALL

    def learn_way(self, squares: Iterable[int]) -> None:
        """A hint may lead through a shifting wall, which is no reason to take that for floor."""
        self.learn([square for square in squares if self.squares[square] == UNSEEN])

    def learn_fixture(self, fixture: Fixture) -> None:
        self.fixtures[fixture.square] = fixture
        if fixture.kind == PORTAL and fixture.to is not None:
            self.portals[fixture.square] = fixture.to
        elif fixture.kind == SHIFTER:
            self.shifters.add(fixture.square)

    def forget(self, squares: Iterable[int]) -> None:
        for square in squares:
            self.squares[square] = UNSEEN
