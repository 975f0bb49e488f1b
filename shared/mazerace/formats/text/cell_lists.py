"""A line for each cell and its walls: pyamaze's CSV, and micromouse `.num`."""

import re

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import ParsedGrid, quoted
from mazerace.formats.source import Source
from mazerace.formats.text.block import Block, Line, filled, find_block, is_remark, numbered
from mazerace.formats.text.cell_walls import EAST, NORTH, SOUTH, WEST, build
from mazerace.formats.text.cells import sign_of
from mazerace.maze import Position

_SIDES = {"N": NORTH, "E": EAST, "S": SOUTH, "W": WEST}
_HEAD = 4000
_PYAMAZE_HEADING = re.compile(
    r'^(?=.*\bcell\b)(?=.*([,;\t])[ "]*[NESW][ "]*\1[ "]*[NESW]\b).*', re.MULTILINE | re.IGNORECASE
)
_PLACE = re.compile(r"\( *+(\d{1,4}) *+[,;] *+(\d{1,4}) *+\)")
_SIX_NUMBERS = r"[^\w\n]*+(\d{1,4})[^\w\n]++(\d{1,4})" + r"[^\w\n]++([01])" * 4 + r"[^\w\n]*+"
_CELL_LINE = re.compile(_SIX_NUMBERS)
_CELL_LINES = re.compile(rf"(?:^{_SIX_NUMBERS}\n+){{3}}", re.MULTILINE)


def read(source: Source) -> ParsedGrid | None:
    head = source.text[:_HEAD]
    if heading := _PYAMAZE_HEADING.search(head):
        grid: ParsedGrid | None = _read_pyamaze(source, source.line_at(heading.end()), heading[1])
    else:
        grid = _read_num(source) if _CELL_LINES.search(head) else None
    if grid and source.wall:
        raise BadMaze("A list of each cell's walls has no characters for --wall to name: leave the flag out.")
    return grid


def _read_pyamaze(source: Source, heading: int, separator: str) -> ParsedGrid:
    """A line is `"(row, column)",E,W,N,S`, counted from 1, and 1 is a way through."""
    names = [sign_of(name).upper() for name in source.lines[heading - 1].split(separator)]
    if missing := [side for side in _SIDES if side not in names]:
        raise BadMaze(f"Line {heading} heads a list of each cell's walls, but has no column {missing[0]}: add it.")
    cells = {}
    for line in filled(numbered(source.lines[heading:], heading + 1)):
        if not (place := _PLACE.search(line.text)):
            if is_remark(line.text):
                continue
            raise _no_cell(line)
        ways = dict(zip(names, map(sign_of, line.text.replace(place[0], "").split(separator)), strict=False))
        if any(ways.get(side) not in ("0", "1") for side in _SIDES):
            raise _no_cell(line)
        walls = sum(wall for side, wall in _SIDES.items() if ways[side] == "0")
        cells[int(place[1]) - 1, int(place[2]) - 1] = walls, line.number
    return _from_listed(cells, heading)


def _read_num(source: Source) -> ParsedGrid | None:
    """A line is `x y N E S W`, with y counted upwards, and 1 is wall."""
    if not (block := find_block(source.lines, _CELL_LINE.fullmatch, lambda *_: False)):
        return None
    lines = [(line, _CELL_LINE.fullmatch(line.text)) for line in filled(block.rows)]
    listed = [(line.number, *map(int, match.groups())) for line, match in lines if match]
    places = {(x, y) for _, x, y, *_ in listed}
    width, height = (max(axis) + 1 for axis in zip(*places, strict=True))
    # A matrix of six columns repeats its first two, or numbers its rows in only one of them.
    is_numbered = all(x == listed[0][1] + index for index, (_, x, *_) in enumerate(listed)) and height <= 2
    if max(width, height) < 3 or len(places) < len(listed) or len(places) < 6 or is_numbered:
        return None
    if unread := [line for line, match in lines if not match]:
        raise _no_cell(unread[0])
    cells = {
        (height - 1 - y, x): (sum(side * wall for side, wall in zip(_SIDES.values(), walls, strict=True)), number)
        for number, x, y, *walls in listed
    }
    return Block(block.above, [], block.below).account_for_rest(_from_listed(cells, listed[0][0]))


def _from_listed(cells: dict[Position, tuple[int, int]], first_line: int) -> ParsedGrid:
    """`cells` holds the walls of each, and the line that lists it."""
    rows, cols = (max((place[axis] for place in cells), default=0) + 1 for axis in (0, 1))
    if len(cells) != rows * cols or min(map(min, cells)) < 0:
        raise BadMaze(
            f"The list from line {first_line} reaches {rows}x{cols} cells, but holds {len(cells)}: list each cell once."
        )
    walls = [bytes(cells[row, col][0] for col in range(cols)) for row in range(rows)]
    return build(walls, lambda row, col: cells[row, col][1])


def _no_cell(line: Line) -> BadMaze:
    return BadMaze(f"Line {line.number} ({quoted(line.text)}) is not a cell and four walls, each 0 or 1: correct it.")
