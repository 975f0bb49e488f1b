"""What the perfect styles share.

A cell is a square whose row and column are both even. A style starts from solid wall and joins all the cells into one
tree, by opening them and the squares between them.
"""

from mazerace.compiled import subroutine
from mazerace.generation.noise import Noise
from mazerace.grid import Grid


def count_cells(grid: Grid) -> int:
    return (grid.rows + 1) // 2 * ((grid.cols + 1) // 2)


def random_cell(grid: Grid, noise: Noise) -> int:
    row, col = noise.below("first row", grid.rows + 1), noise.below("first col", grid.cols + 1)
    return grid.place((row // 2 * 2, col // 2 * 2))


@subroutine
def choose_step(up: bool, down: bool, right: bool, left: bool, width: int, draw: int) -> int:
    """The change of place for one of the allowed directions, picked by `draw`, or 0 if none is allowed."""
    allowed = up + down + right + left
    if not allowed:
        return 0
    pick = draw % allowed
    if pick < up + down:
        return -width if pick < up else width
    return 1 if pick < up + down + right else -1
