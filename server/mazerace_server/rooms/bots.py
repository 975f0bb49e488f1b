"""Racers with nobody at the keys. They hear the same reports as a person, and are held to the same pace."""

from random import Random
from typing import NamedTuple

from mazerace.bots.navigator import Navigator, Strategy
from mazerace.game.pace import Pace
from mazerace.game.race import HINT
from mazerace.game.rules import BotLevel
from mazerace.protocol.messages import Report, Start
from mazerace.protocol.race_view import RaceView
from mazerace.replays.file import Run
from mazerace_server.clock import NEVER


class Skill(NamedTuple):
    moves_a_second: float
    strategy: Strategy


SKILLS: dict[BotLevel, Skill] = {
    "easy": Skill(5, Strategy(pull=0, foresight=0)),
    "medium": Skill(5.5, Strategy(pull=1, foresight=0)),
    "hard": Skill(6, Strategy(pull=2.5, foresight=300)),
}
_REACTION = (200, 600)


class Bot:
    view: RaceView
    _navigator: Navigator

    def __init__(self, skill: Skill, random: Random) -> None:
        self._skill = skill
        self._random = random
        self.due = random.randint(*_REACTION)

    def hear(self, report: Report) -> None:
        if isinstance(report, Start):
            self.view = RaceView(report)
            self._navigator = Navigator(self.view.known, self._skill.strategy, self._random)
        else:
            self.view.hear(report)

    def act(self) -> int:
        interval = round(1000 / self._skill.moves_a_second * self._random.uniform(0.7, 1.3))
        self.due += max(interval, Pace(self.view.rules.pace).interval)
        return self._navigator.choose(self.view.square)


class Ghost:
    """Makes the moves of a recorded run, at their recorded times."""

    def __init__(self, run: Run) -> None:
        self._moves = (move for move in run.timed_actions() if move[1] != HINT)
        self.due, self._direction = next(self._moves, (NEVER, 0))

    def hear(self, report: Report) -> None:
        """What is recorded cannot change."""

    def act(self) -> int:
        direction = self._direction
        self.due, self._direction = next(self._moves, (NEVER, 0))
        return direction
