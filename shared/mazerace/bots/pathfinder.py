"""Find a way through a fogged maze from what is known of it."""

from heapq import heappop, heappush
from random import Random
from typing import NamedTuple

from mazerace.game.known_map import KnownMap
from mazerace.game.terrain import KNOWN_WALL, TRAIL, UNSEEN
from mazerace.maze import Direction

_UNSEEN_COST = 2  # A straight line through the fog turns out about twice as long.
_GLANCE = 60  # Squares taken in at once when there is no fog.


class Strategy(NamedTuple):
    """`pull` is how strongly the exit draws, `foresight` how many squares are thought through before setting off."""

    pull: float
    foresight: int


class Pathfinder:
    """Heads for the most promising unseen square. An area that is known to be sealed has none, so is written off."""

    def __init__(self, known: KnownMap, strategy: Strategy, random: Random) -> None:
        self._known = known
        self._fogged = UNSEEN in known.squares
        self._strategy = strategy if self._fogged else strategy._replace(foresight=strategy.foresight + _GLANCE)
        self._random = random
        self._plan: list[int] = []  # Last step first.

    def choose(self, here: int) -> Direction:
        ways = {square: direction for direction, square in self._known.ways(here)}
        plan, squares = self._plan, self._known.squares
        if plan[-1:] == [here]:
            plan.pop()
        if not (plan and plan[-1] in ways and self._is_goal(plan[0])) or KNOWN_WALL in map(squares.__getitem__, plan):
            plan = self._plan = self._make_plan(here)
        return ways[plan[-1]]

    def _is_goal(self, square: int) -> bool:
        state = self._known.squares[square]
        return state == UNSEEN or square in self._known.exits or (state != TRAIL and not self._fogged)

    def _make_plan(self, here: int) -> list[int]:
        """A* towards the exit, hoping that all that is unseen is open, cut short when foresight runs out."""
        known, (pull, foresight) = self._known, self._strategy
        exit_row, exit_col = known.position(known.nearest_exit(here))
        frontier, came_from = [(0.0, 0, here)], {here: here}
        while True:
            _, walked, square = heappop(frontier)
            if square in known.exits or (len(came_from) > foresight and self._is_goal(square)):
                break
            for _, target in known.ways(square):
                if target not in came_from:
                    came_from[target] = square
                    cost = walked + (_UNSEEN_COST if known.squares[target] == UNSEEN else 1)
                    to_go = abs(target // known.cols - exit_row) + abs(target % known.cols - exit_col)
                    heappush(frontier, (cost + pull * to_go + self._random.random() / 2, cost, target))
        plan = []
        while square != here:
            plan.append(square)
            square = came_from[square]
        return plan
