"""The lines under a table of results."""

from mazerace.game.form import RUNS
from mazerace.protocol.messages import Form, Result
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.wording import chart, clock


def verdict_lines(canvas: Canvas, result: Result) -> list[Line]:
    styles, verdict, time = canvas.styles, result.verdict, result.outcome.time
    if not verdict or result.outcome.score is not None:
        return []
    former, lines = verdict.former_best, list[Line]()
    if verdict.best and time is not None:
        news = "Your time to beat" if former is None else f"New personal best! {(former - time) / 1000:.2f} s faster."
        lines.append([(f"* {news} *", styles.hint)])
    elif verdict.marks and time is not None:
        lines.append([(f"Not ranked: {', '.join(verdict.marks)}.", styles.dim)])
    elif former is not None and not verdict.form:
        lines.append([(f"Your best is {clock(former, 2)}.", styles.dim)])
    return [*lines, *([_form_line(canvas, verdict.form)] if verdict.form else [])]


def _form_line(canvas: Canvas, form: Form) -> Line:
    styles = canvas.styles
    if form.now is None:
        wait = (
            f"Form: run {form.runs} of {RUNS}."
            if form.runs < RUNS
            else f"Form needs {RUNS - 1} finishes in {RUNS} runs."
        )
        return [(wait, styles.dim)]
    text = f"{form.now:.2f} of par, your best yet " if form.best else f"{form.now:.2f} of par "
    return [
        ("Form ", styles.dim),
        (text, styles.good if form.best else styles.normal),
        (chart(form.trend), styles.accent),
    ]
