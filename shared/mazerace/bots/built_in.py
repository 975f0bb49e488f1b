"""The built-in bots. They hear the same reports as a person, and are held to the same pace."""

from random import Random
from typing import NamedTuple

from mazerace.bots.pathfinder import Pathfinder, Strategy
from mazerace.game.pace import Pace
from mazerace.game.rules import BotLevel
from mazerace.protocol.race_view import RaceViewer


class Skill(NamedTuple):
    moves_a_second: float
    strategy: Strategy


SKILLS: dict[BotLevel, Skill] = {
    "easy": Skill(5, Strategy(pull=0, foresight=0)),
    "medium": Skill(5.5, Strategy(pull=1, foresight=0)),
    "hard": Skill(6, Strategy(pull=2.5, foresight=300)),
}
_REACTION = (200, 600)


class Bot(RaceViewer):
    _pathfinder: Pathfinder | None = None

    def __init__(self, skill: Skill, random: Random) -> None:
        self._skill = skill
        self._random = random
        self.due = random.randint(*_REACTION)

    def act(self) -> int:
        interval = round(1000 / self._skill.moves_a_second * self._random.uniform(0.7, 1.3))
        self.due += max(interval, Pace(self.view.rules.pace).interval)
        self._pathfinder = self._pathfinder or Pathfinder(self.view.known, self._skill.strategy, self._random)
        return self._pathfinder.choose(self.view.square)
