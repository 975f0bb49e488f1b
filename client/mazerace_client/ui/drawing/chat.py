"""Lines of chat."""

from collections.abc import Sequence

from mazerace.protocol.messages import Chat, Notice
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line


def chat_line(canvas: Canvas, line: Chat | Notice) -> Line:
    if isinstance(line, Notice):
        return [(line.text, canvas.styles.dim)]
    if not line.name:
        return [(line.text, canvas.styles.bad)]
    return [(f"{line.name}: ", canvas.styles.racer(line.slot)), (line.text, canvas.styles.normal)]


def draw_chat(canvas: Canvas, area: Area, chat: Sequence[Chat | Notice]) -> None:
    """As many of the latest as fit whole. If even the last does not, its beginning."""
    lines: list[Line] = []
    for line in reversed(chat):
        wrapped = canvas.wrap(chat_line(canvas, line), area.width)
        if lines and len(wrapped) + len(lines) > area.height:
            break
        lines = wrapped + lines
    canvas.write(area, lines)
