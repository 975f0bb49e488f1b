"""What a racer can do, and the log of all that was done in a race."""

from array import array
from enum import IntEnum


class Action(IntEnum):
    """The actions besides moving. A move is its Direction, 0 to 3."""

    HINT = 4
    GIVE_UP = 5
    WAIT = 6  # A bot's way to let its turn go by.
    USE_UP = 8
    USE_DOWN = 9
    USE_RIGHT = 10
    USE_LEFT = 11

    @classmethod
    def use(cls, facing: int) -> Action:
        """Use the item in hand. Only a drill minds which Direction the racer faces."""
        return cls(cls.USE_UP + facing)


FLIGHTS = range(12, 16)  # A finisher's lantern flies a square, in each Direction in turn.


class ActionLog:
    """Who did what and when, in the order that the race took it. Running it again gives the same race."""

    def __init__(self) -> None:
        self.times = array("I")
        self.racers = bytearray()
        self.actions = bytearray()
        self.lateness = array("H")  # How long before its time each action counted from.

    def add(self, time: int, racer: int, action: int, late: int) -> None:
        self.times.append(time)
        self.racers.append(racer)
        self.actions.append(action)
        self.lateness.append(late)
