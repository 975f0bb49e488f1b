"""One frame, as rows of cells. Everything drawn is cut to fit."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import chain, groupby
from typing import NamedTuple

from mazerace.text import set_apart
from mazerace_client.ui.drawing.styles import Cell, Cells, Style, Styles

Span = tuple[str, Style]
Line = Sequence[Span]

FRAME = 33  # Milliseconds between frames while something moves.


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def trim(self, top: int = 0, bottom: int = 0, left: int = 0, right: int = 0) -> Area:
        return Area(self.x + left, self.y + top, max(self.width - left - right, 0), max(self.height - top - bottom, 0))

    def middle(self, width: int, height: int) -> Area:
        width, height = min(width, self.width), min(height, self.height)
        return Area(self.x + (self.width - width) // 2, self.y + (self.height - height) // 2, width, height)

    def column(self, width: int) -> Area:
        return self.middle(width, self.height)

    def holds(self, other: Area) -> bool:
        across = self.x <= other.x and other.x + other.width <= self.x + self.width
        return across and self.y <= other.y and other.y + other.height <= self.y + self.height

    def overlaps(self, other: Area) -> bool:
        across = self.x < other.x + other.width and other.x < self.x + self.width
        return across and self.y < other.y + other.height and other.y < self.y + self.height


class Tick(NamedTuple):
    """A clock in the top line is about to change, and `draw` draws that line alone."""

    milliseconds: int
    draw: Callable[[Canvas], None]


class Canvas:
    def __init__(self, width: int, height: int, styles: Styles) -> None:
        self.area = Area(0, 0, width, height)
        self.styles = styles
        self.theme = styles.theme
        self.stale_in: int | None = None
        self.tick: Tick | None = None
        self.cursor: tuple[int, int] | None = None  # The column and row that a magnifier should follow.
        blank = list(styles.cells(" ", styles.normal)) * width
        self.rows = [blank.copy() for _ in range(height)]

    def for_tick(self) -> Canvas:
        """This frame again, to have only its top line drawn anew."""
        canvas = copy(self)
        canvas.rows = [self.rows[0].copy(), *self.rows[1:]]
        canvas.stale_in = canvas.tick = None
        return canvas

    def again_in(self, milliseconds: int) -> None:
        """Ask for another frame, for something that changes with time."""
        self.stale_in = milliseconds if self.stale_in is None else min(milliseconds, self.stale_in)

    def put(self, x: int, y: int, cells: Sequence[Cell]) -> None:
        if not (0 <= y < len(self.rows) and 0 <= x < self.area.width and cells):
            return
        row = self.rows[y]
        end = min(x + len(cells), len(row))
        # Half of a wide character cannot be shown.
        if not row[x].char:
            row[x - 1] = self.styles.cells(" ", row[x].style)[0]
        if end < len(row) and not row[end].char:
            row[end] = self.styles.cells(" ", row[end].style)[0]
        row[x:end] = cells if end - x == len(cells) else cells[: end - x]

    def cells(self, line: Line) -> Cells:
        return tuple(chain.from_iterable(self.styles.cells(text, style) for text, style in line))

    def width(self, line: Line) -> int:
        return sum(len(self.styles.cells(text, style)) for text, style in line)

    def fit(self, cells: Cells, width: int) -> Cells:
        if len(cells) <= width:
            return cells
        if width < 1:
            return ()
        cut = width - 1 if cells[width - 1].char else width - 2
        kept = "".join(cell.char for cell in cells[:cut])
        mark = set_apart(kept).removeprefix(kept)  # A right-to-left name's own mark is cut off with its end.
        return cells[:cut] + self.styles.cells("…".ljust(width - cut) + mark, cells[cut].style)

    def write(self, area: Area, lines: Iterable[Line], align: float = 0) -> None:
        """`align` is 0 for left, 0.5 for centre and 1 for right."""
        for y, line in zip(range(area.y, area.y + area.height), lines, strict=False):
            cells = self.fit(self.cells(line), area.width)
            self.put(area.x + int((area.width - len(cells)) * align), y, cells)

    def fill(self, area: Area, style: Style) -> None:
        for y in range(area.y, area.y + area.height):
            self.put(area.x, y, self.styles.cells(" ", style) * area.width)

    def wrap(self, line: Line, width: int) -> list[Line]:
        """Break between words where there are any. Measured in columns, which textwrap cannot do."""
        cells, lines = self.cells(line), []
        while len(cells) > width > 1:
            spaces = [x for x in range(width // 2, width + 1) if cells[x].char == " "]
            cut = spaces[-1] if spaces else width if cells[width].char else width - 1
            lines.append(cells[:cut])
            cells = cells[cut + bool(spaces) :]
        return [_spans(part) for part in (*lines, cells)]


def _spans(cells: Cells) -> Line:
    return [("".join(cell.char for cell in run), style) for style, run in groupby(cells, lambda cell: cell.style)]
