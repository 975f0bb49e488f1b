"""Find a way through a fogged maze from what is known of it."""

from heapq import heappop, heappush
from random import Random

from mazerace.known import TRAIL, KnownMap
from mazerace.maze import Direction

_GLANCE = 10  # In a corridor there is nothing to choose, so look only far enough to see a dead end.


class Navigator:
    """A depth-first explorer. `foresight` is how many squares it thinks through at a fork: 0 picks at random."""

    def __init__(self, known: KnownMap, foresight: int, random: Random) -> None:
        self._known = known
        self._foresight = foresight
        self._random = random
        self._path: list[int] = []
        self._sealed: set[int] = set()

    def choose(self, here: int) -> Direction:
        path, known = self._path, self._known
        if path[-2:-1] == [here]:
            path.pop()
        elif path[-1:] != [here]:
            path.append(here)
        ways = list(known.ways(here))
        fresh = [(direction, target) for direction, target in ways if self._is_fresh(target)]
        foresight = self._foresight if len(fresh) > 1 else min(self._foresight, _GLANCE)
        costs = [(self._estimate(target, foresight), self._random.random(), direction) for direction, target in fresh]
        if hopeful := [cost for cost in costs if cost[0] >= 0]:
            return min(hopeful)[2]
        back = [direction for direction, target in ways if path[-2:-1] == [target]]
        return back[0] if back else self._random.choice(ways)[0]

    def _is_fresh(self, square: int) -> bool:
        return self._known.squares[square] != TRAIL and square not in self._sealed

    def _estimate(self, first: int, foresight: int) -> int:
        """Steps to the exit through `first` if all that is unseen is open, or -1 if the area behind it is sealed."""
        known = self._known
        if first in known.exits or not foresight:
            return int(first not in known.exits)
        exit_row, exit_col = known.position(known.nearest_exit(first))

        def to_go(square: int) -> int:
            return abs(square // known.cols - exit_row) + abs(square % known.cols - exit_col)

        frontier, reached = [(to_go(first), 0, first)], {first}
        for _ in range(foresight):
            if not frontier:
                self._sealed |= reached
                return -1
            cost, behind, square = heappop(frontier)  # Steps taken are negative, so that ties go to the furthest on.
            for _, target in known.ways(square):
                if target in known.exits:
                    return cost + 1
                if target not in reached and self._is_fresh(target):
                    reached.add(target)
                    heappush(frontier, (1 - behind + to_go(target), behind - 1, target))
        return cost + 1
