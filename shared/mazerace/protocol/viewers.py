"""Those to whom a race is shown, and what each has been shown so far."""

from collections.abc import Callable, Collection

from msgspec import Struct, field

from mazerace.game.fixtures import Fixture
from mazerace.game.known_map import KnownMap
from mazerace.game.racer import Racer
from mazerace.protocol import messages as m

Send = Callable[[m.Report], None]


def to_nobody(report: m.Report) -> None:
    """What a racer sees is still worked out while nobody is there to be told."""


class Viewer(Struct, eq=False):
    """`sight` is the squares that it sees now, and `follows` the racers that it sees wherever they are."""

    send: Send = to_nobody
    sees_all: bool = False
    sight: Collection[int] = ()
    follows: set[int] = field(default_factory=set)
    rivals: set[int] = field(default_factory=set)
    things: dict[int, str] = field(default_factory=dict)
    fixtures: dict[int, Fixture] = field(default_factory=dict)

    @property
    def as_racer(self) -> Racer | None:
        return None

    def sees(self, square: int) -> bool:
        return self.sees_all or square in self.sight


class RacerSight(Viewer, eq=False, kw_only=True):
    """A viewer who is in the race."""

    racer: Racer
    known: KnownMap
    trail: bytearray  # A bit for each square, as the results have it.
    teammates: list[RacerSight] = field(default_factory=list)
    last_move: int = 0
    task: m.Tasked | None = None
    finish: m.Finished | None = None
    hint: m.Hinted | None = None

    @property
    def as_racer(self) -> Racer:
        return self.racer

    def in_sight_since(self, before: Collection[int]) -> frozenset[int]:
        return frozenset(self.sight).difference(before)
