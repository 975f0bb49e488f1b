"""A grid in symbols of the writer's own choosing, such as `X` and `O`, or emoji."""

from collections import Counter
from functools import partial

from mazerace.formats.parsed_grid import ParsedGrid, fill
from mazerace.formats.source import Source
from mazerace.formats.text.block import Block, Line, find_block, has_word, is_remark
from mazerace.formats.text.cells import sign_of
from mazerace.formats.text.pairs import halve_pairs
from mazerace.formats.text.symbols import work_out
from mazerace.maze import MAX_SIDE, check_size

_HEAD = 50_000
_SEPARATORS = ",;\t"


def read(source: Source) -> ParsedGrid | None:
    counts = Counter(sign for sign in source.text[:_HEAD] if sign not in _SEPARATORS + ' \n"').most_common(2)
    common = "".join(sign for sign, count in counts if 8 * count >= counts[0][1])
    if source.wall or not (block := find_block(source.lines, partial(_is_row, common), partial(_resembles, common))):
        return None
    if not all(is_remark(line.text) for line in block.above + block.below):
        return None
    if not (rows := _squares(block)) or not (meanings := work_out(rows, block.rows[0].number)):
        return None
    lines = [line.number for line in block.rows]
    grid = fill([meanings.legend.read(row, line) for row, line in zip(rows, lines, strict=True)], lines)
    grid.assumed += meanings.assumed
    halve_pairs(grid, block)
    check_size(grid.rows, grid.cols)
    return block.account_for_rest(grid)


def _share(common: str, text: str) -> tuple[int, int]:
    """How many of the visible characters are `common`, and how many are not."""
    known = sum(map(text.count, common))
    return known, len(text) - known - sum(map(text.count, _SEPARATORS + ' "'))


def _is_row(common: str, text: str) -> bool:
    known, others = _share(common, text)
    return known > others <= 2


def _resembles(common: str, text: str, row: str) -> bool:
    known, others = _share(common, text)
    return known >= others > 0 or (len(text.strip()) == len(row.strip()) and known > 0 and not has_word(text, common))


def _squares(block: Block) -> list[str]:
    """A character for each square, without indentation, separators or spacing. Nothing, if cells are wider."""
    block.close_gaps()
    block.dedent()
    block.rows = [Line(number, text.rstrip()) for number, text in block.rows]
    rows = [line.text for line in block.rows]
    width = max(map(len, rows))
    if len(rows) > MAX_SIDE:
        check_size(len(rows), width)
    if separator := next((sign for sign in _SEPARATORS if all(sign in row for row in rows)), None):
        cells = [[sign_of(cell) for cell in row.rstrip(separator).split(separator)] for row in rows]
        return ["".join(row) for row in cells] if all(len(cell) == 1 for row in cells for cell in row) else []
    if not any(row[1::2].strip() for row in rows):
        rows, width = [row[::2] for row in rows], (width + 1) // 2
    if any(" " in row for row in rows):
        rows = [row.ljust(width) for row in rows]
    return rows
