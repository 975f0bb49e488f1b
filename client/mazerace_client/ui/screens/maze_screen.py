"""What racing and watching share: the clock, the layout of maze, standings and feed, and the countdown."""

from mazerace.clock import now
from mazerace.game.modes import MODES
from mazerace.game.rules import in_full
from mazerace.protocol import messages as m
from mazerace.protocol.race_view import RaceView
from mazerace_client.net.steering import Steering
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.drawing.board import Camera, largest_scale
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.chat import draw_chat
from mazerace_client.ui.drawing.feed import draw_feed, draw_headline
from mazerace_client.ui.drawing.letters import draw_sign, draw_title
from mazerace_client.ui.drawing.map_view import MapView
from mazerace_client.ui.drawing.standings import draw_standings, draw_standings_line
from mazerace_client.ui.drawing.widgets import draw_box
from mazerace_client.ui.screens.room_screen import RoomScreen
from mazerace_client.ui.screens.screen import KeyAction
from mazerace_client.wording import clock, game_name

_PANEL_WIDTH = 30
_WIDE = 110
_FEED_LINES = 5
_COUNTED = 3000
_GO_TIME = 400
_URGENT = 10_000


class MazeScreen(RoomScreen):
    def __init__(self, session: ServerSession, room: m.RoomState) -> None:
        super().__init__(session, room)
        assert session.player.steering
        self.steering: Steering = session.player.steering
        self.camera = Camera()
        self.map: MapView | None = None

    @property
    def view(self) -> RaceView:
        return self.steering.view

    @property
    def sentence(self) -> str:
        """What this racer is to do, or what the game is."""
        mode = MODES[self.view.rules.mode]
        return mode.chaser_sentence if self.view.task.chase else mode.sentence

    def actions(self) -> list[KeyAction]:
        """The owner can see to people in the middle of a race."""
        if not self.player.is_owner or self.room.stage != "racing" or self.room.alone:
            return super().actions()
        people = KeyAction(
            "lobby", "people", lambda: self.open(self.look_in_on_lobby), in_footer=self.session.projector
        )
        stop = [action._replace(in_footer=self.session.projector) for action in self.hosting.stop_action()]
        return [*stop, people, *super().actions()]

    async def look_in_on_lobby(self) -> None:
        await self.context.go.lobby(self.session)

    def toggle_map(self) -> None:
        self.map = None if self.map else MapView()

    def clock_items(self, canvas: Canvas) -> list[Line]:
        """The time, and then how long it is until a door opens or the race ends."""
        styles, elapsed, deadline = canvas.styles, self.player.elapsed, self.player.deadline
        if self.player.zero is not None and not self.player.is_paused:
            canvas.again_in(100 - elapsed % 100)
        items: list[Line] = [[(clock(elapsed), styles.normal)]]
        if (shut_for := self.view.terms.opens_at - max(elapsed, 0)) > 0:
            items.append([("opens in ", styles.dim), (clock(shut_for + 999, 0), styles.normal)])
        elif deadline is not None:
            style = styles.bad if deadline - elapsed < _URGENT else styles.hint
            items.append([(f"{clock(deadline - elapsed + 999, 0)} left", style)])
            if (reason := self.player.deadline_reason) and self.view.running:
                items.append([(reason, styles.dim)])
        return items

    def draw_surroundings(self, canvas: Canvas) -> tuple[Area, bool]:
        """Draw the standings, and return the space left for the maze and whether the chat has a place."""
        area, view = canvas.area.trim(1, 1), self.view
        if len(view.entrants) == 1:
            return area, False
        rows, cols = view.known.rows, view.known.cols
        if area.width < min(2 * (cols + 2) + _PANEL_WIDTH + 2, _WIDE):
            draw_standings_line(canvas, area.trim(left=1, right=1), view)
            return area.trim(top=1), False
        panel_width = _PANEL_WIDTH + 8 if area.width >= 140 else _PANEL_WIDTH
        scale = largest_scale(rows, cols, area.trim(right=panel_width + 2)) or 1
        wanted = max(scale * (rows + 2), min(len(view.entrants), 24) + 16)
        area = area.middle(2 * scale * (cols + 2) + panel_width + 6, wanted)
        panel = area.trim(left=area.width - panel_width - 2)
        canvas.write(panel, [[("│", canvas.styles.dim)]] * panel.height)
        self.draw_panel(canvas, panel.trim(left=2, right=1))
        return area.trim(right=panel_width + 2), True

    def draw_panel(self, canvas: Canvas, area: Area, align: float = 0) -> None:
        """Standings, the feed, and the chat."""
        view = self.view
        rows = min(len(view.entrants), max(area.height - _FEED_LINES - 5, area.height // 2))
        draw_standings(canvas, area.trim(bottom=area.height - rows), view, align)
        area = area.trim(top=rows + 1).column(_PANEL_WIDTH + 10)
        feed = min(_FEED_LINES, area.height // 2 + 1)
        draw_feed(canvas, area.trim(bottom=max(area.height - feed, 0)), view, self.player.news)
        draw_chat(canvas, area.trim(top=feed + 1), self.player.feed)

    def draw_over_maze(self, canvas: Canvas, area: Area) -> None:
        """The title card, the countdown, and then the news."""
        styles, elapsed, view = canvas.styles, self.player.elapsed, self.view
        if elapsed < -_COUNTED:
            self.draw_title_card(canvas)
            return
        if elapsed < 0:
            draw_sign(canvas, self._clear_of_racer(area), str(-(elapsed // 1000)), styles.accent)
        elif elapsed < _GO_TIME and len(view.entrants) > 1 and not self.steering.steps:
            draw_sign(canvas, self._clear_of_racer(area), "GO", styles.good)
        spare = max(canvas.area.height - 1 - area.y - area.height, 0)  # Text covers the maze only if it must.
        headline = area._replace(height=area.height + min(spare, 1))
        if not draw_headline(canvas, headline, view, self.player.news, now()) and (line := self.instruction()):
            lines = canvas.wrap([(f" {line} ", styles.strong)], canvas.area.width)
            below = Area(0, area.y + area.height + min(spare - len(lines), 0), canvas.area.width, len(lines))
            canvas.write(
                below if canvas.width(lines[0]) > area.width else below._replace(x=area.x, width=area.width), lines, 0.5
            )

    def _clear_of_racer(self, area: Area) -> Area:
        """The left part of the maze, if a sign in the middle would hide where the racer starts."""
        cols = self.view.known.cols
        across = (self.steering.square % cols - self.camera.left) / min(cols + 2, max(area.width // 2, 1))
        return area._replace(width=area.width // 3) if self.view.you is not None and 0.3 < across < 0.7 else area

    def instruction(self) -> str:
        if self.player.elapsed > _COUNTED or self.steering.steps:
            return ""
        return self.sentence

    def draw_title_card(self, canvas: Canvas) -> None:
        styles, rules, room = canvas.styles, self.view.rules, self.room
        canvas.fill(canvas.area.trim(1, 1), styles.normal)
        width = min(canvas.area.width, 66)
        lines: list[Line] = [*canvas.wrap([(self.sentence, styles.strong)], width - 4)]
        if (name := game_name(in_full(rules))).lower() != rules.mode:
            lines.append([(name, styles.dim)])
        if room.vote_note:
            lines += canvas.wrap([(room.vote_note, styles.dim)], width - 4)
        if room.round == room.rules.rounds > 1:
            lines.append([("The last round counts double.", styles.hint)])
        inside = draw_box(canvas, canvas.area.trim(1, 1).middle(width, len(lines) + 8), self.round_label())
        draw_title(canvas, inside.trim(bottom=len(lines) + 1), rules.mode.upper(), styles.accent)
        canvas.write(inside.trim(top=max(inside.height - len(lines) - 1, 1)), lines, 0.5)
