"""What can happen in a race. Events hold the whole truth, and `Visibility` decides who hears which part."""

from msgspec import Struct

from mazerace.game.racer import Racer


class Event(Struct, gc=False):
    pass


class Stepped(Event):
    """`at` is when the move counts from, which is later than it was made if it came early."""

    racer: Racer
    origin: int
    at: int


class Bumped(Event):
    """`wall` is None at the edge of the maze."""

    racer: Racer
    wall: int | None
    at: int


class TookHint(Event):
    racer: Racer


class Finished(Event):
    """The racer's place is now certain."""

    racer: Racer


class Retired(Event):
    """The racer is out, without finishing."""

    racer: Racer
