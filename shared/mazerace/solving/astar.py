"""A*: a search that heads for the exits, and still finds a shortest way.

Its estimate is the number of steps, walls aside, to the rectangle that holds the goals. A step raises the length so far
plus that estimate by 0, 1 or 2, so three stacks do the work of a heap.
"""

from collections.abc import Iterable, Iterator

from mazerace.compiled import fastest
from mazerace.grid import ARROW_DOWN, ARROW_LEFT, ARROW_RIGHT, ARROW_UP, SOURCE, Grid, integers
from mazerace.solving.searches import NOWHERE, flags, following


class AStar:
    """Leaves on each square that it enters an arrow that points back along a shortest way."""

    def __init__(self, grid: Grid, source: int, goals: Iterable[int]) -> None:
        places = list(goals)
        columns = [place % grid.width for place in places]
        self._grid = grid
        self._goals = flags(grid, places)
        self._box = min(places) // grid.width, max(places) // grid.width, min(columns), max(columns)
        self._stacks = integers(3)
        self._entries = integers(4 * grid.area + 4)  # Two numbers for each pair of squares that lie side by side.
        self._used = 2
        self._last, self._next = NOWHERE, source
        grid.squares[source] = SOURCE

    @property
    def over(self) -> bool:
        return self._next == NOWHERE

    def advance(self, budget: int) -> None:
        grid = self._grid
        buffers = self._goals, self._stacks, self._entries
        self._last, self._next, self._used = fastest(head_for, grid.area, budget)(
            grid.squares, grid.width, *self._box, *buffers, self._used, self._next, budget
        )

    def last_step(self) -> tuple[int, bool]:
        return self._last, True

    def way_back(self) -> Iterator[memoryview]:
        if self._goals[self._last]:
            yield from following(self._grid, self._last)


def head_for(
    squares: bytearray,
    width: int,
    top: int,
    bottom: int,
    left: int,
    right: int,
    goals: memoryview,
    stacks: memoryview,
    entries: memoryview,
    used: int,
    place: int,
    budget: int,
) -> tuple[int, int, int]:
    """Enter up to `budget` places, from `place` on. Returns the last, the next or NOWHERE, and the entries now used.

    An entry is a place with its arrow, and then the index of the entry below it. `stacks` has the index of each top.
    """
    last = place
    for _ in range(budget):
        last = place
        if goals[place]:
            return last, NOWHERE, used
        row, col = divmod(place, width)
        # The step that is pushed last is tried first. Closing the wider gap keeps the most ways open.
        rows_last = max(top - row, row - bottom) > max(left - col, col - right)
        for turn in range(4):
            way = turn ^ 2 if rows_last else turn
            if way == 0:
                beside, arrow, loss = place - width, ARROW_DOWN, 0 if row > bottom else 1 if row > top else 2
            elif way == 1:
                beside, arrow, loss = place + width, ARROW_UP, 0 if row < top else 1 if row < bottom else 2
            elif way == 2:
                beside, arrow, loss = place + 1, ARROW_LEFT, 0 if col < left else 1 if col < right else 2
            else:
                beside, arrow, loss = place - 1, ARROW_RIGHT, 0 if col > right else 1 if col > left else 2
            if not squares[beside]:
                entries[used] = beside << 3 | arrow
                entries[used + 1] = stacks[loss]
                stacks[loss] = used
                used += 2
        while squares[place]:
            entry = stacks[0]
            if entry:
                stacks[0] = entries[entry + 1]
                place, arrow = entries[entry] >> 3, entries[entry] & 7
            elif stacks[1] or stacks[2]:
                stacks[0] = stacks[1]
                stacks[1] = stacks[2]
                stacks[2] = 0
            else:
                return last, NOWHERE, used
        squares[place] = arrow
    return last, place, used
