"""The numbers behind the rules. A replay stores them, so tuning them later does not change an old race."""

from typing import Annotated

from msgspec import Meta, Struct

from mazerace.game.pace import Pace
from mazerace.game.rules import Count, Rules

HINT_LENGTH = 12
HINT_HOLD_MOVES = 30
HINTS_EACH = 2
GRACE = 30_000
LATEST_MOVE = 2000


class Terms(Struct, frozen=True):
    """None means no limit. Times are in milliseconds."""

    allowed: Count | None  # Hints for each racer.
    length: Count | None  # How many steps a hint shows.
    hold: Annotated[int, Meta(ge=0, le=60_000)]  # How long a hint holds the racer still.
    grace: Count | None = None  # The least time that the rest have after the first finish.
    opens_at: Count = 0  # Nobody can finish before this.
    time_limit: Count | None = None
    latest: Annotated[int, Meta(ge=0, le=60_000)] = 0  # How late a move may arrive, and count from when it was made.


def hint_terms(rules: Rules, alone: bool) -> Terms:
    length = HINT_LENGTH if rules.hints == "steps" else None
    if rules.hints == "off":
        return Terms(0, 0, 0)
    if alone:
        return Terms(None, length, 0)
    return Terms(HINTS_EACH, length, HINT_HOLD_MOVES * Pace(rules.pace).interval)
