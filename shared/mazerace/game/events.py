"""What can happen in a race. Events hold the whole truth, and `Visibility` decides who hears which part."""

from typing import Literal

from msgspec import Struct

from mazerace.game.racer import Racer

Mood = Literal["plain", "good", "bad"]  # For the racer whom the news is about, or for all if it is about nobody.


class Event(Struct, gc=False):
    pass


class Stepped(Event):
    """`at` is when the move counts from, which is after now if it came early, and before now if it came late."""

    racer: Racer
    origin: int
    square: int
    at: int


class Bumped(Event):
    """`wall` is None at the edge of the maze."""

    racer: Racer
    wall: int | None
    at: int


class TookHint(Event):
    racer: Racer


class Arrived(Event):
    """The racer's place is now certain."""

    racer: Racer


class Retired(Event):
    """The racer is out, without finishing."""

    racer: Racer


class ThingChanged(Event):
    """Something has been taken from this square, or has appeared on it."""

    square: int


class FixtureChanged(Event):
    square: int


class WallsMoved(Event):
    opened: list[int]
    shut: list[int]


class Smoked(Event):
    """The racer loses the part of its map that lies within `reach` squares."""

    racer: Racer
    reach: int


class Flew(Event):
    """A finisher's lantern has come to this square."""

    racer: Racer
    square: int


class Heard(Event):
    """`listeners` learn where `racers` are, through any fog."""

    listeners: list[Racer]
    racers: list[Racer]
    until: int


class TaskChanged(Event):
    """The racer's task, item or sight may be different now."""

    racer: Racer


class Announced(Event):
    """A line for the feed. `own` is for the racer, and `others` for everyone else, with {name} for the racer's name.

    Either may be empty. Whatever `others` says is public, so it must not tell what the fog hides.
    """

    racer: Racer | None
    own: str
    others: str = ""
    mood: Mood = "plain"
