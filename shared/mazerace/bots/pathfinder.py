"""Find a way through a fogged maze from what is known of it."""

from collections.abc import Callable, Collection
from heapq import heappop, heappush
from random import Random
from typing import NamedTuple

from mazerace.game.fixtures import Fixture
from mazerace.game.known_map import KnownMap
from mazerace.game.placing import apart
from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, UNSEEN
from mazerace.maze import Direction

UNSEEN_COST = 2  # A straight line through the fog turns out about twice as long.
_GLANCE = 60  # Squares taken in at once when there is no fog.
_SHUN_COST = 30

# (square, direction, the square that it leads to, steps walked before) -> what a twist adds to the cost of that step
Toll = Callable[[int, Direction, int, int], int]


class Strategy(NamedTuple):
    """`pull` is how strongly the target draws, `foresight` how many squares are thought through before setting off."""

    pull: float
    foresight: int


class Pathfinder:
    """Heads for the most promising unseen square. An area that is known to be sealed has none, so is written off."""

    def __init__(self, known: KnownMap, random: Random, fogged: bool, toll: Toll) -> None:
        self._toll = toll
        self._known = known
        self._fogged = fogged
        self._random = random
        self._plan: list[int] = []  # Last step first.
        self._asked: object = None
        self._fixtures: dict[int, Fixture] = {}  # As they were when the plan was made.

    def step(self, here: int, target: int | None, strategy: Strategy, shun: Collection[int] = ()) -> Direction | None:
        """With no target it explores. It goes round the squares in `shun` if it can. None if it has nowhere to go."""
        known, plan = self._known, self._plan
        ways = {square: direction for direction, square in known.ways_in_time(here)}
        if plan and plan[-1] == here:
            plan.pop()
        still_good = plan and plan[-1] in ways and self._is_worth_reaching(plan[0], target)
        has_news = self._asked != (target, strategy, shun) or self._fixtures != known.fixtures
        if not still_good or has_news or self._is_blocked(plan):
            self._asked, self._fixtures = (target, strategy, shun), known.fixtures.copy()
            plan = self._plan = self._make_plan(here, target, strategy, shun)
        return ways[plan[-1]] if plan else None

    def forget_plan(self) -> None:
        self._plan = []

    def _is_blocked(self, plan: list[int]) -> bool:
        known = self._known
        lasting = set(plan) - known.shifters if known.shifters else plan
        return KNOWN_WALL in map(known.squares.__getitem__, lasting)

    def _is_worth_reaching(self, square: int, target: int | None) -> bool:
        state = self._known.squares[square]
        return state == UNSEEN or square == target or (state == KNOWN_FLOOR and not self._fogged)

    def _make_plan(self, here: int, target: int | None, strategy: Strategy, shun: Collection[int]) -> list[int]:
        """A* that hopes that all that is unseen is open, cut short when foresight runs out."""
        known, jitter = self._known, self._random.random
        pull, foresight = 0.0, 0
        if target is not None:
            pull = strategy.pull
            foresight = strategy.foresight if self._fogged else strategy.foresight + _GLANCE
        cols, squares = known.cols, known.squares
        target_row, target_col = divmod(target or 0, cols)
        # For each portal, how far the target is from its other end.
        leaps = {end: apart(cols, twin, target or 0) for end, twin in known.portals.items()}
        ways = known.ways_in_time if known.shifters else known.ways
        frontier, came_from = [(0.0, 0, here)], {here: here}
        while frontier:
            _, walked, square = heappop(frontier)
            if square == target or (len(came_from) > max(foresight, 1) and self._is_worth_reaching(square, target)):
                plan = []
                while square != here:
                    plan.append(square)
                    square = came_from[square]
                return plan
            for direction, onward in ways(square):
                if onward not in came_from:
                    came_from[onward] = square
                    cost = walked + (_SHUN_COST if onward in shun else 1 if squares[onward] else UNSEEN_COST)
                    to_go = abs(onward // cols - target_row) + abs(onward % cols - target_col)
                    if known.fixtures:
                        cost += self._toll(square, direction, onward, walked)
                        to_go = min([to_go, *(apart(cols, onward, end) + rest for end, rest in leaps.items())])
                    heappush(frontier, (cost + pull * to_go + jitter() / 2, cost, onward))
        return []
