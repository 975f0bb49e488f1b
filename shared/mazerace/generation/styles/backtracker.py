"""Long winding corridors: dig on at random, and back up only when boxed in."""

from mazerace.compiled import fastest
from mazerace.generation.noise import Noise
from mazerace.generation.styles.cells import choose_step, count_cells, random_cell
from mazerace.grid import Grid, integers
from mazerace.maze import OPEN, WALL
from mazerace.work import Work


def carve(rows: int, cols: int, noise: Noise) -> Work[Grid]:
    grid = Grid.filled(rows, cols, WALL)
    cells = count_cells(grid)
    stack = integers(cells)
    stack[0] = random_cell(grid, noise)
    grid.squares[stack[0]] = OPEN
    top, left = 0, cells - 1
    draws = noise.small_draws("backtracker")
    while left:
        top, left = fastest(dig, grid.area)(grid.squares, grid.width, next(draws), stack, top, left)
        yield 1 - left / cells
    return grid


def dig(squares: bytearray, width: int, draws: bytes, stack: memoryview, top: int, left: int) -> tuple[int, int]:
    """Go one cell on or back for each draw. Returns the top of the stack and the number of cells left."""
    cell = stack[top]
    two_rows = 2 * width
    for draw in draws:
        step = choose_step(
            squares[cell - two_rows] == WALL,
            squares[cell + two_rows] == WALL,
            squares[cell + 2] == WALL,
            squares[cell - 2] == WALL,
            width,
            draw,
        )
        if step:
            squares[cell + step] = OPEN
            cell += 2 * step
            squares[cell] = OPEN
            top += 1
            stack[top] = cell
            left -= 1
            if not left:
                break
        else:
            top -= 1
            cell = stack[top]
    return top, left
