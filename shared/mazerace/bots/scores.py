"""What a run of the arena says about each bot, and how sure that is."""

from collections.abc import Sequence
from math import erfc, floor, sqrt
from statistics import median

from msgspec import Struct

from mazerace.game.racer import Outcome

_Z = 1.96  # For 95%.

Interval = tuple[float, float]


class RaceScore(Struct, frozen=True):
    """One race, by contestant."""

    outcomes: list[Outcome]
    faults: dict[int, str]
    winner: int | None
    shortest: int | None

    def standing(self, bot: int) -> tuple[bool, int]:
        """Lower is better. A bot with a fault is behind all others."""
        return bot in self.faults, self.outcomes[bot].place


class BotScore(Struct, frozen=True):
    """Steps are those of the races that it finished. `against_shortest` is steps over those of a shortest way."""

    name: str
    wins: int
    finished: int
    median_steps: float | None
    faults: int
    win_interval: Interval
    finish_interval: Interval
    against_shortest: float | None
    against_shortest_interval: Interval | None


class Comparison(Struct, frozen=True):
    """`p` is how often two equal bots would differ by this much."""

    first: str
    second: str
    first_ahead: int
    second_ahead: int
    p: float

    @property
    def could_be_chance(self) -> bool:
        return self.p >= 0.05


def score(name: str, bot: int, races: Sequence[RaceScore]) -> BotScore:
    wins = sum(race.winner == bot for race in races)
    finished = [race for race in races if race.outcomes[bot].time is not None]
    ratios = sorted(race.outcomes[bot].steps / race.shortest for race in finished if race.shortest)
    return BotScore(
        name,
        wins,
        len(finished),
        median(race.outcomes[bot].steps for race in finished) if finished else None,
        sum(bot in race.faults for race in races),
        share_interval(wins, len(races)),
        share_interval(len(finished), len(races)),
        median(ratios) if ratios else None,
        median_interval(ratios),
    )


def compare(names: Sequence[str], first: int, second: int, races: Sequence[RaceScore]) -> Comparison:
    """A sign test. Both bots ran the same mazes, so a maze's luck cancels out."""
    ahead = sum(race.standing(first) < race.standing(second) for race in races)
    behind = sum(race.standing(first) > race.standing(second) for race in races)
    lead = max(abs(ahead - behind) - 1, 0)
    return Comparison(names[first], names[second], ahead, behind, erfc(lead / sqrt(2 * max(ahead + behind, 1))))


def worst_races(bot: int, races: Sequence[RaceScore], count: int) -> list[int]:
    def badness(number: int) -> tuple[bool, bool, float]:
        race, outcome = races[number], races[number].outcomes[bot]
        return (
            bot in race.faults,
            outcome.time is None,
            outcome.steps / race.shortest if race.shortest else outcome.place,
        )

    return sorted(range(len(races)), key=badness, reverse=True)[:count]


def share_interval(hits: int, tries: int) -> Interval:
    """Wilson's, which is sound for few tries and for shares near 0 or 1."""
    middle, spread = hits + _Z**2 / 2, _Z * sqrt(hits * (tries - hits) / tries + _Z**2 / 4)
    return max((middle - spread) / (tries + _Z**2), 0), min((middle + spread) / (tries + _Z**2), 1)


def median_interval(ordered: Sequence[float]) -> Interval | None:
    """By rank, which assumes nothing of the spread. None if there are too few to tell."""
    outside = floor((len(ordered) + 1 - _Z * sqrt(len(ordered))) / 2) - 1
    return (ordered[outside], ordered[-1 - outside]) if outside >= 0 and ordered else None
