"""The tables of results: of one round, and of a whole match."""

from mazerace.protocol.messages import RoomState
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.widgets import Column, draw_table, racer_label
from mazerace_client.wording import clock, places


def draw_results(
    canvas: Canvas, area: Area, view: RaceView, order: list[int], cursor: int, totals: dict[str, int] | None
) -> None:
    """`totals` are each name's points, if this is a round of a match."""
    assert view.results
    styles, results = canvas.styles, view.results
    cells: list[dict[str, Line]] = []
    for racer in order:
        who, result = view.entrants[racer], results.racers[racer]
        outcome, row = result.outcome, dict[str, Line]()
        row[""] = [(str(outcome.place), styles.normal)]
        row[" "] = racer_label(canvas, who.name, who.slot, racer == view.you, who.team)
        if outcome.score is not None:
            row["score"] = [(str(outcome.score), styles.strong)]
        if outcome.time is not None:
            row["time"] = [(clock(outcome.time, 2), styles.strong if outcome.score is None else styles.normal)]
        elif outcome.score is None:
            row["time"] = [(f"{outcome.left} to go", styles.dim)]
        else:
            row["time"] = [(result.note if result.note.isalpha() else "no finish", styles.dim)]
        if totals is not None or who.team is not None:
            row["points"] = [(f"+{result.points}", styles.normal)]
        if totals is not None:
            row["total"] = [(str(totals.get(who.name, "-")), styles.accent)]
        fewest = f"/{len(results.way)}" if results.way else ""
        row["steps"] = [(str(outcome.steps), styles.normal), (fewest, styles.dim)]
        if any(other.outcome.hints for other in results.racers):
            row["hints"] = [(str(outcome.hints), styles.normal)]
        cells.append(row)
    columns = [Column(title.strip(), int(title != " "), title == " ") for title in cells[0]]
    rows = [[row.get(title, []) for title in cells[0]] for row in cells]
    draw_table(canvas, area, columns, rows, cursor, 0.5, pointer=len(rows) > 1)


def draw_match_table(canvas: Canvas, area: Area, room: RoomState, cursor: int) -> None:
    styles, seats = canvas.styles, room.final
    rows: list[list[Line]] = [
        [
            [(str(place), styles.normal)],
            racer_label(canvas, seat.name, seat.slot, seat.seat == room.you, seat.team),
            [(str(seat.points), styles.accent)],
            [(str(seat.evening), styles.dim)],
        ]
        for place, seat in zip(places([seat.points for seat in seats]), seats, strict=True)
    ]
    columns = [Column(align=1), Column(stretchy=True), Column("points", 1), Column("evening", 1)]
    if all(seat.evening == seat.points for seat in seats):  # It is the evening's first match.
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    draw_table(canvas, area, columns, rows, cursor, 0.5, pointer=len(rows) >= area.height)
