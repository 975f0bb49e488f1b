"""The table of one round's results. In a match, its points are counted into the totals as the viewer watches."""

from mazerace.protocol.messages import Result
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.widgets import Column, draw_table, racer_label
from mazerace_client.wording import clock, ordinal, places

_BAR = 12  # columns
_LEAST_FOR_BARS = 66


def totals_so_far(view: RaceView, totals: dict[str, int], share: float) -> list[int]:
    """Each racer's points in the match, when `share` of this round's have been counted in."""
    assert view.results
    return [
        max(totals.get(who.name, result.points) - round(result.points * (1 - share)), 0)
        for who, result in zip(view.entrants, view.results.racers, strict=True)
    ]


def best_first(view: RaceView, totals: list[int] | None) -> list[int]:
    assert view.results
    results = view.results.racers
    return sorted(
        range(len(results)), key=lambda racer: (-totals[racer] if totals else 0, results[racer].outcome.place)
    )


def draw_results(canvas: Canvas, area: Area, view: RaceView, chosen: int, totals: list[int] | None, most: int) -> None:
    """`totals` are given if this is a round of a match, and `most` is the largest that any of them will become."""
    assert view.results
    styles, results, order = canvas.styles, view.results, best_first(view, totals)
    ranks = places(totals) if totals else [result.outcome.place for result in results.racers]
    cells: list[dict[str, Line]] = []
    for racer in order:
        who, result = view.entrants[racer], results.racers[racer]
        outcome, row = result.outcome, dict[str, Line]()
        row[""] = [(str(ranks[racer]), styles.normal)]
        row[" "] = racer_label(canvas, who.name, who.slot, racer == view.you, who.team)
        if totals:
            row["total"] = [(str(totals[racer]), styles.accent)]
            if area.width >= _LEAST_FOR_BARS:
                row["  "] = [
                    (("▬" * (_BAR * totals[racer] // max(most, 1))).ljust(_BAR), styles.racer(who.slot, who.team))
                ]
        if totals or who.team is not None:
            row["points"] = [(f"+{result.points}", styles.good if result.points else styles.dim)]
        if totals:
            row["round"] = [(ordinal(outcome.place), styles.normal)]
        row |= _how_it_went(canvas, result)
        fewest = f"/{len(results.way)}" if results.way else ""
        row["steps"] = [(str(outcome.steps), styles.normal), (fewest, styles.dim)]
        if any(other.outcome.hints for other in results.racers):
            row["hints"] = [(str(outcome.hints), styles.normal)]
        cells.append(row)
    columns = [Column(title.strip(), int(title != " "), title == " ") for title in cells[0]]
    rows = [[row.get(title, []) for title in cells[0]] for row in cells]
    draw_table(canvas, area, columns, rows, order.index(chosen), 0.5, pointer=len(rows) > 1)


def _how_it_went(canvas: Canvas, result: Result) -> dict[str, Line]:
    styles, outcome = canvas.styles, result.outcome
    score: dict[str, Line] = {} if outcome.score is None else {"score": [(str(outcome.score), styles.strong)]}
    if outcome.time is not None:
        return score | {"time": [(clock(outcome.time, 2), styles.normal if score else styles.strong)]}
    if not score:
        return {"time": [(f"{outcome.left} to go", styles.dim)]}
    return score | {"time": [(result.note if result.note.isalpha() else "no finish", styles.dim)]}
