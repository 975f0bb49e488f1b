"""Share the screen between a race's board and its standings, feed and chat."""

from collections.abc import Sequence

from mazerace.protocol.messages import Chat, News, Notice
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.board.painter import Painter
from mazerace_client.ui.drawing.board.scene import Scene
from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.chat import draw_chat
from mazerace_client.ui.drawing.feed import draw_feed
from mazerace_client.ui.drawing.standings import draw_standings, team_totals
from mazerace_client.ui.drawing.widgets import fitting

_NARROWEST, _WIDEST = 24, 33  # With the gap between the panel and the board.
_BOARD_SHARE = 0.56  # Of the window. The board is made smaller for a panel only while it keeps this much.
_FEED_LINES = 5


def split(area: Area, window: Area, painter: Painter, scene: Scene, racers: int) -> tuple[Area, Area | None]:
    """The board's part, and the panel's if there is room for one. If there is not, a line is left above the board."""
    whole, beside = area.trim(top=1), area.trim(right=_NARROWEST)
    size = painter.racing_size(scene, beside)
    width, height = painter.extent(scene, size)
    is_no_smaller = painter.fits(scene, size, beside) and size >= painter.racing_size(scene, whole)
    shown = min(width, beside.width) * min(height, beside.height)
    would_scroll = not painter.fits(scene, size, beside) and painter.fits(
        scene, painter.racing_size(scene, whole), whole
    )
    is_large = shown >= _BOARD_SHARE * window.width * window.height and window.width >= 4 * _NARROWEST
    if not is_no_smaller and (would_scroll or not is_large):
        return whole, None
    width = min(width, beside.width)
    area = area.middle(width + _WIDEST, max(height, min(racers, 24) + 16))
    return area._replace(width=width), area.trim(left=width + (1 if area.width - width < 28 else 2))


def draw_panel(
    canvas: Canvas, area: Area, view: RaceView, news: Sequence[tuple[int, News]], chat: Sequence[Chat | Notice]
) -> None:
    if teams := team_totals(canvas, view):
        canvas.write(area, [fitting(canvas, teams, area.width)])
        area = area.trim(top=2)
    rows = min(len(view.entrants), max(area.height - _FEED_LINES - 5, area.height // 2))
    draw_standings(canvas, area.trim(bottom=area.height - rows), view)
    area = area.trim(top=rows + 1)
    feed = min(_FEED_LINES, area.height // 2 + 1)
    draw_feed(canvas, area.trim(bottom=max(area.height - feed, 0)), view, news)
    draw_chat(canvas, area.trim(top=feed + 1), chat)
