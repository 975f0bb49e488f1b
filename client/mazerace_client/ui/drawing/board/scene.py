"""What is where. A painter is given nothing else, so it cannot show more than the fog allows."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from mazerace.game.terrain import KNOWN_WALL
from mazerace_client.ui.drawing.theme import COLOURS

type Part = Literal["person", "bot", "ghost", "minotaur", "hunter", "lantern"]

# These lie on squares as the game's own things do, but only screens know of them.
START, SHUT_FLAG, HINT, BUMP = "start", "shut flag", "hint", "bump"
CURSOR, CURSOR_ON_WALL = "cursor", "cursor on wall"
# And these are states of fixtures. A shifting wall that is out of the way has SHIFTED.
LIT_POST, OPEN_GATE, SHIFTED, OPENING, SHUTTING = "lit post", "open gate", "shifted", "opening", "shutting"
ARROWS = "arrow up", "arrow down", "arrow right", "arrow left"  # By Direction.

MOST_TAGS = 8  # With more racers than this, names would cover the maze.
WAY = COLOURS + 1  # In a track: a shortest way. A racer's track holds the number of its colour, plus one.


class Figure(NamedTuple):
    racer: int
    square: int
    slot: int
    colour: int
    part: Part = "person"
    is_you: bool = False
    tag: str = ""  # A name to show beside it.

    @property
    def identity(self) -> tuple[int, bool]:
        """It tells the animator who is who from one scene to the next. A racer and their lantern are two figures."""
        return self.racer, self.part == "lantern"


class Mark(NamedTuple):
    """A fixture. Those that belong together, such as a plate and its gate, have the same `pair`."""

    kind: str
    pair: int = 0


class Link(NamedTuple):
    square: int
    to: int
    pair: int


def pair_colour(pair: int) -> int:
    """One of the racers' colours, from the half that a small room does not use."""
    return COLOURS // 2 + pair % (COLOURS // 2)


class Scene(NamedTuple):
    """`tiles` has a byte for each square, its state in the terrain. So does each of `tracks`, with 0 off the track."""

    rows: int
    cols: int
    tiles: bytes | bytearray
    focus: int = 0  # The square that the camera follows.
    things: Mapping[int, str] = {}
    fixtures: Mapping[int, Mark] = {}
    links: Sequence[Link] = ()
    footprints: Mapping[int, int] = {}  # The colour of whoever left them.
    figures: Sequence[Figure] = ()
    finished: Collection[int] = ()  # Racers.
    tracks: Sequence[bytes | bytearray] = ()
    lit: Collection[int] | None = None  # None if everything is.
    reach: float = 0  # How many squares the light round you shines. With 0 there is none.
    memory: bool = True  # Without it only what is lit shows, and no trail.
    bumped: int | None = None  # The wall that you have just walked into.
    is_in_danger: bool = False
    scenery: str = "castle"
    has_tags_beside: bool = False  # In lanes, a name above a figure would seem to belong to the lane above.
    is_lattice: bool = False  # Every other row and column is walls, which can then be drawn thin.

    @property
    def you(self) -> Figure | None:
        return next((figure for figure in self.figures if figure.is_you), None)


def is_lattice(tiles: bytes | bytearray, cols: int) -> bool:
    """For a maze that is known whole."""
    return all(KNOWN_WALL not in tiles[first : first + cols : 2] for first in range(0, len(tiles), 2 * cols))
