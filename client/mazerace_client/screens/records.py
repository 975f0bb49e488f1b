"""History, personal bests and the leaderboard."""

from mazerace.messages import RecordsPage
from mazerace_client.drawing.canvas import Canvas, Line
from mazerace_client.drawing.widgets import Column
from mazerace_client.game import Game, Home
from mazerace_client.record_tables import tables
from mazerace_client.screens.replay import show_replay
from mazerace_client.screens.screen import Action, ListScreen


class RecordsScreen(ListScreen[None]):
    """With a `home`, the records are this machine's own, and any race in them can be replayed."""

    about = ("Only fresh mazes rank: not a chosen seed, a maze file, a maze raced here before, hints or bots.",)

    def __init__(self, game: Game, page: RecordsPage, home: Home | None, leaders_first: bool = False) -> None:
        super().__init__(game)
        self._tables = tables(page)
        self._tab = len(self._tables) - 1 if leaders_first else 0
        self._home = home

    def actions(self) -> list[Action]:
        races = self._tables[self._tab].races
        replay = [Action("accept", "replay", lambda: self.open(self._replay))] if self._home and races else []
        return [
            *replay,
            Action("right", "page", lambda: self._turn(1), "←→"),
            Action("next", "", lambda: self._turn(1)),
            Action("left", "", lambda: self._turn(-1)),
            *self.cursor_actions(len(races)),
            *super().actions(),
        ]

    def draw(self, canvas: Canvas) -> None:
        pens, table = canvas.pens, self._tables[self._tab]
        area = self.draw_header(canvas, "Records").trim(top=1, left=1, right=1)
        tabs: Line = [(f" {each.title} ", pens.chosen if each is table else pens.dim) for each in self._tables]
        canvas.write(area, [tabs, [(table.subtitle, pens.dim)]], 0.5)
        area = area.trim(top=2 + bool(table.subtitle and area.height > 14))
        if table.rows:
            columns = [
                Column(title, title in ("#", "time"), title in ("name", "first", "rules")) for title in table.columns
            ]
            self.draw_list(canvas, area, columns, [[[(cell, pens.ink)] for cell in row] for row in table.rows])
        else:
            canvas.write(area.trim(top=1), canvas.wrap([(table.empty, pens.ink)], area.width), 0.5)
        self.draw_footer(canvas)

    def _turn(self, by: int) -> None:
        self._tab, self.cursor = (self._tab + by) % len(self._tables), 0

    async def _replay(self) -> None:
        if self._home:
            await show_replay(self.game, await self._home.replay_file(self._tables[self._tab].races[self.cursor]))
