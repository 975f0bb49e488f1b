"""The built-in bots. Each is written as a bot file is, and knows only what its view shows."""

import random
from typing import ClassVar

from mazerace.bots.pathfinder import Pathfinder, Strategy
from mazerace.game.actions import Action
from mazerace.game.rules import BotLevel
from mazerace.maze import Direction
from mazerace.protocol.race_view import RaceView


class BuiltIn:
    strategy: ClassVar[Strategy]
    moves_a_second: ClassVar[float]  # In a live race. In the arena all move at one speed.

    def __init__(self, seed: int | None = None) -> None:
        self._random = random.Random(random.getrandbits(64) if seed is None else seed)
        self._pathfinder: Pathfinder | None = None

    def choose(self, view: RaceView) -> Direction | Action:
        self._pathfinder = self._pathfinder or Pathfinder(view.known, self.strategy, self._random)
        return self._pathfinder.choose(view.square)


class Easy(BuiltIn):
    strategy, moves_a_second = Strategy(pull=0, foresight=0), 5


class Medium(BuiltIn):
    strategy, moves_a_second = Strategy(pull=1, foresight=0), 5.5


class Hard(BuiltIn):
    strategy, moves_a_second = Strategy(pull=2.5, foresight=300), 6


LEVELS: dict[BotLevel, type[BuiltIn]] = {"easy": Easy, "medium": Medium, "hard": Hard}
