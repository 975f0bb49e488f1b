"""Choose a game from those on the LAN, or type an address."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from mazerace.clock import now
from mazerace.errors import NoConnection
from mazerace.protocol.messages import MAIN_ROOM
from mazerace_client.ui.app.context import AppContext
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.widgets import Column
from mazerace_client.ui.screens.dialogs import Prompt
from mazerace_client.ui.screens.screen import KeyAction, ListScreen
from mazerace_client.wording import counted

if TYPE_CHECKING:
    from mazerace_client.net.discovery import Found

_SEARCH_TIME = 2500


class FindScreen(ListScreen[None]):
    about = ("Some networks keep machines from finding each other. The host's lobby shows an address to type.",)

    def __init__(self, context: AppContext, room: str = MAIN_ROOM, password: str = "", watch: bool = False) -> None:
        super().__init__(context)
        self._join = partial(context.go.join, room=room, password=password, watch=watch)
        self._games: list[Found] = []
        self._opened_at = now()
        self._trouble = "No games found on this network yet."
        self._typed = ""

    async def show(self) -> None:
        search = self.context.app.start_task(self._search())
        try:
            await super().show()
        finally:
            search.cancel()
            await asyncio.wait([search])

    @property
    def row_count(self) -> int:
        return len(self._games) + 1

    def actions(self) -> list[KeyAction]:
        label = "join" if self.cursor < len(self._games) else "type an address"
        choose = KeyAction("accept", label, lambda: self.open(self._choose))
        return [choose, *self.cursor_actions(), *super().actions()]

    def draw(self, canvas: Canvas) -> None:
        styles, area = canvas.styles, self.draw_header(canvas, "Join a game")
        rows: list[list[Line]] = [
            [
                [(found.name, styles.strong)],
                [(found.address, styles.normal)],
                [(counted(found.players, "player"), styles.dim)],
                [("password" if found.locked else "", styles.hint)],
            ]
            for found in self._games
        ]
        rows.append([[("Type an address", styles.normal)], [], [], []])
        text = "Games on your network:" if self._games else f"{self._trouble} Try the address in the host's lobby."
        if not self._games and (left := self._opened_at + _SEARCH_TIME - now()) > 0:
            text = "Looking for games…"
            canvas.again_in(left)
        lines = canvas.wrap([(text, styles.dim)], area.width - 4)
        area = area.trim(1, 1, 1, 1).middle(area.width, len(lines) + 1 + len(rows))
        canvas.write(area, lines, 0.5)
        self.draw_list(
            canvas, area.trim(top=len(lines) + 1), (Column(stretchy=True), Column(), Column(), Column()), rows
        )
        self.draw_footer(canvas)

    async def _search(self) -> None:
        from mazerace_client.net.discovery import browse  # zeroconf is slow to load.

        try:
            await browse(self._list)
        except NoConnection as error:
            self._trouble = str(error)

    def _list(self, games: list[Found]) -> None:
        self._games = games
        self.context.app.refresh_soon()

    async def _choose(self) -> None:
        if self.cursor < len(self._games):
            await self._join(self._games[self.cursor].address)
        elif typed := await Prompt(
            self.context, "The host's address, such as 192.168.1.20:", answer=self._typed
        ).show():
            self._typed = typed
            await self._join(typed)
        else:
            return
        self.close()
