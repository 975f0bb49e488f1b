"""A race that others are running: the whole maze for those who may see it, and the standings for the rest."""

from functools import partial

from mazerace.protocol import messages as m
from mazerace_client.ui.drawing.board import Scene, draw_board
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.letters import draw_largest
from mazerace_client.ui.drawing.map_view import MapView
from mazerace_client.ui.drawing.marks import marks_of, rival_marks
from mazerace_client.ui.drawing.standings import leading
from mazerace_client.ui.drawing.theme import Tile
from mazerace_client.ui.drawing.widgets import draw_bar, racer_label
from mazerace_client.ui.screens.map_actions import map_actions
from mazerace_client.ui.screens.maze_screen import MazeScreen
from mazerace_client.ui.screens.screen import KeyAction
from mazerace_client.wording import clock, ordinal

_CLOCK_HEIGHT = 12


class WatchScreen(MazeScreen):
    about = ("Until the race ends, the chat of those who see the whole maze reaches only each other.",)
    _chosen: int | None = None

    @property
    def _followed(self) -> int:
        """Whoever was chosen, for as long as they run, and otherwise the leader of those who still do."""
        running = self._running()
        return self._chosen if self._chosen in running else next(iter(running), self.view.you or 0)

    def actions(self) -> list[KeyAction]:
        actions, seat, shown = [], self.player.seat, self.view.open_maze is not None
        if seat and seat.owner and seat.slot is None and not self.view.rules.open_view:
            toggle = partial(self.player.send, m.ShowMaze(not shown))
            actions.append(KeyAction("show_maze", "hide the maze" if shown else "show the maze", toggle))
        if shown:
            actions += [KeyAction("next", "follow next", self._follow_next), KeyAction("map", "map", self.toggle_map)]
            actions += map_actions(self.map, with_arrows=True) if self.map else []
        return [*actions, *self.chat_action(), *self.between_races(), *super().actions()]

    def draw(self, canvas: Canvas) -> None:
        styles, view = canvas.styles, self.view
        title: Line = [("Watching", styles.accent)]
        if finish := view.finish:
            place = f" {ordinal(finish.place)}" if finish.place else ""
            title = [(f"Finished{place} in {clock(finish.time, 2)}", styles.good)]
        items = [title, *self.clock_items(canvas)[bool(view.finish) :]]
        if self.session.projector:
            items += [[(command, styles.good)] for command in self.join_commands()[:1]]
        elif view.open_maze:
            who = view.entrants[self._followed]
            items.append([("following ", styles.dim), *racer_label(canvas, who.name, who.slot)])
        draw_bar(canvas, 0, [*items, [(self.round_label(), styles.dim)]])
        if view.open_maze:
            self._draw_maze(canvas, view.open_maze)
        else:
            self._draw_standings(canvas)

    def _draw_maze(self, canvas: Canvas, maze: bytearray) -> None:
        view, followed, everywhere = self.view, self._followed, range(len(maze))
        area, chat_shown = self.draw_surroundings(canvas)
        focus = view.rivals.get(followed, view.square)
        marks = rival_marks(view) | marks_of(view, self.player.elapsed, ())
        marks |= {
            square: Tile.YOU + view.entrants[r].slot
            for r in self._running()
            if (square := view.rivals.get(r)) is not None
        }
        scene = Scene(view.known.rows, view.known.cols, maze, marks, everywhere)
        if self.map:
            self.map.draw(canvas, area, scene, focus)
        elif self.session.projector:
            MapView().draw(canvas, area, scene, focus)
        else:
            area = draw_board(canvas, area, scene, self.camera, focus)
        self.draw_over_maze(canvas, area)
        self.draw_foot(canvas, chat_shown)

    def _draw_standings(self, canvas: Canvas) -> None:
        seat, view = self.player.seat, self.view
        text = self.sentence if self.session.projector else "A race is on. The maze stays hidden until it ends."
        if view.you is not None:
            text = "You are out of this race. The maze is shown when it ends."
        elif seat and seat.slot is not None:
            text = "A race is on. You are in the next one."
        area = canvas.area.trim(1, 1, 1, 1)
        if self.session.projector and area.height >= len(view.entrants) + 2 * _CLOCK_HEIGHT:
            draw_largest(
                canvas, area._replace(height=_CLOCK_HEIGHT), clock(self.player.elapsed, 0), canvas.styles.accent
            )
            area = area.trim(top=_CLOCK_HEIGHT)
        area = area.middle(area.width, len(view.entrants) + 14).trim(top=1)
        lines = canvas.wrap([(text, canvas.styles.strong)], area.width)
        canvas.write(area, lines, 0.5)
        self.draw_panel(canvas, area.trim(top=len(lines) + 1), 0.5)
        if self.player.elapsed < 0 and self.session.watch:
            self.draw_over_maze(canvas, area)
        self.draw_foot(canvas, chat_shown=True)

    def _running(self) -> list[int]:
        return [racer for racer in leading(self.view) if self.view.standings[racer].status in ("running", "away")]

    def _follow_next(self) -> None:
        running = sorted(self._running())
        self._chosen = next((racer for racer in running if racer > self._followed), next(iter(running), None))
        if self.map:
            self.map.camera.release()
