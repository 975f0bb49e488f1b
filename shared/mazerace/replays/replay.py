"""A race as it is kept: its maze and rules, one ordered log of what was done, and the results."""

import struct
import sys
from array import array
from collections.abc import Iterator, Sequence
from typing import Annotated, Self

from msgspec import Meta, Struct, field

from mazerace.game.course import Origin, Seed
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.race import Race
from mazerace.game.racer import Entrant, Outcome, Slot
from mazerace.game.rules import MAX_RACERS, Count, Rules
from mazerace.game.terms import Terms
from mazerace.game.things import Layout

Day = Annotated[str, Meta(max_length=10)]


def pack_times(times: Sequence[int]) -> bytes:
    packed = array("I", times)
    if sys.byteorder == "big":
        packed.byteswap()
    return packed.tobytes()


def unpack_times(times: bytes) -> Iterator[int]:
    return (time for (time,) in struct.iter_unpack("<I", times))


class Log(Struct, frozen=True):
    """For each action: its time as a little-endian 32-bit number, a byte for the racer, and a byte for the action."""

    times: bytes
    racers: bytes
    actions: bytes

    def __post_init__(self) -> None:
        if not len(self.times) == 4 * len(self.racers) == 4 * len(self.actions):
            raise ValueError("a log needs a time and a racer for each action")

    def entries(self) -> Iterator[tuple[int, int, int]]:
        return zip(unpack_times(self.times), self.racers, self.actions, strict=True)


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
        course, log = race.course, Log(pack_times(race.log.times), bytes(race.log.racers), bytes(race.log.actions))
        maze = course.packed, course.origin, course.public_seed, course.day
        return cls(
            race.rules, race.terms, *maze, race.entrants, log, race.time, race.outcomes(), course.layout, race.featured
        )
