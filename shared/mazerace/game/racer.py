"""One racer: who it is, how it stands during a race, and how it did."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from mazerace.game.pace import Pace
from mazerace.game.rules import MAX_RACERS, MAX_TEAMS, Count
from mazerace.text import MAX_NAME

Kind = Literal["person", "bot", "ghost"]
Name = Annotated[str, Meta(max_length=2 * MAX_NAME)]  # Room for a number or "ghost" after a full name.
Slot = Annotated[int, Meta(ge=0, lt=MAX_RACERS)]
Team = Annotated[int, Meta(ge=0, lt=MAX_TEAMS)]


class Entrant(Struct, frozen=True):
    """The slot gives a racer its colour and glyph."""

    name: Name
    kind: Kind
    slot: Slot
    team: Team | None = None


class Racer(Struct, eq=False):
    """`time` is when it finished. `actions` counts all that it did, bumps and hints included."""

    index: int
    square: int
    pace: Pace
    sight: str  # A name in `fog.SIGHTS`: the race's fog, unless an item has changed it.
    team: int | None = None
    running: bool = True
    time: int | None = None
    steps: int = 0
    hints: int = 0
    actions: int = 0
    item: str = ""
    uses: int = 0
    sight_until: int = 0
    lantern: int | None = None  # Where it is, once it has flown.
    taken: set[int] = field(default_factory=set)  # The squares of things of which each racer has its own.

    def is_with(self, other: Racer) -> bool:
        return other is self or (self.team is not None and other.team == self.team)


class Outcome(Struct, frozen=True):
    """`time` is in milliseconds, and None for a racer who did not finish. `left` is the true distance to go."""

    place: Count
    time: Count | None
    steps: Count
    hints: Count
    left: Count
    score: Count | None = None  # In a mode that is not won on time.
