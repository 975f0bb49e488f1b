"""A part of the screen that is drawn again only when what it shows has changed."""

from collections.abc import Callable

from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.styles import Cell


class Kept:
    def __init__(self) -> None:
        self._shown: object = None
        self._rows: list[list[Cell]] = []

    def draw(self, canvas: Canvas, area: Area, facts: object, draw: Callable[[], None]) -> None:
        """`draw` must depend only on `facts`, and keep inside `area`."""
        if (shown := (area, canvas.styles, facts)) == self._shown:
            for y, row in enumerate(self._rows, area.y):
                canvas.put(area.x, y, row)
            return
        draw()
        self._shown = shown
        self._rows = [row[area.x : area.x + area.width] for row in canvas.rows[area.y : area.y + area.height]]
