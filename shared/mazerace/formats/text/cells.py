"""The cells of a matrix or a list, one square in each, however a spreadsheet or a program spelt them."""

import re
from collections.abc import Sequence

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import MARKS, Legend, ParsedGrid, fill, quoted
from mazerace.formats.text.symbols import add_odd_ends, work_out
from mazerace.maze import check_size

DIGITS = "01" + MARKS
DRAWN = "#█. "

_DECIMAL = re.compile(r"(\d)\.?0*+(?:[eE][+-]?0++)?")


def sign_of(cell: str) -> str:
    """The one character that `cell` stands for, such as 1 for `"1.0"`, or else what it holds."""
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "\"'":
        cell = cell[1:-1].strip() or cell[1:2].strip("\"'")
    if len(cell) > 1 and not cell.isdecimal() and (match := _DECIMAL.fullmatch(cell)):
        return match[1]
    return cell


def spell(cells: Sequence[str], line: int) -> str:
    """A character for each cell. Raises BadMaze, naming `line`, for a cell that is not one square."""
    signs = {cell: sign_of(cell) for cell in dict.fromkeys(cells)}
    for sign in signs.values():
        if not sign:
            raise empty_cell(line)
        if len(sign) > 1:
            raise BadMaze(f"Line {line} holds {quoted(sign)}, which is not one square: write 0 for open or 1 for wall.")
    return "".join(map(signs.__getitem__, cells))


def empty_cell(line: int) -> BadMaze:
    return BadMaze(f"Line {line} has an empty cell: write 0 for open or 1 for wall.")


def draw(rows: Sequence[str], lines: Sequence[int], wall: str | None) -> ParsedGrid:
    """The grid of rows that `spell` made. They are in 0 and 1, in # and floor, or in two other symbols."""
    check_size(len(rows), max(map(len, rows)))
    assumed: list[str] = []
    is_binary = any("0" in row for row in rows) or any("1" in row for row in rows)
    legend = Legend(wall, walls="1", floor="0") if is_binary else Legend(wall, walls="#█", floor=". ")
    if wall:
        assumed = add_odd_ends(legend, rows, wall)
    try:
        squares = _read(rows, lines, legend)
    except BadMaze:
        if _starts_with_numbers(rows):
            raise
        if is_binary and all(any(digit in row for row in rows) for digit in "01"):
            assumed = add_odd_ends(legend, rows, "1")
        elif meanings := work_out(rows, lines[0]):
            legend, assumed = meanings
        squares = _read(rows, lines, legend)
    grid = fill(squares, lines)
    grid.assumed += assumed
    grid.may_be_inverted = is_binary and not wall
    return grid


def _read(rows: Sequence[str], lines: Sequence[int], legend: Legend) -> list[bytes]:
    return [legend.read(row, line) for row, line in zip(rows, lines, strict=True)]


def _starts_with_numbers(rows: Sequence[str]) -> bool:
    """Whether a 2 and a 3 may number the rows, and not mark the ends."""
    return "".join(row[:1] for row in rows) in ("0123", "123")
