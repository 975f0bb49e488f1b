"""Rows of text, lined up in columns."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence

from mazerace.text import as_shown

_FEWEST_COLUMNS = 4


def lined_up(cells: Iterable[Sequence[str]]) -> Iterator[str]:
    """On a terminal, the last columns are left out if they do not fit."""
    from wcwidth import wcswidth

    rows = [[as_shown(cell) for cell in row] for row in cells]
    widths = [max(wcswidth(row[x]) for row in rows) for x in range(len(rows[0]))]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    while len(widths) > _FEWEST_COLUMNS and sum(widths) + 2 * len(widths) > room:
        widths.pop()
    for row in rows:
        yield "  ".join(
            cell + " " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=False)
        ).rstrip()
