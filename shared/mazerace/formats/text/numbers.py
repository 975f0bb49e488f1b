"""Numbers alone: M N, then M times N squares, then the start's row and column and the exit's."""

import re

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import Legend, ParsedGrid
from mazerace.formats.source import Source
from mazerace.formats.text.block import Block, filled, is_remark, numbered
from mazerace.maze import check_size

_REMARKS = 4000  # The most characters that may stand before or after the numbers.
_SIZE = re.compile(r"^[ \t]*+([1-9]\d{0,8})(?:[ \t]*+[x×][ \t]*+|[\s,;]++)([1-9]\d{0,8})\b", re.MULTILINE | re.ASCII)
_NOT_A_NUMBER = re.compile(r"[^-0-9 \t\n,;()]")
_COORDINATE = re.compile(r"-?\d{1,9}")
_SPACES = str.maketrans("\t\n,;()", "      ")
_NO_SPACES = str.maketrans("", "", " ")


def read(source: Source) -> ParsedGrid | None:
    if not (size := _SIZE.search(source.text, 0, _REMARKS)):
        return None
    text, after = _split_off_remarks(source.text, size.end())
    if len(after) > _REMARKS or len(text) < size.end():
        return None
    above = filled(numbered(text[: size.start()].split("\n")))
    below = filled(numbered(after.split("\n"), source.line_at(len(text))))
    if not all(is_remark(line.text) for line in below) or not all(line.text.strip("01 \t,;") for line in above):
        return None
    rows, cols = int(size[1]), int(size[2])
    parts = text[size.end() :].translate(_SPACES).rsplit(None, 4)
    squares, ends = "".join(parts[:-4]).translate(_NO_SPACES), parts[-4:]

    complete = len(squares) == rows * cols and all(map(_COORDINATE.fullmatch, ends))
    certain = complete and not squares.strip("01")
    if not certain and (_may_be_a_matrix(text, size) or not all(is_remark(line.text) for line in above)):
        return None
    check_size(rows, cols)
    if not complete:
        found = len(squares) + len(ends)
        raise BadMaze(
            f"Line {source.line_at(size.start())} promises {rows}x{cols} squares and then the row and column of the "
            f"start and of the exit, {rows * cols + 4} numbers in all, but {found} follow: correct either."
        )
    if not source.wall and (rest := squares.lstrip("01")):
        line = source.line_at(text.index(rest[0], size.end()))
        raise BadMaze(f"Line {line} holds {rest[0]!r} among the squares: write 0 or 1, or name the walls with --wall.")

    start_row, start_col, exit_row, exit_col = map(int, ends)
    walls = Legend(source.wall, walls="1", floor="0").read(squares, 0)
    grid = ParsedGrid(rows, cols, walls, start=(start_row, start_col), exit=(exit_row, exit_col))
    grid.may_be_inverted = not source.wall
    return Block(above, [], below).account_for_rest(grid)


def _split_off_remarks(text: str, start: int) -> tuple[str, str]:
    """Cut `text` before the first line, from `start` on, that holds anything but numbers."""
    other = _NOT_A_NUMBER.search(text, start)
    cut = text.rfind("\n", 0, other.start()) + 1 if other else len(text)
    return text[:cut], text[cut:]


def _may_be_a_matrix(text: str, size: re.Match[str]) -> bool:
    """Whether numbers that do not add up are better read as a matrix, which has no start and exit to end it."""
    if "\n" in size[0] or not (size[1] + size[2]).strip("01"):
        return True
    beside, _, below = text[size.end() :].rstrip(" \t\n,;").partition("\n")
    if beside.strip(" \t,;"):
        return bool(below)
    rows, cols = int(size[1]), int(size[2])
    lines = below.lstrip().count("\n") + 1
    return lines == rows or (lines == cols and below.count("0") + below.count("1") == rows * cols)
