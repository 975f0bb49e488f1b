"""A race that others are running: the whole maze for those who may see it, and a race along lanes for the rest."""

from functools import partial

from mazerace.clock import now
from mazerace.protocol import messages as m
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.drawing.board.board import Board
from mazerace_client.ui.drawing.board.race_scenes import open_scene
from mazerace_client.ui.drawing.board.scene import MOST_TAGS
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.show.lanes import STEP_TIME, Lanes
from mazerace_client.ui.drawing.standings import leading
from mazerace_client.ui.drawing.widgets import draw_bar, racer_label
from mazerace_client.ui.screens.map_actions import map_actions
from mazerace_client.ui.screens.screen import KeyAction
from mazerace_client.ui.screens.steered_screen import SteeredScreen
from mazerace_client.wording import clock, ordinal, short

_LINES_A_LANE = 3


class WatchScreen(SteeredScreen):
    about = ("Until the race ends, the chat of those who see the whole maze reaches only each other.",)

    def __init__(self, session: ServerSession, room: m.RoomState) -> None:
        super().__init__(session, room)
        self._chosen: int | None = None
        self._lanes, self._lanes_board = Lanes(len(self.view.entrants)), Board()

    @property
    def _followed(self) -> int:
        """Whoever was chosen, for as long as they run, and otherwise the leader of those who still do."""
        running = self._running()
        return self._chosen if self._chosen in running else next(iter(running), self.view.you or 0)

    @property
    def _follows_lantern(self) -> bool:
        return self.is_steered and self._chosen not in self._running()

    @property
    def is_steered(self) -> bool:
        return self.player.flying is not None

    def steer(self, action: str, is_repeat: bool = False, is_down: bool = False) -> None:
        self._chosen = None
        super().steer(action, is_repeat, is_down)

    def actions(self) -> list[KeyAction]:
        actions, seat, shown = [], self.player.seat, self.view.open_maze is not None
        if seat and seat.owner and seat.slot is None and not self.view.rules.open_view:
            toggle = partial(self.player.send, m.ShowMaze(not shown))
            actions.append(KeyAction("show_maze", "hide the maze" if shown else "show the maze", toggle))
        if self.is_steered:
            actions.append(self.move_action("fly"))
        if shown:
            actions += [KeyAction("next", "follow next", self._follow_next), KeyAction("map", "map", self.toggle_map)]
            actions += map_actions(self.map, with_arrows=not self.is_steered) if self.map else []
        return [*actions, *self.chat_action(), *self.between_races(), *super().actions()]

    def draw_status(self, canvas: Canvas) -> None:
        styles, view = canvas.styles, self.view
        title: Line = [("Watching", styles.accent)]
        if finish := view.finish:
            place = f" {ordinal(finish.place)}" if finish.place else ""
            title = [(f"Finished{place} in {clock(finish.time, 2)}", styles.good)]
        items = [title, *self.clock_items(canvas)[bool(view.finish) :]]
        if self.session.projector:
            items += [[(command, styles.good)] for command in self.join_commands()[:1]]
        elif self._follows_lantern:
            items.append([("flying your lantern", styles.hint)])
        elif view.open_maze:
            who = view.entrants[self._followed]
            items.append([("following ", styles.dim), *racer_label(canvas, who.name, who.slot)])
        draw_bar(canvas, 0, [*items, [(self.round_label(), styles.dim)]])

    def draw(self, canvas: Canvas) -> None:
        self.note_drawn()
        self.draw_status(canvas)
        if self.shows_title_card:
            self.draw_title_card(canvas)
        elif self.view.open_maze:
            self._draw_maze(canvas)
        else:
            self._draw_lanes(canvas)

    def _draw_maze(self, canvas: Canvas) -> None:
        view, followed = self.view, self._followed
        lantern = self.player.flying.square if self.player.flying else None
        focus = lantern if lantern is not None and self._follows_lantern else view.rivals.get(followed, view.square)
        scene = self.in_scenery(open_scene(view, focus, self.player.elapsed, lantern=lantern))
        tags_all = (self.session.projector or self.is_steered) and len(view.entrants) <= MOST_TAGS
        figures = [
            figure._replace(tag=short(view.entrants[figure.racer].name))
            if figure.part != "lantern" and (figure.racer == followed or tags_all)
            else figure
            for figure in scene.figures
        ]
        scene = scene._replace(figures=figures)
        area, chat_shown = self.draw_surroundings(canvas, scene)
        if self.map:
            placed = self.map.draw(canvas, area, scene, now())
        else:
            size = self.board.painter(canvas.theme).largest_size(scene, area) if self.session.projector else None
            placed = self.board.draw(canvas, area, scene, now(), size)
        self.draw_over_maze(canvas, placed)
        self.draw_foot(canvas, chat_shown)

    def _draw_lanes(self, canvas: Canvas) -> None:
        most_lanes = max((canvas.area.height - 7) // _LINES_A_LANE, 1)
        scene = self._lanes.scene(self.view, self.player.elapsed, most_lanes)._replace(scenery=self.scenery)
        canvas.again_in(STEP_TIME)
        area, chat_shown = self.draw_surroundings(canvas, scene)
        lines = canvas.wrap([(self._why_hidden(), canvas.styles.strong)], area.width)
        below = area.trim(top=len(lines) + 1)
        size = self._lanes_board.painter(canvas.theme).largest_size(scene, below)
        placed = self._lanes_board.draw(canvas, below, scene, now(), size)
        canvas.write(Area(area.x, placed.area.y - len(lines) - 1, area.width, len(lines)), lines, 0.5)
        self.draw_over_maze(canvas, placed)
        self.draw_foot(canvas, chat_shown)

    def _why_hidden(self) -> str:
        seat = self.player.seat
        if self.view.you is not None:
            return "You are out of this race. The maze is shown when it ends."
        if seat and seat.slot is not None:
            return "A race is on. You are in the next one."
        return self.sentence if self.session.projector else "A race is on. The maze stays hidden until it ends."

    def instruction(self) -> str:
        if self.is_steered and self.view.you not in self.view.lanterns:
            return "You are home! Fly your lantern over the maze, to light the way for the others."
        return super().instruction() if self.view.open_maze else ""

    def _running(self) -> list[int]:
        return [racer for racer in leading(self.view) if self.view.standings[racer].status in ("running", "away")]

    def _follow_next(self) -> None:
        running = sorted(self._running())
        self._chosen = next((racer for racer in running if racer > self._followed), next(iter(running), None))
        if self.map:
            self.map.camera.release()
