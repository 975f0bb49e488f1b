"""The podium at the end of a match."""

from mazerace.protocol.messages import SeatInfo
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.widgets import racer_label
from mazerace_client.wording import counted, ordinal, places

PODIUM_HEIGHT = 9


def draw_podium(canvas: Canvas, area: Area, seats: list[SeatInfo]) -> None:
    """`seats` come best first. Equal points stand equally high."""
    styles, width = canvas.styles, min(area.width // 3, 18)
    area = area.middle(3 * width, PODIUM_HEIGHT)
    storey = 2 if area.height >= PODIUM_HEIGHT else 1
    for seat, place, position in zip(seats, places([seat.points for seat in seats]), (1, 0, 2), strict=False):
        block: Line = [("█" * (width - 2), styles.racer(seat.slot))]
        score: Line = [(ordinal(place), styles.accent if place == 1 else styles.strong), (", ", styles.dim)]
        lines = [racer_label(canvas, seat.name, seat.slot), [*score, (counted(seat.points, "point"), styles.normal)]]
        stack = [*lines, *[block] * min(storey * (4 - place), area.height - 1 - place)]
        top = max(area.height - len(stack) - (storey == 2), 0)
        canvas.write(Area(area.x + position * width, area.y + top, width, area.height - top), stack, 0.5)
