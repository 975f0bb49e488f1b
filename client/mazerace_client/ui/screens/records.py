"""History, personal bests and the leaderboard."""

from mazerace.protocol.messages import RecordsPage
from mazerace_client.record_tables import tables
from mazerace_client.ui.app.context import AppContext, LocalMachine
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.widgets import Column
from mazerace_client.ui.screens.screen import KeyAction, ListScreen


class RecordsScreen(ListScreen[None]):
    """With a `machine`, the records are this machine's own, and any race in them can be replayed."""

    about = (
        "A time ranks only if you ran it alone, with no hints, on a maze that nobody could have shown you.",
        "Form is five runs in a row against par, without the best and the worst. Lower is better.",
    )

    def __init__(
        self, context: AppContext, page: RecordsPage, machine: LocalMachine | None, leaders_first: bool = False
    ) -> None:
        super().__init__(context)
        self._tables = tables(page)
        self._tab = len(self._tables) - 1 if leaders_first else 0
        self._machine = machine

    @property
    def row_count(self) -> int:
        return len(self._tables[self._tab].races)

    def actions(self) -> list[KeyAction]:
        races = self._tables[self._tab].races
        replay = [KeyAction("accept", "replay", lambda: self.open(self._replay))] if self._machine and races else []
        return [
            *replay,
            KeyAction("right", "page", lambda: self._turn(1), ("left", "right")),
            KeyAction("next", "", lambda: self._turn(1)),
            KeyAction("left", "", lambda: self._turn(-1)),
            *self.cursor_actions(),
            *super().actions(),
        ]

    def draw(self, canvas: Canvas) -> None:
        styles, table = canvas.styles, self._tables[self._tab]
        area = self.draw_header(canvas, "Records").trim(top=1, left=1, right=1)
        tabs: Line = [(f" {each.title} ", styles.chosen if each is table else styles.dim) for each in self._tables]
        canvas.write(area, [tabs, [(table.subtitle, styles.dim)]], 0.5)
        area = area.trim(top=2 + bool(table.subtitle and area.height > 14))
        if table.rows:
            columns = [
                Column(title, title in ("#", "time"), title in ("name", "first", "rules")) for title in table.columns
            ]
            self.draw_list(canvas, area, columns, [[[(cell, styles.normal)] for cell in row] for row in table.rows])
        else:
            canvas.write(area.trim(top=1), canvas.wrap([(table.empty, styles.normal)], area.width), 0.5)
        self.draw_footer(canvas)

    def _turn(self, by: int) -> None:
        self._tab, self._cursor = (self._tab + by) % len(self._tables), 0

    async def _replay(self) -> None:
        if self._machine:
            await self.context.go.replay(await self._machine.replay_file(self._tables[self._tab].races[self.cursor]))
