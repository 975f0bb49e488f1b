"""Random walls on half the squares, less the few that block the way.

Grids this dense are almost never solvable by luck. So one search finds how to reach both ends through the fewest walls,
and those are opened. It sets out from a random waypoint, because the cheapest way from corner to corner keeps close to
the diagonal, and racers would learn that.
"""

from mazerace.compiled import SLICE, fastest
from mazerace.generation.noise import Noise
from mazerace.grid import ARROW_DOWN, ARROW_LEFT, ARROW_RIGHT, ARROW_UP, SOURCE, Grid, integers
from mazerace.maze import OPEN, WALL
from mazerace.solving.searches import following
from mazerace.work import Work

LOWEST_BIT = bytes(byte & 1 for byte in range(256))
ROWS_A_SLICE = 64


def carve(rows: int, cols: int, noise: Noise) -> Work[Grid]:
    lines = []
    for row in range(rows):
        lines.append(noise.block("scatter", row, cols).translate(LOWEST_BIT))
        if row % ROWS_A_SLICE == 0:
            yield 0.0
    grid = Grid(rows, cols, lines)
    ends = (0, grid.place((rows - 1, cols - 1)))

    arrows = Grid.filled(rows, cols, OPEN)
    deque = integers(grid.area)
    deque[0] = _waypoint(grid, noise)
    arrows.squares[deque[0]] = SOURCE
    head, tail, searched = 0, 1, 0
    while any(arrows.squares[end] == OPEN for end in ends):
        yield searched / grid.area
        head, tail = fastest(tunnel, grid.area)(grid.squares, arrows.squares, grid.width, deque, head, tail, SLICE)
        searched += SLICE

    for end in ends:
        for stretch in following(arrows, end):
            for place in stretch:
                grid.squares[place] = OPEN
            yield 1.0
    return grid


def _waypoint(grid: Grid, noise: Noise) -> int:
    """A place between the other two corners, but not so near either that the way would run along an edge."""
    percent = 15 + noise.below("waypoint", 71)
    return grid.place((grid.rows * percent // 100, grid.cols * (100 - percent) // 100))


def tunnel(
    squares: bytearray, arrows: bytearray, width: int, deque: memoryview, head: int, tail: int, budget: int
) -> tuple[int, int]:
    """Search on from `budget` squares, fewest walls first, leaving arrows that point back. Returns the deque's ends.

    Open squares join at the head and walls at the tail. A head below 0 uses the far end of the buffer.
    """
    for _ in range(budget):
        if head == tail:
            break
        place = deque[head]
        head += 1
        for beside, back in (
            (place - width, ARROW_DOWN),
            (place + width, ARROW_UP),
            (place + 1, ARROW_LEFT),
            (place - 1, ARROW_RIGHT),
        ):
            if arrows[beside] == OPEN:
                arrows[beside] = back
                if squares[beside] == WALL:
                    deque[tail] = beside
                    tail += 1
                else:
                    head -= 1
                    deque[head] = beside
    return head, tail
