"""Who is ahead, as a panel or folded into one line."""

from mazerace.protocol.messages import CLOSENESS, Standing
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.widgets import Column, draw_table, fitting, racer_label
from mazerace_client.wording import clock, ordinal, short

_LEAST_NAMED = 10  # The fewest columns that a racer takes with a name.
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
        rows.append([[(str(place), canvas.styles.dim)], label, _progress(canvas, view.standings[racer], who.slot, 1)])
    cursor = None if view.you is None else order.index(view.you)
    draw_table(canvas, area, _COLUMNS, rows, cursor, align, pointer=False)


def draw_standings_line(canvas: Canvas, area: Area, view: RaceView) -> None:
    """With names if all fit, and otherwise with glyphs alone. Your own place is always there."""
    order = leading(view)

    def items(racers: list[int], named: bool, squeeze: int) -> list[Line] | None:
        """None if there are names and they do not all fit."""
        line: list[Line] = []
        room = area.width + 2
        for racer in racers:
            who = view.entrants[racer]
            name = f"you, {ordinal(order.index(racer) + 1)} " if racer == view.you else f"{short(who.name)} " * named
            label = racer_label(canvas, name, who.slot)
            line.append([*label, *_progress(canvas, view.standings[racer], who.slot, squeeze)])
            if (room := room - canvas.width(line[-1]) - 2) < 0:
                return None if named else line[:-1]
        return line

    you_first = sorted(order, key=lambda racer: racer != view.you)
    few = len(order) * _LEAST_NAMED <= area.width
    named = few and (items(order, True, 1) or items(order, True, 2))
    canvas.write(area, [fitting(canvas, named or items(you_first, False, 2) or [], area.width)])


def _progress(canvas: Canvas, standing: Standing, slot: int, squeeze: int) -> Line:
    styles = canvas.styles
    if standing.status == "finished":
        return [(clock(standing.time or 0), styles.good)]
    if standing.status != "running":
        return [(standing.status, styles.bad if standing.status == "away" else styles.dim)]
    full = standing.closeness // squeeze
    return [("▰" * full, styles.racer(slot)), ("▱" * (CLOSENESS // squeeze - full), styles.dim)]
