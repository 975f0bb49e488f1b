"""A matrix of 0 and 1, a row to a line, as people type it and as spreadsheets save it."""

from functools import partial
from itertools import groupby
from string import ascii_uppercase
from typing import NamedTuple

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import MARKS, ParsedGrid, name_lines
from mazerace.formats.source import Source
from mazerace.formats.text.block import Block, Line, blank_inside, filled, find_block, has_word, title_or_row
from mazerace.formats.text.cells import DIGITS, DRAWN, draw, empty_cell, sign_of, spell
from mazerace.maze import MAX_SIDE, check_size

_SEPARATORS = {";": "semicolons", ",": "commas", "\t": "tabs", " ": "spaces", "": "nothing"}


class Row(NamedTuple):
    separator: str
    indent: int  # Empty cells before the first square.
    cells: list[str]


def read(source: Source) -> ParsedGrid | None:
    wall = source.wall or ""
    if not any(sign in source.text for sign in "01,;\t"):
        return None
    block = find_block(source.lines, partial(_is_row, wall), _resembles)
    if not block:
        return None
    _lift_heading(block)
    rows = filled(block.rows)
    if not rows:
        return None
    if len(rows) > MAX_SIDE:
        check_size(len(rows), len(_split(rows[0].text).cells))
    has_numbers = _has_row_numbers(rows, block.above)
    spelt = _spell_rows(rows, has_numbers)
    if not block.stated_size() and _split(rows[-1].text).separator:
        _check_no_ends_follow(rows, spelt)
    grid = draw(spelt, [row.number for row in rows], wall)
    if has_numbers:
        grid.assumed.append("Took the first column as row numbers.")
    if empty := sorted(set(block.rows) - set(rows)):
        _check_one_maze(rows, spelt, empty[0])
        grid.assumed.append(f"Skipped the empty row on {name_lines([row.number for row in empty])}.")
    return block.account_for_rest(grid)


def _split(text: str) -> Row:
    inner = text.strip()
    # A spreadsheet that is given a program's rows puts its quotes round the brackets.
    bare = inner.replace('"', "").rstrip(",; ")
    if bare[:1] + bare[-1:] in ("[]", "{}"):
        text = inner = bare[1:-1] if inner[0] == '"' else inner.rstrip(",; ")[1:-1]
    elif inner.count('"') == 2 and inner[0] == inner[-1] == '"' and "," in inner:  # The row was pasted into one cell.
        text = inner = bare
    separator = next(separator for separator in _SEPARATORS if separator in inner)
    cells = text.rstrip(separator + " ").split(separator) if separator.strip(" ") else inner.split()
    while cells and not sign_of(cells[-1]):
        cells.pop()
    indent = next((index for index, cell in enumerate(cells) if sign_of(cell)), 0)
    if len(cells) <= indent + 1:
        return Row("", indent, list(sign_of("".join(cells[indent:]))))
    return Row(separator, indent, cells[indent:])


def _is_row(wall: str, text: str) -> bool:
    separator, _, cells = _split(text)
    if separator and len(cells) > 2 and sign_of(cells[0]).isdecimal():
        cells = cells[1:]  # It may be the row's number.
    delimited = bool(separator.strip(" "))
    # A few other digits in a row of 0 and 1 may mark the ends.
    has_digits = wall or (len(cells) > 3 and cells.count("0") + cells.count("1") >= max(3, len(cells) - 2))
    allowed = DIGITS + (DRAWN + wall if delimited else "") + ("23456789" if has_digits else "")
    signs = set()
    for sign in map(sign_of, set(cells)):
        if len(sign) != 1 or not (sign in allowed or (wall and delimited)):
            return False
        signs.add(sign)
    if not separator and has_word(text):
        return False
    return delimited or any(sign.isdecimal() for sign in signs)


def _resembles(text: str, row: str) -> bool:
    line, model = _split(text), _split(row)
    signs = [sign_of(cell) for cell in line.cells]
    squares = sum(sign in ("0", "1", "#") for sign in signs)
    alike = line.separator == model.separator
    as_long = alike and len(signs) == len(model.cells)
    if line.separator in ("", " ") and has_word(text):  # Such as "Level 1".
        return 2 * squares > len(signs) or (as_long and signs[0].isdecimal())
    if len(signs) > 2 and ascii_uppercase.startswith("".join(signs[:26]).upper()):  # Column letters.
        return False
    known = squares + sum(len(sign) == 1 and sign in MARKS for sign in signs)
    return 2 * known + alike > len(signs) or (as_long and (known > 0 or all(map(str.isdecimal, signs))))


def _lift_heading(block: Block) -> None:
    """Move column numbers, column letters or a size such as 10 out of the rows, which they can pass for."""
    if len(block.rows) < 2:
        return
    first, *rest = block.rows
    separator, _, cells = _split(first.text)
    signs = [sign_of(cell) for cell in cells]
    is_size = first.text.strip() == str(len(rest)) and len(rest) >= 10 and len(rest[0].text.strip()) >= 10
    is_heading = separator and len(signs) > 2 and (_count_up(signs) or _count_up(signs[1:]))
    if is_size or is_heading or (separator and signs == ["A", "B"]):
        block.above.append(first)
        block.rows = rest
    elif not separator and len(signs) <= 2 and len(_split(rest[0].text).cells) > 2 * len(signs):
        raise title_or_row(first)


def _count_up(signs: list[str], at_least: int = 3) -> bool:
    return len(signs) >= at_least and any(
        all(sign == str(number) for number, sign in enumerate(signs, first)) for first in (0, 1)
    )


def _has_row_numbers(rows: list[Line], above: list[Line]) -> bool:
    top = _split(rows[0].text)
    if not top.separator:
        return False
    # A first column of 0, 1, 2 may be squares with a 2 for the start, so a short count needs a heading to back it.
    heading = _split(above[-1].text) if above else Row("", 0, [])
    under_a_corner = len(heading.cells) == len(top.cells) - 1 and (
        heading.indent > top.indent or _count_up([sign_of(cell) for cell in heading.cells], 2)
    )
    headed = heading.separator == top.separator and len(top.cells) - len(heading.cells) in (0, 1)
    firsts = [sign_of(row.text.lstrip(" " + top.separator).partition(top.separator)[0]) for row in rows]
    return _count_up(firsts, 1 if under_a_corner else 3 if headed else 5)


def _check_no_ends_follow(rows: list[Line], spelt: list[str]) -> None:
    """Refuse four last numbers that do not fit the rows above: filled with wall, they would pass for squares."""
    widths = [len(row) for row in spelt]
    for tail in ([4], [2, 2]):
        above = set(widths[: -len(tail)])
        if widths[-len(tail) :] == tail and len(rows) > len(tail) + 1 and len(above) == 1 and above != {tail[0]}:
            raise BadMaze(
                f"Line {rows[-len(tail)].number} may be a row, or give the start and exit: "
                "write out the whole row, or put the number of rows and columns on a line above the maze."
            )


def _check_one_maze(rows: list[Line], spelt: list[str], empty: Line) -> None:
    """An empty row is a slip, unless what it parts looks like several mazes."""
    heights = {len(list(part)) for _, part in groupby(row.number - index for index, row in enumerate(rows))}
    if len(set(map(len, spelt))) > 1 or (len(heights) == 1 and heights != {1}):
        raise blank_inside(empty)


def _spell_rows(rows: list[Line], has_numbers: bool) -> list[str]:
    spelt = []
    top = _split(rows[0].text)
    for number, text in rows:
        row = _split(text)
        if len(row.cells) > MAX_SIDE + has_numbers:
            check_size(len(rows), len(row.cells) - has_numbers)
        spelt.append(spell(row.cells[has_numbers:], number))
        if row.separator != top.separator and min(len(row.cells), len(top.cells)) > 1:
            raise BadMaze(
                f"Line {number} parts its squares with {_SEPARATORS[row.separator]}, but line {rows[0].number} "
                f"with {_SEPARATORS[top.separator]}: write all rows alike."
            )
        has_a_hole = row.separator == " " and len(row.cells) < len(top.cells) and "   " in text.strip()
        if row.indent != top.indent or has_a_hole:
            raise empty_cell(rows[0].number if row.indent < top.indent else number)
    return spelt
