"""A ghost: a recorded run that races again."""

from collections.abc import Iterator
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from mazerace.game.events import Bumped, Stepped
from mazerace.game.modes import MODES
from mazerace.game.rules import Rules
from mazerace.game.twists import TWISTS
from mazerace.protocol.messages import Report
from mazerace.replays.verify import VerifiedReplay


def can_have_ghost(rules: Rules) -> bool:
    """Not where racers take things from each other, or change the maze."""
    return MODES[rules.mode].is_timed and not rules.items and not TWISTS[rules.twist].moves_walls


class Run(Struct, frozen=True):
    """One racer's moves, each as its time and its direction."""

    name: str
    moves: list[tuple[int, int]]

    @classmethod
    def of(cls, verified: VerifiedReplay, racer: int) -> Self:
        moves = [(move.at, action) for move, action in _moves(verified, racer)]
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
    racer = [who.kind for who in verified.replay.entrants].index("person")
    steps = [(move.at, move.square) for move, _ in _moves(verified, racer) if isinstance(move, Stepped)]
    return [(0, verified.new_race().racers[racer].square), *steps]


def steps_of(verified: VerifiedReplay, racer: int) -> list[tuple[int, int]]:
    """The time and the direction of each move that did not end at a wall."""
    return [(move.at, action) for move, action in _moves(verified, racer) if isinstance(move, Stepped)]


def _moves(verified: VerifiedReplay, racer: int) -> Iterator[tuple[Stepped | Bumped, int]]:
    """Each move of one racer, with its direction. Times count from its own start, after any handicap."""
    race, wait = verified.new_race(), verified.replay.terms.handicap(racer).wait
    for time, index, action, late in verified.replay.log.entries():
        events = race.apply(race.racers[index], action, time, late)
        for event in events:
            if index == racer and isinstance(event, Stepped | Bumped):
                yield replace(event, at=event.at - wait), action
