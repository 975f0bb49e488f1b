"""No bias: Wilson's algorithm makes every perfect maze equally likely.

From each cell that is not yet in the maze, walk at random until the maze is hit, then open the walk without its loops.
"""

from array import array

from mazerace.compiled import fastest
from mazerace.generation.noise import Noise
from mazerace.generation.styles.cells import count_cells
from mazerace.grid import ARROW_DOWN, ARROW_UP, OUTSIDE, Grid
from mazerace.maze import OPEN, WALL
from mazerace.work import Work


def carve(rows: int, cols: int, noise: Noise) -> Work[Grid]:
    grid = Grid.filled(rows, cols, WALL)
    # Every root gives the same odds. Walks find the middle soonest.
    grid.squares[grid.place((rows // 4 * 2, cols // 4 * 2))] = OPEN
    cells = count_cells(grid)
    origin, cell, left = 0, 0, cells - 1
    # A direction takes two bits, so each block of draws is good for four slices.
    blocks = ((draws, shift) for draws in noise.small_draws("wilson") for shift in (0, 2, 4, 6))
    while left:
        origin, cell, left = fastest(wander, grid.area)(grid.squares, grid.steps, *next(blocks), origin, cell, left)
        yield 1 - left / cells
    return grid


def wander(
    squares: bytearray, steps: array[int], draws: bytes, shift: int, origin: int, cell: int, left: int
) -> tuple[int, int, int]:
    """Walk one cell for each draw. Returns where the walk began, where it stands, and the number of cells left."""
    width = steps[ARROW_DOWN]
    for draw in draws:
        arrow = ARROW_UP + (draw >> shift & 3)
        ahead = cell + 2 * steps[arrow]
        found = squares[ahead]
        if found == OUTSIDE:
            continue
        # A cell keeps only the arrow by which it was last left, which erases the loops.
        squares[cell] = arrow
        cell = ahead
        if found != OPEN:
            continue

        cell = origin
        while squares[cell] != OPEN:
            step = steps[squares[cell]]
            squares[cell] = squares[cell + step] = OPEN
            cell += 2 * step
            left -= 1
        if not left:
            break

        while squares[origin] == OPEN:
            origin += 2
            if squares[origin] == OUTSIDE:
                origin = (origin // width + 2) * width
        cell = origin
    return origin, cell, left
