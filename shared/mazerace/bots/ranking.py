"""Which of two bots is the better, and the order that follows. The one measure is who was ahead in more races."""

from collections.abc import Sequence
from itertools import permutations
from math import erfc, sqrt

from msgspec import Struct

from mazerace.bots.arena import RaceScore


class Comparison(Struct, frozen=True):
    """A sign test. Both bots ran the same mazes, so a maze's luck cancels out."""

    ahead: int
    behind: int

    @property
    def p(self) -> float:
        """How often two equal bots would differ by this much."""
        lead = max(abs(self.ahead - self.behind) - 1, 0)
        return erfc(lead / sqrt(2 * max(self.ahead + self.behind, 1)))

    @property
    def could_be_chance(self) -> bool:
        return self.p >= 0.05

    @property
    def is_level(self) -> bool:
        return not self.ahead and not self.behind

    @property
    def is_surely_behind(self) -> bool:
        return self.behind > self.ahead and not self.could_be_chance


class Ranking:
    """Bots are known by their index in the races."""

    def __init__(self, count: int, races: Sequence[RaceScore]) -> None:
        self._bots = range(count)
        self._times_ahead = [[0] * count for _ in self._bots]
        for bot, rival in permutations(self._bots, 2):
            self._times_ahead[bot][rival] = sum(race.is_ahead(bot, rival) for race in races)
        # How many rivals each was ahead of more often than behind.
        self.beats = [sum(self._lead(bot, rival) > 0 for rival in self._bots) for bot in self._bots]
        self.best_first = self._in_order()

    def compare(self, bot: int, rival: int) -> Comparison:
        return Comparison(ahead=self._times_ahead[bot][rival], behind=self._times_ahead[rival][bot])

    def upsets(self) -> list[tuple[int, int]]:
        """Each bot, with one above it that it surely beats. There are none unless bots beat each other in a circle."""
        return [
            (bot, above)
            for row, bot in enumerate(self.best_first)
            for above in self.best_first[:row]
            if self.compare(above, bot).is_surely_behind
        ]

    def _lead(self, bot: int, rival: int) -> int:
        return self._times_ahead[bot][rival] - self._times_ahead[rival][bot]

    def _in_order(self) -> list[int]:
        """By the rivals that each beats, but never before one that is surely better."""
        left, order = list(self._bots), []

        def standing(bot: int) -> tuple[int, ...]:
            surely_better = sum(self.compare(bot, rival).is_surely_behind for rival in left)
            level = [rival for rival in left if self.beats[rival] == self.beats[bot]]
            beaten_by_level = sum(self._lead(bot, rival) < 0 for rival in level)
            return surely_better, -self.beats[bot], beaten_by_level, -sum(self._lead(bot, rival) for rival in left)

        while left:
            order.append(best := min(left, key=standing))
            left.remove(best)
        return order
