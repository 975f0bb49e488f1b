"""Medals, as screens show them."""

from mazerace.game.medals import MEDALS, Medal, Targets
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.wording import measured, medal_text


def medal_label(canvas: Canvas, medal: Medal | None) -> Line:
    styles = canvas.styles
    looks = {"gold": (3, styles.hint), "silver": (2, styles.strong), "bronze": (1, styles.accent)}
    if not medal:
        return []
    count, style = looks[medal]
    return [(("●" if canvas.theme.shows("●") else "*") * count, style)]


def medal_line(canvas: Canvas, targets: Targets, value: int | None) -> Line:
    label = medal_label(canvas, targets.medal(value))
    text = medal_text(targets, value)
    return [*label, (f" {text}" if label else text, canvas.styles.strong)]


def targets_line(canvas: Canvas, targets: Targets) -> Line:
    words = (
        f"{medal} {measured(value, targets.by_score, 0)}" for medal, value in zip(MEDALS, targets.values, strict=True)
    )
    return [("   ".join(words), canvas.styles.dim)]
