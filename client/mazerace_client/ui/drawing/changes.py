"""What must be written to a terminal to turn one frame into the next."""

import re
from collections.abc import Iterator, Sequence
from operator import is_not

from mazerace_client.ui.drawing.canvas import Canvas
from mazerace_client.ui.drawing.styles import Cell

_CHANGED = re.compile(b"\1+(?:\0{1,2}\1+)*")  # A short gap is cheaper to write again than to jump.
_BEGIN, _END = "\x1b[?2026h", "\x1b[?2026l"  # Synchronized output: the terminal shows the frame all at once.


def changed_stretches(before: Canvas | None, canvas: Canvas) -> Iterator[tuple[int, int, Sequence[Cell]]]:
    """The column, the row and the cells of each."""
    for y, row in enumerate(canvas.rows):
        if before is None:
            yield 0, y, row
        elif row is not before.rows[y] and row != before.rows[y]:
            for found in _CHANGED.finditer(bytes(map(is_not, row, before.rows[y], strict=True))):
                start, end = found.span()
                if not row[start].char:
                    start -= 1
                cells = row[start:end]
                if any(cell.is_unsure for cell in cells):
                    yield start, y, row[start:]  # A character that comes out too wide covers its neighbours.
                    break
                yield start, y, cells


def as_escapes(before: Canvas | None, canvas: Canvas) -> str:
    """Empty if nothing has changed. It leaves the cursor where the canvas has one."""
    written: list[str] = []
    write = written.append
    emphasis = ink = paper = ""
    for start, y, cells in changed_stretches(before, canvas):
        write(f"\x1b[{y + 1};{start + 1}H")
        for x, cell in enumerate(cells, start + 1):
            if cell.emphasis != emphasis:
                emphasis, ink, paper = cell.emphasis, "\x1b[39m", "\x1b[49m"
                write(emphasis)
            if cell.paper != paper:
                write(paper := cell.paper)
            if cell.ink != ink and cell.ink:
                write(ink := cell.ink)
            if cell.is_unsure:
                # Clear its place first, and name the column of whatever follows it.
                write(f"{' ' * cell.width}\x1b[{x}G{cell.char}\x1b[{x + cell.width}G")
            else:
                write(cell.char)
    if canvas.cursor and (written or not before or canvas.cursor != before.cursor):
        x, y = canvas.cursor
        write(f"\x1b[{y + 1};{x + 1}H")
    return f"{_BEGIN}{''.join(written)}\x1b[0m{_END}" if written else ""
