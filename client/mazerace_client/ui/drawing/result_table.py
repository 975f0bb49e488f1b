"""The table of results."""

from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.widgets import Column, draw_table, racer_label
from mazerace_client.wording import clock


def draw_results(
    canvas: Canvas, area: Area, view: RaceView, order: list[int], cursor: int, totals: dict[str, int] | None
) -> None:
    """`totals` are each name's points, if this is a round of a match."""
    assert view.results
    styles, rows = canvas.styles, []
    for racer in order:
        who, result = view.entrants[racer], view.results.racers[racer]
        outcome = result.outcome
        time = (
            (f"{outcome.left} to go", styles.dim) if outcome.time is None else (clock(outcome.time, 2), styles.strong)
        )
        row: list[Line] = [
            [(str(outcome.place), styles.normal)],
            racer_label(canvas, who.name, who.slot, racer == view.you),
            [time],
            [(str(outcome.steps), styles.normal), (f"/{len(view.results.way)}", styles.dim)],
            [(str(outcome.hints), styles.normal)],
        ]
        if totals is not None:
            row.insert(3, [(f"+{result.points} ", styles.dim), (f"{totals.get(who.name, '-'):>2}", styles.accent)])
        rows.append(row)
    titles = ("time", *(() if totals is None else ("score",)), "steps", "hints")
    columns = Column(align=1), Column(stretchy=True), *(Column(title, 1) for title in titles)
    draw_table(canvas, area, columns, rows, cursor, 0.5, pointer=len(rows) > 1)
