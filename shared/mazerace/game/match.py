"""A match: its rounds, and the stage that it has reached."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from mazerace.game.course import MazeSource
from mazerace.game.modes import MODES
from mazerace.game.racer import Outcome
from mazerace.game.rules import Rules

Stage = Literal["new", "racing", "between", "over"]


def round_points(outcomes: Sequence[Outcome], teams: Sequence[int | None], weight: int = 1) -> list[int]:
    finished = [outcome.time is not None for outcome in outcomes]
    return points_for([outcome.place for outcome in outcomes], finished, teams, weight)


def points_for(
    places: Sequence[int], finished: Sequence[bool], teams: Sequence[int | None], weight: int = 1
) -> list[int]:
    """One for each racer beaten, and one for finishing. Teammates each get their sum, scaled up for a small team."""
    points = [sum(other > own for other in places) + is_home for own, is_home in zip(places, finished, strict=True)]
    sizes, sums = Counter(teams), Counter[int | None]()
    for team, own in zip(teams, points, strict=True):
        sums[team] += own
    largest = max(sizes.values())
    return [
        weight * (own if team is None else round(sums[team] * largest / sizes[team]))
        for team, own in zip(teams, points, strict=True)
    ]


class Match:
    """`round` is 0 until the first begins. Voters are known by whatever number the caller gives them."""

    def __init__(self, rules: Rules, source: MazeSource, uid: str) -> None:
        self.rules, self.source, self.uid = rules, source, uid
        self.stage: Stage = "new"
        self.options: list[Rules] = []  # What the next round may be, where there is a vote.
        self.votes: dict[int, int] = {}
        self.vote_note = ""  # How the vote for this round was settled, if it was tied.
        self._played: list[Rules] = []
        self._passed_over: list[Rules] = []

    @property
    def round(self) -> int:
        return len(self._played)

    @property
    def round_rules(self) -> Rules:
        """Those of the round that is being run, or was run last."""
        return self._played[-1] if self._played else self.rules

    @property
    def is_unfinished(self) -> bool:
        return self.stage in ("racing", "between")

    @property
    def fewest_racers(self) -> int:
        return MODES[self.rules.mode].fewest_racers

    @property
    def weight(self) -> int:
        """How many times over this round's points count."""
        return 1

    def vote(self, voter: int, option: int) -> None:
        if option < len(self.options):
            self.votes[voter] = option

    def withdraw_vote(self, voter: int) -> None:
        self.votes.pop(voter, None)

    def begin_round(self, is_rematch: bool = False) -> None:
        """It `is_rematch` if these people have had a party already."""
        self._played.append(self._choose(is_rematch))
        self._passed_over = [option for option in self.options if option != self.round_rules]
        self.stage, self.options, self.votes = "racing", [], {}

    def call_off_round(self) -> None:
        """Its game is offered first, and so is raced again unless people vote otherwise."""
        game = self._played.pop()
        self.end_round()
        if self._passed_over:
            self.options = [game, *self._passed_over]

    def end_round(self) -> None:
        self.vote_note = ""
        if not self._played:
            self.stage = "new"
        elif self.round < self.rules.rounds:
            self.stage, self.options = "between", self._offer()
        else:
            self.stage = "over"

    def carry_on_after(self, played: Sequence[Rules]) -> None:
        """For a match that began on another server."""
        self._played = list(played)
        self.end_round()

    def _choose(self, is_rematch: bool) -> Rules:
        return self.rules

    def _offer(self) -> list[Rules]:
        """Every round of a plain match has the same rules."""
        return []
