"""Breadth-first and depth-first search. Each marks its grid as it goes, and can pause after any step."""

from array import array
from collections.abc import Iterable, Iterator
from typing import Protocol

from mazerace.compiled import SLICE, fastest
from mazerace.grid import ARROW_DOWN, ARROW_LEFT, ARROW_RIGHT, ARROW_UP, SOURCE, Grid, integers, zeros
from mazerace.maze import OPEN

NOWHERE = -1
# Any value but OPEN would do.
VISITED = SOURCE


class Search(Protocol):
    """A search that ends at the first goal that it enters, or when there is nowhere left to go."""

    @property
    def over(self) -> bool: ...

    def advance(self, budget: int) -> None:
        """Take up to `budget` steps."""

    def last_step(self) -> tuple[int, bool]:
        """After a single step: the place that it entered and True, or the place that it backed out of and False."""

    def way_back(self) -> Iterator[memoryview]:
        """Once over: the places from the goal back to the source, a stretch at a time, or none if there is no way."""


class BreadthFirst:
    """Finds a shortest way, and leaves on each square an arrow that points back along one."""

    def __init__(self, grid: Grid, source: int, goals: Iterable[int] = ()) -> None:
        self._grid = grid
        self._goals = flags(grid, goals)
        self._distances = integers(0)
        self._queue = integers(grid.area)
        self._head = self._tail = self._ring_end = self._distance = 0
        self.add_source(source)

    def add_source(self, place: int) -> None:
        """Before the first step: set out from `place` too."""
        if self._grid.squares[place] == OPEN:
            self._grid.squares[place] = SOURCE
            self._queue[self._tail] = place
            self._ring_end = self._tail = self._tail + 1

    def keep_distances(self) -> memoryview:
        """Before the first step: a buffer in which each place entered gets its distance from the nearest source."""
        self._distances = integers(len(self._grid.squares))
        return self._distances

    @property
    def over(self) -> bool:
        return self._head == self._tail

    def advance(self, budget: int) -> None:
        grid = self._grid
        state = self._head, self._tail, self._ring_end, self._distance
        self._head, self._tail, self._ring_end, self._distance = fastest(spread, grid.area, budget)(
            grid.squares, grid.width, self._goals, self._distances, self._queue, *state, budget
        )

    def last_step(self) -> tuple[int, bool]:
        return self._queue[self._head - 1], True

    def way_back(self) -> Iterator[memoryview]:
        last = self._queue[self._head - 1]
        if self._goals[last]:
            yield from following(self._grid, last)


class DepthFirst:
    """Finds the way of a recursive search that tries up, down, right, left."""

    def __init__(self, grid: Grid, source: int, goals: Iterable[int]) -> None:
        self._grid = grid
        self._source = source
        self._goals = flags(grid, goals)
        self._stack = integers(grid.area)
        self._depth = self._depth_before = 0
        self.over = False

    def advance(self, budget: int) -> None:
        grid = self._grid
        self._depth_before = self._depth
        self._depth, self.over = fastest(probe, grid.area, budget)(
            grid.squares, grid.width, self._source, self._goals, self._stack, self._depth, budget
        )

    def last_step(self) -> tuple[int, bool]:
        return self._stack[max(self._depth, self._depth_before) - 1], self._depth > self._depth_before

    def way_back(self) -> Iterator[memoryview]:
        for end in range(self._depth, 0, -SLICE):
            yield self._stack[max(0, end - SLICE) : end][::-1]


def following(grid: Grid, place: int) -> Iterator[memoryview]:
    """The places along the arrows from `place` to their source, a stretch at a time."""
    while place != NOWHERE:
        stretch = integers(min(grid.area, SLICE))
        length, place = fastest(follow, grid.area, len(stretch))(grid.squares, grid.steps, place, stretch)
        yield stretch[:length]


def flags(grid: Grid, places: Iterable[int]) -> memoryview:
    """A buffer that is true at these places."""
    marked = zeros(len(grid.squares))
    for place in places:
        marked[place] = True
    return marked


def spread(
    squares: bytearray,
    width: int,
    goals: memoryview,
    distances: memoryview,
    queue: memoryview,
    head: int,
    tail: int,
    ring_end: int,
    distance: int,
    budget: int,
) -> tuple[int, int, int, int]:
    """Enter up to `budget` places of the queue, and return its new state. Entering a goal empties it.

    The places before `ring_end` are `distance` from a source, and the rest are one further.
    """
    measure_distances = len(distances) > 0
    for at in range(head, head + budget):
        if at == ring_end:
            if at == tail:
                return at, tail, ring_end, distance
            ring_end = tail
            distance += 1
        place = queue[at]
        if measure_distances:
            distances[place] = distance
        elif goals[place]:
            return at + 1, at + 1, ring_end, distance
        # Written out four times, because a loop over the directions would slow plain Python down.
        beside = place - width
        if not squares[beside]:
            squares[beside] = ARROW_DOWN
            queue[tail] = beside
            tail += 1
        beside = place + width
        if not squares[beside]:
            squares[beside] = ARROW_UP
            queue[tail] = beside
            tail += 1
        beside = place + 1
        if not squares[beside]:
            squares[beside] = ARROW_LEFT
            queue[tail] = beside
            tail += 1
        beside = place - 1
        if not squares[beside]:
            squares[beside] = ARROW_RIGHT
            queue[tail] = beside
            tail += 1
    return head + budget, tail, ring_end, distance


def probe(
    squares: bytearray, width: int, source: int, goals: memoryview, stack: memoryview, depth: int, budget: int
) -> tuple[int, bool]:
    """Enter or back out of up to `budget` places. Returns the depth of the stack, and whether the search is over.

    Marks are never lifted, so the first unmarked neighbour is the one that a recursive search would try next.
    """
    place = stack[depth - 1]
    for _ in range(budget):
        if not depth:
            place = source
        elif not squares[place - width]:
            place -= width
        elif not squares[place + width]:
            place += width
        elif not squares[place + 1]:
            place += 1
        elif not squares[place - 1]:
            place -= 1
        else:
            depth -= 1
            if not depth:
                return depth, True
            place = stack[depth - 1]
            continue
        squares[place] = VISITED
        stack[depth] = place
        depth += 1
        if goals[place]:
            return depth, True
    return depth, False


def follow(squares: bytearray, steps: array[int], place: int, stretch: memoryview) -> tuple[int, int]:
    """Fill `stretch` along the arrows from `place`. Returns the length filled, and the next place or NOWHERE."""
    for at in range(len(stretch)):
        stretch[at] = place
        arrow = squares[place]
        if arrow == SOURCE:
            return at + 1, NOWHERE
        place += steps[arrow]
    return len(stretch), place
