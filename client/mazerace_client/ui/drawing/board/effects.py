"""The short effects. Each is a burst of sparks, which are drawn only on the floor and in the dark."""

from collections.abc import Iterator
from math import cos, sin, tau
from typing import NamedTuple

from mazerace.game.things import BOX, COIN, GEM, KEY

GOLDEN = 0.618034  # Multiples of it spread evenly between 0 and 1, and so stand in for chance.


class Effect(NamedTuple):
    lasts: int  # milliseconds
    sparks: int
    reach: float  # squares
    paints: str  # Letters, as in sprites. Each spark keeps its own.
    scatter: float = 0  # With 0 the sparks make a ring, and with 1 they fill it.
    fall: float = 0  # squares


PICK_UPS = {
    COIN: Effect(lasts=300, sparks=8, reach=1.8, paints="yY"),
    KEY: Effect(lasts=500, sparks=20, reach=3, paints="yYW", scatter=0.3),
    GEM: Effect(lasts=500, sparks=20, reach=3, paints="mMW", scatter=0.3),
    BOX: Effect(lasts=400, sparks=14, reach=2.4, paints="oOY", scatter=0.4, fall=0.6),
}
CATCH = Effect(lasts=700, sparks=44, reach=4.5, paints="rrRb", scatter=0.4)
DRILL = Effect(lasts=500, sparks=24, reach=2.6, paints="sShO", scatter=0.8, fall=1)
LEAP = Effect(lasts=500, sparks=28, reach=3.5, paints="blW")
DOOR = Effect(lasts=800, sparks=44, reach=5.5, paints="gWg")
FINISH = Effect(lasts=1100, sparks=70, reach=7, paints="bblyWgm", scatter=0.85, fall=2.5)


def sparks(effect: Effect, share: float) -> Iterator[tuple[float, float, str]]:
    """How many squares down and right each spark is, and its paint. They slow as they spread, and go out in turn."""
    spread = 0.25 + 0.75 * (1 - (1 - share) ** 2)
    for number in range(effect.sparks):
        chance = number * GOLDEN % 1
        if share < 0.6 + 0.4 * (number * GOLDEN * 3 % 1):
            angle, distance = tau * number / effect.sparks, effect.reach * spread * (1 - effect.scatter * chance)
            down = distance * sin(angle) + effect.fall * share**2
            yield down, distance * cos(angle), effect.paints[number % len(effect.paints)]
