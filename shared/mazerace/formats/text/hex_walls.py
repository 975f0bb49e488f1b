"""A hex digit for each cell: the sum of its walls, with 1 for north, 2 for east, 4 for south and 8 for west."""

import re

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import ParsedGrid, having
from mazerace.formats.source import Source
from mazerace.formats.text.block import filled, find_block, is_remark, numbered
from mazerace.formats.text.cell_walls import EAST, NORTH, SOUTH, WEST, build
from mazerace.maze import Position

_STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
_HEAD = 4000
_HEX_ROW = re.compile(r"\s*+[0-9a-fA-F][0-9a-fA-F,; \t]++")
_PAIR = re.compile(r"\s*+(\d{1,4}), ?(\d{1,4})\s*+")
_HEX_DIGITS = bytes.maketrans(b"0123456789abcdef", bytes(range(16)))
_TEENS = {str(number): f"{number:x}" for number in range(10, 16)}


def read(source: Source) -> ParsedGrid | None:
    head = source.text[:_HEAD]
    likely = "".join(filter(_HEX_ROW.fullmatch, head.split("\n")))
    if source.wall or len(set(likely) - set("01,; \t")) < 3:
        return None
    lines, ends = _split_off_ends(source.lines)
    if not (block := find_block(lines, _is_hex_row, _resembles)):
        return None
    rows = filled(block.rows)
    cells = [_hex_cells(row.text) for row in rows]
    if len(cells) > 1 and len(cells[0]) == 2 != len(cells[1]):  # A size line.
        block.above.append(rows.pop(0))
        del cells[0]
    if len(cells) < 2 or not all(cells) or _is_mostly_binary(cells):
        return None
    even = len(set(map(len, cells))) == 1
    rim = (
        having(cells[0], NORTH)
        + having(cells[-1], SOUTH)
        + bytes(bool(row[0] & WEST) for row in cells)
        + bytes(bool(row[-1] & EAST) for row in cells)
    )
    if rim.count(0) > max(2, len(rim) // 8):
        if even and len(cells[0]) > 3 and len(set(b"".join(cells[:50]))) > 7:
            raise BadMaze(
                f"The numbers from line {rows[0].number} may be each cell's walls, in an order that is not known: "
                "write 1 for north, 2 for east, 4 for south and 8 for west, or save a matrix of 0 and 1."
            )
        return None
    if not even:
        line = next(row.number for row, walls in zip(rows, cells, strict=True) if len(walls) != len(cells[0]))
        raise BadMaze(f"Line {line} does not have the {len(cells[0])} cells of line {rows[0].number}: correct either.")
    grid = build(cells, lambda row, _: rows[row].number)
    if ends:
        grid.start, grid.exit = ((2 * row + 1, 2 * col + 1) for row, col in ends)
    return block.account_for_rest(grid)


def _is_hex_row(text: str) -> bool:
    return bool(_HEX_ROW.fullmatch(text) and not _PAIR.fullmatch(text) and _hex_cells(text))


def _resembles(text: str, row: str) -> bool:
    return len(text.strip()) == len(row.strip()) and not is_remark(text)


def _is_mostly_binary(cells: list[bytes]) -> bool:
    return 2 * sum(row.count(0) + row.count(1) for row in cells) > len(cells) * len(cells[0])


def _hex_cells(text: str) -> bytes:
    """Nothing, unless every cell is a hex digit, or a number up to 15 among separators."""
    parts = re.split(r"[,;\s]+", text.strip(",; \t").lower())
    digits = (
        parts[0] if len(parts) == 1 else "".join(_TEENS.get(part, part if len(part) == 1 else "?") for part in parts)
    )
    return b"" if digits.strip("0123456789abcdef") else digits.encode().translate(_HEX_DIGITS)


def _split_off_ends(lines: list[str]) -> tuple[list[str], list[Position]]:
    """Two lines of `x,y` and a way such as `EESW` may end the file. The way shows which number is the row."""
    tail = filled(numbered(lines))[-3:]
    pairs = [match for line in tail[:2] if (match := _PAIR.fullmatch(line.text))]
    if len(tail) < 3 or len(pairs) < 2 or (way := tail[2].text.strip()).strip("NESW"):
        return lines, []
    start, end = ((int(pair[2]), int(pair[1])) for pair in pairs)
    moved = tuple(sum(way.count(side) * step[axis] for side, step in _STEPS.items()) for axis in (0, 1))
    for first, last in ((start, end), (start[::-1], end[::-1])):
        if (last[0] - first[0], last[1] - first[1]) == moved:
            return lines[: tail[0].number - 1], [first, last]
    return lines, []
