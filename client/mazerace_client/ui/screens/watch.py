"""A race that others are running: the whole maze for those who may see it, and the standings for the rest."""

from mazerace.protocol.messages import RoomState
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.drawing.board import Scene, draw_board
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.chat import draw_chat
from mazerace_client.ui.drawing.overview import draw_overview
from mazerace_client.ui.drawing.standings import draw_standings, leading
from mazerace_client.ui.drawing.theme import Tile
from mazerace_client.ui.drawing.widgets import draw_bar, racer_label
from mazerace_client.ui.screens.maze_screen import MazeScreen
from mazerace_client.ui.screens.screen import Action
from mazerace_client.wording import clock, ordinal


class WatchScreen(MazeScreen):
    about = ("Until the race ends, the chat of those who see the whole maze reaches only each other.",)

    def __init__(self, session: ServerSession, room: RoomState) -> None:
        super().__init__(session, room)
        self._followed = self._leader()

    def actions(self) -> list[Action]:
        watching = [Action("next", "follow next", self._follow_next), Action("map", "map", self.toggle_map)]
        shared = [*self.chat_action(), *self.between_races(), *super().actions()]
        return [*watching, *shared] if self.view.open_maze else shared

    def draw(self, canvas: Canvas) -> None:
        styles, view = canvas.styles, self.view
        title: Line = [("Watching", styles.accent)]
        if view.finish:
            title = [(f"Finished {ordinal(view.finish.place)} in {clock(view.finish.time, 2)}", styles.good)]
        items = [title, *self.clock_items(canvas)[bool(view.finish) :]]
        if view.open_maze:
            who = view.entrants[self._followed]
            items.append([("following ", styles.dim), *racer_label(canvas, who.name, who.slot)])
        draw_bar(canvas, 0, [*items, [(self.round_label(), styles.dim)]])
        if view.open_maze:
            self._draw_maze(canvas, view.open_maze)
        else:
            self._draw_standings(canvas)

    def _draw_maze(self, canvas: Canvas, maze: bytearray) -> None:
        view, followed = self.view, self._followed
        area, chat_shown = self.draw_surroundings(canvas)
        focus = view.rivals.get(followed, view.square)
        marks = self.rivals() | self.ends() | {focus: Tile.YOU + view.entrants[followed].slot}
        scene = Scene(view.known.rows, view.known.cols, maze, marks, range(len(maze)))
        if self.zoomed_out:
            draw_overview(canvas, area, scene)
        else:
            draw_board(canvas, area, scene, self.camera, focus)
        self.draw_countdown(canvas, area)
        self.draw_foot(canvas, chat_shown)

    def _draw_standings(self, canvas: Canvas) -> None:
        seat, view = self.player.seat, self.view
        text = "A race is on. The maze stays hidden until it ends."
        if view.you is not None:
            text = "You are out of this race. The maze is shown when it ends."
        elif seat and seat.slot is not None:
            text = "A race is on. You are in the next one."
        area = canvas.area.trim(1, 1, 1, 1).middle(60, len(view.entrants) + 12).trim(top=1)
        lines = canvas.wrap([(text, canvas.styles.normal)], area.width)
        canvas.write(area, lines, 0.5)
        area = area.trim(top=len(lines) + 1)
        rows = min(len(view.entrants), area.height - 2)
        draw_standings(canvas, area.trim(bottom=area.height - rows), view, 0.5)
        draw_chat(canvas, area.trim(top=rows + 1), self.player.chat)
        self.draw_foot(canvas, chat_shown=True)

    def _leader(self) -> int:
        """Of those still running, if any are."""
        order = sorted(leading(self.view), key=lambda racer: racer == self.view.you)
        return next((racer for racer in order if self.view.standings[racer].status == "running"), order[0])

    def _follow_next(self) -> None:
        self._followed = (self._followed + 1) % len(self.view.entrants)
