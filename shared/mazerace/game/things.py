"""What lies in the maze: where it is put before a race, and how it stands during one."""

from typing import Annotated

from msgspec import Meta, Struct

from mazerace.game.fixtures import PORTAL, Fixtures
from mazerace.game.packed_maze import MAX_EXITS, Square
from mazerace.game.racer import Racer
from mazerace.game.rules import Count

FLAG, KEY, COIN, GEM, BOX, FOOTPRINT, SOUND = "flag", "key", "coin", "gem", "box", "footprint", "sound"
WORTH = {COIN: 1, GEM: 5}
FOOTPRINT_LASTS = 10_000

ThingKind = Annotated[str, Meta(max_length=20)]


class Placed(Struct, frozen=True, array_like=True):
    square: Square
    kind: ThingKind
    appears_at: Count = 0


class Layout(Struct, frozen=True, omit_defaults=True):
    """What a game adds to a maze. `luck` decides what each box holds, unless all hold `only_item`."""

    things: Annotated[tuple[Placed, ...], Meta(max_length=MAX_EXITS)] = ()
    second_start: Square | None = None
    luck: Count = 0
    only_item: ThingKind = ""
    fixtures: Fixtures = ()

    @property
    def portals(self) -> dict[int, int]:
        """Where each leads."""
        return {each.square: each.to for each in self.fixtures if each.kind == PORTAL and each.to is not None}

    def fixture_squares(self, kind: str) -> set[int]:
        return {fixture.square for fixture in self.fixtures if fixture.kind == kind}

    def squares_of(self, kind: str) -> tuple[int, ...]:
        return tuple(thing.square for thing in self.things if thing.kind == kind)


class ThingMap:
    """A thing that goes to the first comer is removed. One of which each racer has its own stays, and is `taken`."""

    def __init__(self, layout: Layout) -> None:
        self.kinds = {thing.square: thing.kind for thing in layout.things if not thing.appears_at}
        self.squares = {thing.square for thing in layout.things}  # Wherever anything ever is.

    def at(self, square: int, racer: Racer | None) -> str:
        """What is there for this racer, or for a watcher. Empty if nothing is."""
        return "" if racer and square in racer.taken else self.kinds.get(square, "")

    def put(self, square: int, kind: str) -> None:
        self.kinds[square] = kind
        self.squares.add(square)
