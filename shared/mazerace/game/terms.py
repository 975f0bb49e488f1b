"""The numbers behind the rules. A replay stores them, so tuning them later does not change an old race."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from mazerace.game.pace import Pace
from mazerace.game.rules import MAX_RACERS, Count, Rules

HINT_LENGTH = 12
HINT_HOLD_MOVES = 30
HINTS_EACH = 2
GRACE = 30_000
LATEST_MOVE = 2000
SMOKE_REACH = 6
LANTERN_REACH = 2

Reach = Annotated[int, Meta(ge=0, le=12)]  # In squares, each way.
Interval = Annotated[int, Meta(ge=2000, le=600_000)]


class Handicap(Struct, frozen=True, omit_defaults=True):
    """One racer's own terms. Each game uses the one that suits it."""

    wait: Annotated[int, Meta(ge=0, le=60_000)] = 0  # How long after the start it may first move.
    bonus: Annotated[int, Meta(ge=0, le=1000)] = 0  # By how many percent its coins count for more.
    sooner: Count = 0  # How long before `opens_at` it may finish.
    longer: Count = 0  # How much later `opens_at` has been made, to give it longer to hunt.


class Banking(Struct, frozen=True):
    """Coins count once they are brought to the flag. They grow back, and a racer who meets a poorer one spills some."""

    coin_grows_in: Interval
    gem_grows_in: Interval
    spilt_percent: Annotated[int, Meta(ge=0, le=100)]
    safe_for: Count  # After a spill.
    safe_reach: Reach  # Round the flag.


class Terms(Struct, frozen=True):
    """None means no limit. Times are in milliseconds."""

    allowed: Count | None  # Hints for each racer.
    length: Count | None  # How many steps a hint shows.
    hold: Annotated[int, Meta(ge=0, le=60_000)]  # How long a hint holds the racer still.
    grace: Count | None = None  # The least time that the rest have after the first finish.
    opens_at: Count = 0  # Nobody can finish before this.
    time_limit: Count | None = None
    latest: Annotated[int, Meta(ge=0, le=60_000)] = 0  # How late a move may arrive, and count from when it was made.
    handicaps: Annotated[tuple[Handicap, ...], Meta(max_length=MAX_RACERS)] = ()  # By racer, if any has one.
    banking: Banking | None = None
    smoke_reach: Reach = 0  # How much of a racer's map smoke wipes.
    lantern_reach: Reach = 0  # How far a finisher's lantern lights. With 0 there are no lanterns.
    reading: Count = 600  # How long a racer stands on a post to light it.
    gate_held: Count = 2500  # The least time that a plate keeps its gate open.
    shift_every: Interval = 3000

    def handicap(self, racer: int | None) -> Handicap:
        return self.handicaps[racer] if racer is not None and racer < len(self.handicaps) else Handicap()

    def own(self, racer: int | None) -> Terms:
        """As this racer is told them."""
        return replace(self, opens_at=max(self.opens_at - self.handicap(racer).sooner, 0))


def hint_terms(rules: Rules, alone: bool) -> Terms:
    length = HINT_LENGTH if rules.hints == "steps" else None
    if rules.hints == "off":
        return Terms(0, 0, 0)
    if alone:
        return Terms(None, length, 0)
    return Terms(HINTS_EACH, length, HINT_HOLD_MOVES * Pace(rules.pace).interval)
