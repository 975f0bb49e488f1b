"""A race as it is kept: its maze and rules, one ordered log of what was done, and the results."""

import struct
import sys
from array import array
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Annotated, Self

from msgspec import Meta, Struct, field

from mazerace.game.actions import ActionLog
from mazerace.game.course import Origin, Seed
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.race import Race
from mazerace.game.racer import Entrant, Outcome, Slot
from mazerace.game.rules import MAX_RACERS, Count, Rules
from mazerace.game.terms import Terms
from mazerace.game.things import Layout

Day = Annotated[str, Meta(max_length=10)]


def pack_times(times: Sequence[int], kind: str = "I") -> bytes:
    """`kind` is I for 32 bits each, or H for 16."""
    packed = array(kind, times)
    if sys.byteorder == "big":
        packed.byteswap()
    return packed.tobytes()


def unpack_times(times: bytes, kind: str = "I") -> Iterator[int]:
    return (time for (time,) in struct.iter_unpack(f"<{kind}", times))


class Log(Struct, frozen=True):
    """For each action: its time as a little-endian 32-bit number, a byte for the racer, and a byte for the action.

    `lateness` has 16 bits for each, which say how long before its time it counted from. It is empty if none was late.
    """

    times: bytes
    racers: bytes
    actions: bytes
    lateness: bytes = b""

    def __post_init__(self) -> None:
        count = len(self.actions)
        if len(self.times) != 4 * count or len(self.racers) != count or len(self.lateness) not in (0, 2 * count):
            raise ValueError("a log needs a time and a racer for each action")

    @classmethod
    def of(cls, log: ActionLog) -> Self:
        return cls(
            times=pack_times(log.times),
            racers=bytes(log.racers),
            actions=bytes(log.actions),
            lateness=pack_times(log.lateness, "H") if any(log.lateness) else b"",
        )

    def entries(self) -> Iterator[tuple[int, int, int, int]]:
        """The time, the racer, the action and its lateness."""
        lateness = unpack_times(self.lateness, "H") if self.lateness else repeat(0, len(self.actions))
        return zip(unpack_times(self.times), self.racers, self.actions, lateness, strict=True)


class Replay(Struct, frozen=True):
    """`time` is where the race's clock stood when this was made."""

    rules: Rules
    terms: Terms
    maze: PackedMaze
    origin: Origin
    seed: Seed | None
    day: Day
    entrants: Annotated[list[Entrant], Meta(min_length=1, max_length=MAX_RACERS)]
    log: Log
    time: Count
    outcomes: list[Outcome]
    layout: Layout = field(default_factory=Layout)
    featured: Slot = 0
    subject: Slot | None = None  # The racer for whose sake it was saved.

    @classmethod
    def of(cls, race: Race) -> Self:
        """The race as it stands."""
        course = race.course
        return cls(
            rules=race.rules,
            terms=race.terms,
            maze=course.packed,
            origin=course.origin,
            seed=course.public_seed,
            day=course.day,
            entrants=race.entrants,
            log=Log.of(race.log),
            time=race.time,
            outcomes=race.outcomes(),
            layout=course.layout,
            featured=race.featured,
        )
