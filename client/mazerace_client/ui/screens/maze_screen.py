"""What racing and watching share: the clock, the layout of maze and standings, and the countdown."""

from mazerace.protocol import messages as m
from mazerace.protocol.race_view import RaceView
from mazerace_client.net.steering import Steering
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.drawing.board import Camera
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.chat import draw_chat
from mazerace_client.ui.drawing.letters import draw_sign
from mazerace_client.ui.drawing.standings import draw_standings, draw_standings_line
from mazerace_client.ui.drawing.theme import Tile
from mazerace_client.ui.screens.room_screen import RoomScreen
from mazerace_client.wording import clock

_PANEL_WIDTH = 30
_WIDE = 110
_GO_TIME = 400


class MazeScreen(RoomScreen):
    def __init__(self, session: ServerSession, room: m.RoomState) -> None:
        super().__init__(session, room)
        assert session.player.steering
        self.steering: Steering = session.player.steering
        self.camera = Camera()
        self.zoomed_out = False

    @property
    def view(self) -> RaceView:
        return self.steering.view

    def toggle_map(self) -> None:
        self.zoomed_out = not self.zoomed_out

    def ends(self) -> dict[int, int]:
        return dict.fromkeys(self.view.known.exits, Tile.EXIT)

    def rivals(self) -> dict[int, int]:
        return {square: Tile.RIVAL + self.view.entrants[racer].slot for racer, square in self.view.rivals.items()}

    def clock_items(self, canvas: Canvas) -> list[Line]:
        """The time, and the time left if there is a limit."""
        styles, elapsed, deadline = canvas.styles, self.player.elapsed, self.player.deadline
        if self.player.zero is not None:
            canvas.again_in(100 - elapsed % 100)
        items: list[Line] = [[(clock(elapsed), styles.normal)]]
        if deadline is not None:
            items.append([(f"{clock(deadline - elapsed + 999, 0)} left", styles.bad)])
        return items

    def draw_surroundings(self, canvas: Canvas) -> tuple[Area, bool]:
        """Draw the standings, and return the space left for the maze and whether the chat has a place."""
        area, view = canvas.area.trim(1, 1), self.view
        if len(view.entrants) == 1:
            return area, False
        maze_width = 2 * (view.known.cols + 2)
        if area.width < min(maze_width + _PANEL_WIDTH + 2, _WIDE):
            draw_standings_line(canvas, area.trim(left=1, right=1), view)
            return area.trim(top=1), False
        panel_width = _PANEL_WIDTH + 8 * (area.width >= 140)
        area = area.middle(maze_width + panel_width + 6, max(view.known.rows + 2, 22))
        panel = area.trim(left=area.width - panel_width - 2)
        canvas.write(panel, [[("│", canvas.styles.dim)]] * panel.height)
        panel = panel.trim(left=2, right=1)
        rows = min(len(view.entrants), panel.height - 3)
        draw_standings(canvas, panel.trim(bottom=panel.height - rows), view)
        draw_chat(canvas, panel.trim(top=rows + 1), self.player.chat)
        return area.trim(right=panel_width + 2), True

    def draw_countdown(self, canvas: Canvas, area: Area) -> None:
        elapsed = self.player.elapsed
        if elapsed < 0:
            draw_sign(canvas, area, str(min(-(elapsed // 1000), 3)), canvas.styles.accent)
        elif elapsed < _GO_TIME and len(self.view.entrants) > 1 and not self.view.steps:
            draw_sign(canvas, area, "GO", canvas.styles.good)
