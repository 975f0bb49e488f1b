"""A ghost: a recorded run that races again."""

from typing import Self

from msgspec import Struct

from mazerace.game.events import Bumped, Stepped
from mazerace.game.modes import MODES
from mazerace.game.rules import Rules
from mazerace.protocol.messages import Report
from mazerace.replays.verify import VerifiedReplay


def can_have_ghost(rules: Rules) -> bool:
    """Not where racers take things from each other, or change the maze."""
    return MODES[rules.mode].is_timed and not rules.items


class Run(Struct, frozen=True):
    """One racer's moves, each as its time and its direction."""

    name: str
    moves: list[tuple[int, int]]

    @classmethod
    def of(cls, verified: VerifiedReplay, racer: int) -> Self:
        race, moves = verified.new_race(), []
        for time, index, action in verified.replay.log.entries():
            events = race.apply(race.racers[index], action, time)
            moves += [(e.at, action) for e in events if index == racer and isinstance(e, Stepped | Bumped)]
        return cls(verified.replay.entrants[racer].name, moves)


class Ghost:
    def __init__(self, run: Run) -> None:
        self._moves = run.moves[::-1]

    @property
    def due(self) -> int | None:
        return self._moves[-1][0] if self._moves else None

    def hear(self, report: Report) -> None:
        """What is recorded cannot change."""

    def act(self) -> int:
        return self._moves.pop()[1]


def track(verified: VerifiedReplay) -> list[tuple[int, int]]:
    """When the first person in a race came to each square."""
    race = verified.new_race()
    racer = next(racer for racer, who in zip(race.racers, race.entrants, strict=True) if who.kind == "person")
    squares = [(0, racer.square)]
    for time, index, action in verified.replay.log.entries():
        events = race.apply(race.racers[index], action, time)
        squares += [(e.at, e.square) for e in events if isinstance(e, Stepped) and e.racer is racer]
    return squares
