"""A match: its rounds, the points so far, and the pauses in which people get ready."""

from collections import Counter
from collections.abc import Sequence

from mazerace.game.modes import MODES
from mazerace.game.racer import Outcome
from mazerace.game.rules import Rules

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
    """Racers are known by whatever number the caller gives them. `round` is 0 until the first begins."""

    def __init__(self, rules: Rules) -> None:
        self.rounds = rules.rounds
        self.round = 0
        self.round_rules = rules  # Those of the round that is being run, or was run last.
        self.options: list[Rules] = []  # What the next round may be, where there is a vote.
        self.points: Counter[int] = Counter()
        self.starts_at: int | None = None  # When the next round begins, even if some are not ready.
        self.paused_until = 0
        self.has_been_paused = False  # Since the last round.
        self._scored = 0

    @property
    def fewest_racers(self) -> int:
        return MODES[self.round_rules.mode].fewest_racers

    @property
    def under_way(self) -> bool:
        """Whether it has begun, and has rounds still to begin."""
        return 0 < self.round < self.rounds

    @property
    def is_unfinished(self) -> bool:
        """Whether it has begun, and has rounds still to be scored."""
        return self.round > 0 and self._scored < self.rounds

    @property
    def weight(self) -> int:
        """How many times over this round's points count."""
        return 1

    def wait_for(self, ready: int, players: int, now: int, one_is_enough: bool = False) -> None:
        """Start, keep or stop the wait before the next round, now that this many of the players are ready."""
        if now < self.paused_until:
            self.starts_at = None
        elif self.under_way and players > 1:
            self.start_within(BETWEEN_ROUNDS, now)
        elif 2 * ready > players or (ready and one_is_enough):
            self.start_within(LAST_CALL, now)
        else:
            self.starts_at = None

    def start_within(self, wait: int, now: int) -> None:
        self.starts_at = now + wait if self.starts_at is None else min(self.starts_at, now + wait)

    def vote(self, voter: int, option: int) -> None:
        """A plain match has nothing to vote on."""

    def votes(self) -> dict[int, int]:
        return {}

    def begin_round(self) -> None:
        self.round += 1
        self.starts_at, self.paused_until, self.has_been_paused = None, 0, False

    def call_off_round(self) -> None:
        self.round -= 1
        self.offer_next()

    def score(self, racers: Sequence[int], points: Sequence[int]) -> None:
        self._scored += 1
        self.points.update({racer: self.weight * own for racer, own in zip(racers, points, strict=True)})
        self.offer_next()

    def offer_next(self) -> None:
        """Every round of a plain match has the same rules."""
