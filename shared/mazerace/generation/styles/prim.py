"""Many short dead ends: grow the maze by one random cell of its frontier at a time."""

from array import array

from mazerace.compiled import fastest
from mazerace.generation.noise import Noise
from mazerace.generation.styles.cells import choose_step, count_cells, random_cell
from mazerace.grid import ARROW_UP, Grid, integers
from mazerace.maze import OPEN, WALL
from mazerace.work import Work

# Any value that is not open, wall or outside would do.
ON_FRONTIER = ARROW_UP


def carve(rows: int, cols: int, noise: Noise) -> Work[Grid]:
    grid = Grid.filled(rows, cols, WALL)
    cells = count_cells(grid)
    frontier = integers(cells)
    frontier[0] = random_cell(grid, noise)
    waiting, joined = 1, 0
    for draws in noise.large_draws("prim"):
        waiting = fastest(grow, grid.area)(grid.squares, grid.width, draws, frontier, waiting)
        if not waiting:
            break
        joined += len(draws)
        yield joined / cells
    return grid


def grow(squares: bytearray, width: int, draws: array[int], frontier: memoryview, waiting: int) -> int:
    """Join one cell to the maze for each draw. Returns how many are waiting on the frontier."""
    two_rows = 2 * width
    for draw in draws:
        rest, pick = divmod(draw, waiting)
        cell = frontier[pick]
        waiting -= 1
        frontier[pick] = frontier[waiting]
        up, down, right, left = cell - two_rows, cell + two_rows, cell + 2, cell - 2
        step = choose_step(
            squares[up] == OPEN, squares[down] == OPEN, squares[right] == OPEN, squares[left] == OPEN, width, rest
        )
        squares[cell] = squares[cell + step] = OPEN
        for beside in (up, down, right, left):
            if squares[beside] == WALL:
                squares[beside] = ON_FRONTIER
                frontier[waiting] = beside
                waiting += 1
        if not waiting:
            break
    return waiting
