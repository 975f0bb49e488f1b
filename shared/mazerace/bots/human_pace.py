"""Drive a built-in bot in a live race, at about the speed of a person."""

from random import Random

from mazerace.bots.built_in import LEVELS
from mazerace.game.pace import Pace
from mazerace.game.rules import BotLevel
from mazerace.protocol.race_view import RaceViewer

_REACTION = (200, 600)


class HumanPace(RaceViewer):
    def __init__(self, level: BotLevel, random: Random) -> None:
        self._bot = LEVELS[level](random.getrandbits(64))
        self._random = random
        self._since_start = random.randint(*_REACTION)

    @property
    def due(self) -> int:
        return self.view.handicap.wait + self._since_start

    def act(self) -> int:
        interval = round(1000 / self._bot.skill.moves_a_second * self._random.uniform(0.7, 1.3))
        self._since_start += max(interval, Pace(self.view.rules.pace).interval)
        return self._bot.choose(self.view)
