"""Find the rows of a maze among the titles, size lines and blank lines that surround them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import MARKS, ROUTE_SIGNS, ParsedGrid, name_lines, quoted
from mazerace.text import shared_start

_LETTERS = re.compile(r"[^\W\d_]{2,}")
_RULE = re.compile(r"[-=_~\s]*")
_SIZE = re.compile(r"[\s,;]*+(\d{1,9})(?:\s*+[xX×*,;]\s*+|\s++)(\d{1,9})[\s,;]*+")
_NAMES_AN_END = re.compile(
    r"(?<![a-z])(?:start|begin|entr|source|exit|end|goal|finish|target|dest|[se]\b)[a-z]{0,9}\W{1,9}\d{1,9}\W{1,9}\d"
    r"|^\W*+\d++\W++\d++(?:\W++\d++\W++\d++)?\W*+$"
    r"|^\s*+(?:[seg^v↑↓]|start|exit|end)\s*+$",
    re.IGNORECASE,
)


class Line(NamedTuple):
    number: int
    text: str


@dataclass
class Block:
    above: list[Line]
    rows: list[Line]
    below: list[Line]

    def close_gaps(self, open_row: str | None = None) -> None:
        """Undo double spacing. Raises BadMaze for any other blank line, which may be a row or part two mazes."""
        blank = [row for row in self.rows if not row.text.strip() and row.text != open_row]
        if blank[1:] and blank == self.rows[1::2]:
            self.rows = self.rows[::2]
        elif blank:
            raise blank_inside(blank[0])

    def dedent(self) -> None:
        indents = [text[: len(text) - len(text.lstrip())] for _, text in self.rows if text.strip()]
        indent = len(shared_start(indents))
        self.rows = [Line(number, text[indent:]) for number, text in self.rows]

    def stated_size(self) -> tuple[Line, list[int]] | None:
        """The size line, and its two numbers with the smaller first: people write them in either order."""
        for line in self.above:
            if match := _SIZE.fullmatch(line.text):
                return line, sorted(map(int, match.groups()))
        return None

    def account_for_rest(self, grid: ParsedGrid) -> ParsedGrid:
        """Check `grid` against the size line, and add the skipped lines to what it assumed."""
        skipped = self.above + self.below
        if stated := self.stated_size():
            _check_stated_size(grid, *stated)
            skipped.remove(stated[0])
        if skipped:
            lines, text = name_lines([line.number for line in skipped]), quoted(skipped[0].text.strip())
            grid.assumed.insert(0, f"Skipped {lines} as no part of the maze: {text}.")
        for number, text in skipped:
            if _NAMES_AN_END.search(text):
                grid.doubt = f"Line {number} ({quoted(text.strip())}) may name an end, in a way that is not known"
                break
        return grid


def find_block(
    lines: Sequence[str], is_row: Callable[[str], object], resembles: Callable[[str, str], object]
) -> Block | None:
    """The lines from the first row to the last, or None if the file is mostly something else.

    A line next to those that `resembles` its neighbour is taken in too. It is likely a row with a mistake in it,
    which the reader must refuse, and not a title.
    """
    first = next((index for index, line in enumerate(lines) if is_row(line)), None)
    if first is None:
        return None
    if _stands_apart(lines[first : first + 4], is_row):
        first += 2
    last = next(index for index in reversed(range(len(lines))) if is_row(lines[index]))
    top, bottom = lines[first], lines[last]
    while first and (line := lines[first - 1]).strip() and not _SIZE.fullmatch(line) and resembles(line, top):
        first -= 1
    while last + 1 < len(lines) and (line := lines[last + 1]).strip() and resembles(line, bottom):
        last += 1

    every = numbered(lines)
    block = Block(filled(every[:first]), every[first : last + 1], filled(every[last + 1 :]))
    unexplained = [line for line in block.above + block.below if not is_remark(line.text)]
    return block if _weight(block.rows) >= _weight(unexplained) else None


def blank_inside(line: Line) -> BadMaze:
    return BadMaze(
        f"Line {line.number} is blank, inside the maze: write out its squares, remove it, or keep one maze to a file."
    )


def title_or_row(line: Line) -> BadMaze:
    return BadMaze(
        f"Line {line.number} ({quoted(line.text.strip())}) may be a title or a short row: "
        "remove it, or write out the whole row."
    )


def numbered(lines: Iterable[str], first: int = 1) -> list[Line]:
    return [Line(number, text) for number, text in enumerate(lines, first)]


def filled(lines: Sequence[Line]) -> list[Line]:
    """The lines that are neither blank nor a spreadsheet's empty rows."""
    return [line for line in lines if line.text.strip(' \t\f,;"')]


def has_word(text: str, signs: str = "") -> bool:
    """Whether `text` holds a word, rather than marks, a route and letters from `signs` side by side."""
    for run in _LETTERS.finditer(text):
        letters = set(run[0]) - set(signs)
        if len(letters - set(ROUTE_SIGNS)) > 2 or (len(letters) > 1 and letters - set(MARKS + ROUTE_SIGNS)):
            return True
    return False


def is_remark(text: str) -> bool:
    """Whether `text` is plainly about a maze and not a piece of one."""
    return bool(_RULE.fullmatch(text) or _SIZE.fullmatch(text) or has_word(text))


def _stands_apart(lines: Sequence[str], is_row: Callable[[str], object]) -> bool:
    """Whether the first of `lines` is a short title, such as 1 or Top, that would pass for a row but for the gap."""
    if len(lines) < 4:
        return False
    title, gap, row, after = (line.strip() for line in lines)
    return bool(title.replace(" ", "").isalnum() and len(title) < len(row) and not gap and after and is_row(row))


def _weight(lines: Sequence[Line]) -> tuple[int, int]:
    return len(lines), sum(len(line.text) for line in lines)


def _check_stated_size(grid: ParsedGrid, line: Line, stated: list[int]) -> None:
    sides = sorted((grid.rows, grid.cols))
    without_border, in_cells = [side - 2 for side in sides], [(side - 1) / 2 for side in sides]
    if stated not in (sides, without_border, in_cells):
        raise BadMaze(
            f"Line {line.number} gives the size as {quoted(line.text.strip())}, but the maze below it is "
            f"{grid.rows}x{grid.cols}: correct the maze, or remove that line."
        )
