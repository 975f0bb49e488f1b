"""Bars, tables and boxes."""

from collections.abc import Sequence
from typing import NamedTuple

from mazerace.protocol.messages import SeatInfo
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line, Span
from mazerace_client.ui.drawing.styles import Style
from mazerace_client.wording import team_name

_NARROWEST_NAME = 11
_ROOMY = 70  # A table this wide cuts its text sooner than crowd its columns.


class Column(NamedTuple):
    """When a table is too wide, `stretchy` columns are cut, and then columns go from the right."""

    title: str = ""
    align: float = 0
    stretchy: bool = False


class Scroll:
    """How far text is scrolled. Only drawing knows how much of it fits, so drawing stops it at the end."""

    def __init__(self) -> None:
        self._first = 0

    def by(self, lines: int) -> None:
        self._first += lines

    def first(self, lines: int, room: int) -> int:
        self._first = max(min(self._first, lines - room), 0)
        return self._first


def fitting(canvas: Canvas, items: Sequence[Line], width: int, keep_last: int = 0) -> Line:
    """Those of `items` that fit on a line, taken in order. The first and the last `keep_last` always stay."""
    optional, kept = items[: len(items) - keep_last], items[len(items) - keep_last :]
    room, chosen = width + 2 - sum(canvas.width(item) + 2 for item in kept), list[Line]()
    for item in optional:
        if (needed := canvas.width(item) + 2) <= room or not chosen:
            chosen.append(item)
            room -= needed
    chosen += kept
    gap = "   " if room >= len(chosen) - 1 else "  "
    return [span for item in chosen for span in ((gap, canvas.styles.normal), *item)][1:]


def draw_bar(canvas: Canvas, y: int, items: Sequence[Line], keep_last: int = 0) -> None:
    row, styles = Area(0, y, canvas.area.width, 1), canvas.styles
    line = fitting(canvas, items, row.width - 2, keep_last)
    canvas.fill(row, styles.on_bar(styles.normal))
    canvas.write(row.trim(left=1, right=1), [[(text, styles.on_bar(style)) for text, style in line]])


def racer_label(canvas: Canvas, name: str, slot: int | None, you: bool = False, team: int | None = None) -> list[Span]:
    styles = canvas.styles
    glyph = " " if slot is None else canvas.theme.glyph(slot)
    remarks = (" (you)" if you else "") + ("" if team is None else f" [{team_name(team)}]")
    return [(f"{glyph} {name}", styles.racer(slot, team, bold=you)), (remarks, styles.dim)]


def seat_state(canvas: Canvas, seat: SeatInfo, is_race_on: bool) -> Span:
    styles = canvas.styles
    if seat.away or seat.slot is None:
        return ("away", styles.bad) if seat.away else ("watching", styles.dim)
    if is_race_on:
        return "", styles.dim
    return ("√ ready", styles.good) if seat.ready or not seat.is_remote else ("not ready", styles.dim)


def draw_table(
    canvas: Canvas,
    area: Area,
    columns: Sequence[Column],
    rows: Sequence[Sequence[Line]],
    cursor: int | None = None,
    align: float = 0,
    pointer: bool = True,
) -> None:
    """Scrolls to keep the row at `cursor` in view, and points to it."""
    styles = canvas.styles
    header: list[Sequence[Line]] = [[[(c.title, styles.dim)] for c in columns]] if any(c.title for c in columns) else []
    widths = [max((canvas.width(row[x]) for row in (*header, *rows)), default=0) for x in range(len(columns))]
    gap = 2 if sum(widths) + 2 * len(widths) <= area.width or area.width >= _ROOMY else 1
    indent = gap if cursor is not None and pointer else 0
    widths = _narrowed(widths, columns, area.width - indent, gap)
    area = area.trim(left=int((area.width - indent - sum(widths) - gap * (len(widths) - 1)) * align))
    room = area.height - len(header)
    scrolls = len(rows) > room > 1
    room -= scrolls
    first = max(min((cursor or 0) - room // 2, len(rows) - room), 0)
    for y, row in enumerate([*header, *rows[first : first + max(room, 0)]]):
        if y - len(header) + first == cursor:
            canvas.cursor = area.x, area.y + y
            if indent:
                canvas.write(area.trim(top=y), [[("►", styles.accent)]])
        x = area.x + indent
        for column, width, cell in zip(columns, widths, row, strict=False):
            canvas.write(Area(x, area.y + y, width, 1), [cell], column.align)
            x += width + gap
    if scrolls:
        more = f"{first + 1} to {first + room} of {len(rows)}"
        canvas.write(area.trim(top=area.height - 1, left=indent), [[(more, styles.dim)]])


def _narrowed(widths: list[int], columns: Sequence[Column], room: int, gap: int) -> list[int]:
    excess = sum(widths) + gap * (len(widths) - 1) - room
    narrowed = widths.copy()
    for x in reversed(range(len(widths))):
        if columns[x].stretchy and excess > 0:
            narrowed[x] = min(widths[x], max(widths[x] - excess, _NARROWEST_NAME))
            excess -= widths[x] - narrowed[x]
    return _narrowed(widths[:-1], columns, room, gap) if excess > 0 and len(widths) > 1 else narrowed


def draw_box(canvas: Canvas, area: Area, title: str = "", style: Style | None = None) -> Area:
    """Returns the space inside."""
    style, across = style or canvas.styles.dim, "─" * (area.width - 2)
    side = [(f"│{' ' * (area.width - 2)}│", style)]
    canvas.write(area, [[(f"┌{across}┐", style)], *[side] * (area.height - 2), [(f"└{across}┘", style)]])
    if title:
        canvas.write(area.trim(left=2, right=2), [[(f" {title} ", canvas.styles.accent)]])
    return area.trim(1, 1, 2, 2)


def key_hint(canvas: Canvas, keys: str, label: str) -> Line:
    return [(keys, canvas.styles.strong), (f" {label}", canvas.styles.dim)]


def typed_line(canvas: Canvas, text: str, cursor: int, width: int) -> Line:
    """The part of `text` round the cursor that fits in `width` columns."""
    styles, before, under, after = canvas.styles, text[:cursor], text[cursor : cursor + 1], text[cursor + 1 :]
    ahead = min(canvas.width([(under + after, styles.strong)]), width // 4)
    before = before[-2 * width :]
    while before and canvas.width([(before, styles.strong)]) + max(ahead, 1) >= width:
        before = before[1:]
    return [(before, styles.strong), (under, styles.chosen) if under else ("_", styles.accent), (after, styles.strong)]
