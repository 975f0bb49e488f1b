"""Grids in which a square is two characters wide, so that it looks square in a terminal."""

import re

from mazerace.formats.parsed_grid import EXIT, START, ParsedGrid, having, overlay
from mazerace.formats.text.block import Block
from mazerace.maze import WALL

_ENOUGH_COLUMNS = 3
_ENOUGH_EDGES = 5
_LOOKED_AT = 200
_EDGE = re.compile(b"\0(?=\1)|\1(?=\0)")


def halve_pairs(grid: ParsedGrid, block: Block) -> ParsedGrid:
    """Halve a grid whose squares are two characters wide, unless its size line says that they are not."""
    stated = block.stated_size()
    if grid.cols % 2 or WALL not in grid.squares or (stated and stated[1] == sorted((grid.rows, grid.cols))):
        return grid
    left, right = grid.squares[::2], grid.squares[1::2]
    walls, cols = having(left, WALL), grid.cols // 2
    if walls != having(right, WALL):
        return grid
    squares = overlay((left, right), len(left))
    marks = having(left, START | EXIT)
    is_stated = stated and stated[1] == sorted((grid.rows, cols))
    has_double_marks = 1 in having(left, START) and marks == having(right, START | EXIT)
    if START | EXIT in squares or not (is_stated or has_double_marks or _is_beyond_chance(walls, cols)):
        return grid
    grid.cols, grid.squares = cols, squares
    grid.assumed.append(
        "Took a square as two characters, since all walls come in pairs; a size line above overrules that."
    )
    return grid


def _is_beyond_chance(walls: bytes, cols: int) -> bool:
    """Only where wall meets floor within a row can a pair be broken, so only such edges are evidence."""
    rows = list(dict.fromkeys(walls[at : at + cols] for at in range(0, len(walls), cols)))[:_LOOKED_AT]
    edges = [edge.start() for row in rows for edge in _EDGE.finditer(row[:_LOOKED_AT])]
    return len(edges) >= _ENOUGH_EDGES and len(set(edges)) >= _ENOUGH_COLUMNS
