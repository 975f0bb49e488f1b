"""A match: its rounds, the points so far, and the pauses in which people get ready."""

from collections import Counter
from collections.abc import Sequence

from mazerace.game.racer import Outcome

BETWEEN_ROUNDS = 20_000
LAST_CALL = 60_000  # Once enough are ready, the rest have this long, so that nobody can hold the room.


def round_points(outcomes: Sequence[Outcome], teams: Sequence[int | None]) -> list[int]:
    """One for each racer beaten, and one for finishing. Teammates each get their sum, scaled up for a small team."""
    points = [sum(other.place > own.place for other in outcomes) + (own.time is not None) for own in outcomes]
    sizes, sums = Counter(teams), Counter[int | None]()
    for team, own in zip(teams, points, strict=True):
        sums[team] += own
    largest = max(sizes.values())
    return [
        own if team is None else round(sums[team] * largest / sizes[team])
        for team, own in zip(teams, points, strict=True)
    ]


class Match:
    """`points` are by whatever number the caller knows each racer by. `round` is 0 until the first begins."""

    def __init__(self, rounds: int) -> None:
        self.rounds = rounds
        self.round = 0
        self._scored = 0
        self.points: Counter[int] = Counter()
        self.starts_at: int | None = None  # When the next round begins, even if some are not ready.

    @property
    def under_way(self) -> bool:
        """Whether it has begun, and has rounds still to begin."""
        return 0 < self.round < self.rounds

    @property
    def is_unfinished(self) -> bool:
        """Whether it has begun, and has rounds still to be scored."""
        return self.round > 0 and self._scored < self.rounds

    def wait_for(self, ready: int, players: int, now: int, one_is_enough: bool = False) -> None:
        """Start, keep or stop the pause before the next round, now that this many of the players are ready."""
        if self.under_way and players > 1:
            self.start_within(BETWEEN_ROUNDS, now)
        elif 2 * ready > players or (ready and one_is_enough):
            self.start_within(LAST_CALL, now)
        else:
            self.starts_at = None

    def start_within(self, pause: int, now: int) -> None:
        self.starts_at = now + pause if self.starts_at is None else min(self.starts_at, now + pause)

    def begin_round(self) -> None:
        self.round += 1
        self.starts_at = None

    def score(self, racers: Sequence[int], points: Sequence[int]) -> None:
        self._scored += 1
        self.points.update(dict(zip(racers, points, strict=True)))
