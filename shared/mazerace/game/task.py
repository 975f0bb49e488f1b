"""What a racer is to do just now, in terms that screens and bots understand without knowing the mode."""

from typing import Annotated

from msgspec import Meta, Struct

from mazerace.game.packed_maze import MAX_EXITS, Square
from mazerace.game.racer import Slot
from mazerace.game.rules import Count

MOST_DANGER = 3


class Task(Struct, frozen=True, omit_defaults=True):
    """`chase` and `avoid` are racers, by index. `danger` is how near one to avoid is.

    `carried` is the coins that a visit to one of the goals would make safe.
    """

    text: Annotated[str, Meta(max_length=40)] = ""
    goals: Annotated[tuple[Square, ...], Meta(max_length=MAX_EXITS)] = ()
    finishes: bool = False  # Stepping on one of the goals now ends the racer's race.
    chase: tuple[Slot, ...] = ()
    avoid: tuple[Slot, ...] = ()
    danger: Annotated[int, Meta(ge=0, le=MOST_DANGER)] = 0
    carried: Count = 0

    def ends_on(self, square: int) -> bool:
        return self.finishes and square in self.goals
