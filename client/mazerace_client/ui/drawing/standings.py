"""Who is ahead, as a panel or folded into one line. Where not all fit, the leaders and those next to you show."""

from collections.abc import Iterator

from mazerace.protocol.messages import CLOSENESS, Standing
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.widgets import Column, draw_table, fitting, racer_label
from mazerace_client.wording import clock, ordinal, short

_COLUMNS = (Column(align=1), Column(stretchy=True), Column(align=1))
_COLUMN_WIDTH = 36


def leading(view: RaceView) -> list[int]:
    standings = view.standings
    return sorted(range(len(standings)), key=lambda r: (standings[r].status == "out", standings[r].place or 0))


def _by_interest(order: list[int], you: int | None) -> Iterator[int]:
    """Indexes into `order`: yours, the leader's, your neighbours', and then on down from the top."""
    own = 0 if you is None else order.index(you)
    wanted = own, 0, own - 1, own + 1, 1, 2, own - 2, own + 2, *range(len(order))
    return iter(dict.fromkeys(index for index in wanted if 0 <= index < len(order)))


def draw_standings(canvas: Canvas, area: Area, view: RaceView, align: float = 0) -> None:
    """In several columns, if the area is wide enough and they are needed."""
    order = leading(view)
    columns = max(min(-(-len(order) // max(area.height, 1)), area.width // _COLUMN_WIDTH), 1)
    shown = sorted(index for index, _ in zip(_by_interest(order, view.you), range(columns * area.height), strict=False))
    each, width = -(-len(shown) // columns), area.width // columns
    bar = CLOSENESS * max((width - _COLUMN_WIDTH) // (2 * CLOSENESS), 1)
    rows = [_row(canvas, view, order[index], bar) for index in shown]
    for column in range(columns):
        part = Area(area.x + column * width, area.y, width - 2 if columns > 1 else width, area.height)
        draw_table(canvas, part, _COLUMNS, rows[column * each : (column + 1) * each], align=align)


def _row(canvas: Canvas, view: RaceView, racer: int, bar: int) -> list[Line]:
    who, standing = view.entrants[racer], view.standings[racer]
    label = racer_label(canvas, who.name, who.slot, racer == view.you, who.team)
    return [[(str(standing.place or ""), canvas.styles.dim)], label, _progress(canvas, view, standing, who.slot, bar)]


def draw_standings_line(canvas: Canvas, area: Area, view: RaceView) -> None:
    order, items, room = leading(view), {}, area.width + 2
    for index in _by_interest(order, view.you):
        racer = order[index]
        who, standing = view.entrants[racer], view.standings[racer]
        place = f"{ordinal(standing.place)} " if standing.place else ""
        label = racer_label(canvas, "you" if racer == view.you else short(who.name), who.slot, team=who.team)
        progress = _progress(canvas, view, standing, who.slot, CLOSENESS // 2 if len(order) > 3 else CLOSENESS)
        item = [(place, canvas.styles.dim), *label, (" ", canvas.styles.dim), *progress]
        if (room := room - canvas.width(item) - 2) < 0:
            break
        items[index] = item
    canvas.write(area, [fitting(canvas, [items[index] for index in sorted(items)], area.width)])


def _progress(canvas: Canvas, view: RaceView, standing: Standing, slot: int, bar: int) -> Line:
    styles = canvas.styles
    if standing.status == "finished":
        return [(f"{standing.note} ✓".strip() if view.terms.time_limit else clock(standing.time or 0), styles.good)]
    if standing.status == "away" or (standing.status == "out" and not standing.note):
        return [(standing.status, styles.bad if standing.status == "away" else styles.dim)]
    if standing.note or view.terms.time_limit:
        return [(standing.note, styles.normal)]
    full = standing.closeness * bar // CLOSENESS
    return [("▰" * full, styles.racer(slot)), ("▱" * (bar - full), styles.dim)]
