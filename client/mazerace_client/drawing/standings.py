"""Who is ahead, as a panel or folded into one line."""

from mazerace.messages import CLOSENESS, Standing
from mazerace.view import RaceView
from mazerace_client.drawing.canvas import Area, Canvas, Line
from mazerace_client.drawing.widgets import Column, draw_table, fitting, racer_label
from mazerace_client.wording import clock, ordinal, short

_COLUMNS = (Column(align=1), Column(stretchy=True), Column(align=1))


def leading(view: RaceView) -> list[int]:
    def rank(racer: int) -> tuple[bool, int, int]:
        standing = view.standings[racer]
        return standing.status == "out", -standing.closeness, standing.place or 0

    return sorted(range(len(view.standings)), key=rank)


def draw_standings(canvas: Canvas, area: Area, view: RaceView, align: float = 0) -> None:
    order, rows = leading(view), []
    for place, racer in enumerate(order, 1):
        who = view.entrants[racer]
        label = racer_label(canvas, who.name, who.slot, racer == view.you)
        rows.append([[(str(place), canvas.pens.dim)], label, _progress(canvas, view.standings[racer], who.slot, 1)])
    cursor = None if view.you is None else order.index(view.you)
    draw_table(canvas, area, _COLUMNS, rows, cursor, align, pointer=False)


def draw_standings_line(canvas: Canvas, area: Area, view: RaceView) -> None:
    """With names if all fit, and otherwise with glyphs alone. Your own place is always there."""
    order = leading(view)
    for named, squeeze in ((True, 1), (True, 2), (False, 2)):
        items = []
        for place, racer in enumerate(order, 1):
            who = view.entrants[racer]
            name = f"you, {ordinal(place)} " if racer == view.you else f"{short(who.name)} " if named else ""
            items.append(
                [*racer_label(canvas, name, who.slot), *_progress(canvas, view.standings[racer], who.slot, squeeze)]
            )
        if sum(canvas.width(item) + 2 for item in items) <= area.width + 2:
            break
    else:
        if view.you is not None:
            items.insert(0, items.pop(order.index(view.you)))
    canvas.write(area, [fitting(canvas, items, area.width)])


def _progress(canvas: Canvas, standing: Standing, slot: int, squeeze: int) -> Line:
    pens = canvas.pens
    if standing.status == "finished":
        return [(clock(standing.time or 0), pens.good)]
    if standing.status != "running":
        return [(standing.status, pens.bad if standing.status == "away" else pens.dim)]
    full = standing.closeness // squeeze
    return [("▰" * full, pens.racer(slot)), ("▱" * (CLOSENESS // squeeze - full), pens.dim)]
