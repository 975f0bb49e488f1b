"""What racing and watching share: the clock, the layout of maze, standings and feed, and the countdown."""

from mazerace.clock import now
from mazerace.game.modes import MODES
from mazerace.game.rules import in_full
from mazerace.game.things import SOUND
from mazerace.game.twists import TWISTS
from mazerace.protocol import messages as m
from mazerace.protocol.race_view import RaceView
from mazerace_client.net.steering import Steering
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.drawing.board.board import Board
from mazerace_client.ui.drawing.board.fixture_marks import until_warning_changes
from mazerace_client.ui.drawing.board.map_view import MapView
from mazerace_client.ui.drawing.board.painter import Placed
from mazerace_client.ui.drawing.board.scene import Scene
from mazerace_client.ui.drawing.board.scenery import scenery_for
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line, Tick
from mazerace_client.ui.drawing.feed import draw_headline
from mazerace_client.ui.drawing.handicap_words import all_handicaps, own_handicap
from mazerace_client.ui.drawing.kept import Kept
from mazerace_client.ui.drawing.letters import draw_sign
from mazerace_client.ui.drawing.race_panel import draw_panel, split
from mazerace_client.ui.drawing.show.title_card import draw_title_card
from mazerace_client.ui.drawing.standings import draw_standings_line
from mazerace_client.ui.screens.room_screen import RoomScreen
from mazerace_client.ui.screens.screen import KeyAction
from mazerace_client.wording import clock, game_name

_COUNTED = 3000
_FADE_CHECK = 500
_GO_TIME = 400
_URGENT = 10_000


class MazeScreen(RoomScreen):
    def __init__(self, session: ServerSession, room: m.RoomState) -> None:
        super().__init__(session, room)
        assert session.player.steering
        self.steering: Steering = session.player.steering
        self.board = Board(session.animator)
        self.map: MapView | None = None
        self._card = Board()
        self._standings = Kept()

    @property
    def view(self) -> RaceView:
        return self.steering.view

    @property
    def sentence(self) -> str:
        """What this racer is to do, or what the game is."""
        mode = MODES[self.view.rules.mode]
        return mode.chaser_sentence if self.view.task.chase else mode.sentence

    @property
    def twist_sentence(self) -> str:
        return TWISTS[self.view.rules.twist].sentence

    @property
    def scenery(self) -> str:
        return scenery_for(self.view.rules.mode, self.view.number)

    @property
    def shows_title_card(self) -> bool:
        return self.player.elapsed < -_COUNTED

    def in_scenery(self, scene: Scene) -> Scene:
        is_lattice = self.view.rules.style != "scatter" and self.room.origin != "custom"
        return scene._replace(scenery=self.scenery, is_lattice=is_lattice)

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
        self.map = None if self.map else MapView(self.session.animator)

    def draw_status(self, canvas: Canvas) -> None:
        """The top line, on a screen that has `clock_items` in it."""
        raise NotImplementedError

    def clock_items(self, canvas: Canvas) -> list[Line]:
        """The time, and then how long it is until a door opens or the race ends."""
        styles, elapsed, deadline = canvas.styles, self.player.elapsed, self.player.deadline
        if self.player.zero is not None and not self.player.is_paused:
            canvas.tick = Tick(100 - elapsed % 100, self.draw_status)
            if elapsed <= self.view.handicap.wait + _COUNTED:
                canvas.again_in(100 - elapsed % 100)
            elif elapsed < self.view.terms.opens_at:
                canvas.again_in(self.view.terms.opens_at - elapsed)
        items: list[Line] = [[(clock(elapsed), styles.normal)]]
        if (shut_for := self.view.terms.opens_at - max(elapsed, 0)) > 0 and not self.view.terms.banking:
            items.append([("opens in ", styles.dim), (clock(shut_for + 999, 0), styles.normal)])
        elif deadline is not None:
            style = styles.bad if deadline - elapsed < _URGENT else styles.hint
            items.append([(f"{clock(deadline - max(elapsed, 0) + 999, 0)} left", style)])
            if (reason := self.player.deadline_reason) and self.view.running:
                items.append([(reason, styles.dim)])
        return items

    def draw_surroundings(self, canvas: Canvas, scene: Scene) -> tuple[Area, bool]:
        """Draw the standings, and return the space left for the maze and whether the chat has a place."""
        area, view, player = canvas.area.trim(1, 1), self.view, self.player
        if scene.footprints or SOUND in scene.things.values():
            canvas.again_in(_FADE_CHECK)
        if view.known.shifters and player.zero is not None:
            canvas.again_in(until_warning_changes(view, player.elapsed))
        if len(view.entrants) == 1:
            return area, False
        board, panel = split(area, canvas.area, self.board.painter(canvas.theme), scene, len(view.entrants))
        facts = view.standings, view.entrants, player.news, player.feed
        if panel:
            self._standings.draw(
                canvas, panel, facts, lambda: draw_panel(canvas, panel, view, player.news, player.feed)
            )
        else:
            line = area.trim(left=1, right=1)._replace(height=1)
            self._standings.draw(canvas, line, facts, lambda: draw_standings_line(canvas, line, view))
        return board, panel is not None

    def draw_over_maze(self, canvas: Canvas, placed: Placed) -> None:
        """The countdown, and then the news."""
        styles, view, area = canvas.styles, self.view, placed.area
        elapsed = self.player.elapsed - view.handicap.wait
        if -_COUNTED <= elapsed < 0:
            draw_sign(canvas, self._clear_of_racer(placed), str(-(elapsed // 1000)), styles.accent)
        elif 0 <= elapsed < _GO_TIME and len(view.entrants) > 1 and not self.steering.steps:
            draw_sign(canvas, self._clear_of_racer(placed), "GO", styles.good)
        spare = max(canvas.area.height - 1 - area.y - area.height, 0)  # Text covers the maze only if it must.
        headline = area._replace(height=area.height + min(spare, 1))
        if not draw_headline(canvas, headline, view, self.player.news, now()) and (line := self.instruction()):
            lines = canvas.wrap([(f" {line} ", styles.strong)], canvas.area.width)
            below = Area(0, area.y + area.height + min(spare - len(lines), 0), canvas.area.width, len(lines))
            canvas.write(
                below if canvas.width(lines[0]) > area.width else below._replace(x=area.x, width=area.width), lines, 0.5
            )

    def _clear_of_racer(self, placed: Placed) -> Area:
        """The left part of the maze, if a sign in the middle would hide where the racer starts."""
        area = placed.area
        across = (placed.area_of(self.steering.square).x - area.x) / max(area.width, 1)
        return area._replace(width=area.width // 3) if self.view.you is not None and 0.3 < across < 0.7 else area

    def instruction(self) -> str:
        if self.player.elapsed - self.view.handicap.wait > _COUNTED or self.steering.steps:
            return ""
        if self.view.rules.party or (self.view.handicap.wait and self.player.elapsed >= 0):  # The game has been taught.
            return own_handicap(self.view) or self.twist_sentence or self.sentence
        return " ".join(filter(None, [self.sentence, self.twist_sentence, own_handicap(self.view)]))

    def draw_title_card(self, canvas: Canvas) -> None:
        styles, rules, room = canvas.styles, self.view.rules, self.room
        lines: list[Line] = [[(self.sentence, styles.strong)]]
        if (name := game_name(in_full(rules))).lower() != rules.mode:
            lines.append([(name, styles.dim)])
        if self.twist_sentence:
            lines.append([(self.twist_sentence, styles.accent)])
        if handicap := own_handicap(self.view):
            lines.append([(handicap, styles.good)])
        if handicaps := all_handicaps(self.view):
            lines.append([(handicaps, styles.dim)])
        if room.vote_note:
            lines.append([(room.vote_note, styles.dim)])
        if room.round == room.rules.rounds > 1:
            lines.append([("The last round counts double.", styles.hint)])
        draw_title_card(canvas, canvas.area.trim(1, 1), self._card, self.view, lines)
        self.draw_foot(canvas, chat_shown=False)
