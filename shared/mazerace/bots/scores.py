"""What a run of the arena says about each bot, and how sure that is."""

from collections.abc import Sequence
from math import floor, sqrt
from statistics import mean, median

from msgspec import Struct

from mazerace.bots.arena import RaceScore

_Z = 1.96  # For 95%.

Interval = tuple[float, float]


class BotScore(Struct, frozen=True):
    """Steps are those of the races that it finished. `against_shortest` is steps over those of a shortest way.

    `score` is the mean, in a game that has one. A race with a fault scores nothing.
    """

    name: str
    wins: int
    finished: int
    median_steps: float | None
    faults: int
    win_interval: Interval
    finish_interval: Interval
    against_shortest: float | None
    against_shortest_interval: Interval | None
    score: float | None


def score(name: str, bot: int, races: Sequence[RaceScore]) -> BotScore:
    wins = sum(bot in race.winners for race in races)
    finished = [race for race in races if race.outcomes[bot].time is not None]
    ratios = sorted(race.outcomes[bot].steps / race.shortest for race in finished if race.shortest)
    points = [0 if bot in race.faults else scored for race in races if (scored := race.outcomes[bot].score) is not None]
    return BotScore(
        name=name,
        wins=wins,
        finished=len(finished),
        median_steps=median(race.outcomes[bot].steps for race in finished) if finished else None,
        faults=sum(bot in race.faults for race in races),
        win_interval=share_interval(wins, len(races)),
        finish_interval=share_interval(len(finished), len(races)),
        against_shortest=median(ratios) if ratios else None,
        against_shortest_interval=median_interval(ratios),
        score=mean(points) if points else None,
    )


def share_interval(hits: int, tries: int) -> Interval:
    """Wilson's, which is sound for few tries and for shares near 0 or 1."""
    middle, spread = hits + _Z**2 / 2, _Z * sqrt(hits * (tries - hits) / tries + _Z**2 / 4)
    return max((middle - spread) / (tries + _Z**2), 0), min((middle + spread) / (tries + _Z**2), 1)


def median_interval(ordered: Sequence[float]) -> Interval | None:
    """By rank, which assumes nothing of the spread. None if there are too few to tell."""
    outside = floor((len(ordered) + 1 - _Z * sqrt(len(ordered))) / 2) - 1
    return (ordered[outside], ordered[-1 - outside]) if outside >= 0 and ordered else None
