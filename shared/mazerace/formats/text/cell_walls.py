"""Build a grid from the walls of each cell. Cell r,c becomes square 2r+1,2c+1."""

from collections.abc import Callable, Sequence

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import ParsedGrid, having
from mazerace.maze import WALL, check_size

NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8


def build(cells: Sequence[bytes], line_of: Callable[[int, int], int]) -> ParsedGrid:
    """The grid of rows of cells, each the sum of its walls. Raises BadMaze where two neighbours disagree."""
    rows, cols = 2 * len(cells) + 1, 2 * len(cells[0]) + 1
    check_size(rows, cols)
    squares = bytearray([WALL]) * (rows * cols)
    for row, walls in enumerate(cells):
        north, east, south, west = (having(walls, side) for side in (NORTH, EAST, SOUTH, WEST))
        top, middle, bottom, end = range(2 * row * cols, (2 * row + 4) * cols, cols)
        above = squares[top + 1 : middle : 2] if row else north
        for name, ours, theirs in (("north", north, above), ("west", west, west[:1] + east[:-1])):
            if ours != theirs:
                col = next(col for col, wall in enumerate(ours) if wall != theirs[col])
                raise BadMaze(
                    f"On line {line_of(row, col)}, cell {row},{col} and the cell to its {name} disagree about the wall "
                    "between them: give it to both or to neither."
                )
        squares[top + 1 : middle : 2], squares[bottom + 1 : end : 2] = north, south
        squares[middle:bottom:2], squares[middle + 1 : bottom : 2] = west + east[-1:], bytes(len(walls))
    said = f"Read the walls of {len(cells)}x{len(cells[0])} cells, where cell r,c is square 2r+1,2c+1."
    return ParsedGrid(rows, cols, bytes(squares), assumed=[said])
