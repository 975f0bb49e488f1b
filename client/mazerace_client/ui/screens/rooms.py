"""The rooms of a server: enter one, make one, or play alone."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Literal

from mazerace.errors import MazeraceError
from mazerace.game.rules import MAX_RACERS
from mazerace.protocol import messages as m
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.widgets import Column
from mazerace_client.ui.screens.changing_rooms import may_change_room, play_alone_here
from mazerace_client.ui.screens.dialogs import Prompt, waiting
from mazerace_client.ui.screens.screen import KeyAction, ListScreen
from mazerace_client.wording import summary

_REFRESH_EVERY = 2  # seconds


class RoomsScreen(ListScreen[bool]):
    """Closes with True if the player backs out."""

    about = ("An unlisted room is not shown here: friends enter it by its code.",)

    def __init__(self, session: ServerSession) -> None:
        super().__init__(session.context)
        self._session, self._player = session, session.player
        self._rooms: list[m.RoomInfo] = []
        self._listed = False  # Until the list has come, nobody can say which row a key would choose.
        self._other_rows: dict[str, Callable[[], Awaitable[None]]] = {
            "Enter a code": self._by_code,
            "New room": partial(self._create, "listed"),
            "New unlisted room": partial(self._create, "unlisted"),
        }

    @property
    def takes_keys(self) -> bool:
        return self._listed and super().takes_keys

    @property
    def shares_a_server(self) -> bool:
        return True

    def is_cancelled_by(self, key: str) -> bool:
        return not self._listed and super().takes_keys and self.context.keys.means(key, "leave")

    async def show(self) -> bool | None:
        listing = self.context.app.start_task(self._keep_listing())
        try:
            return await super().show()
        finally:
            listing.cancel()

    @property
    def row_count(self) -> int:
        return len(self._rooms) + len(self._other_rows)

    def actions(self) -> list[KeyAction]:
        return [
            KeyAction("accept", "go", lambda: self.open(self._choose)),
            *self.cursor_actions(),
            KeyAction("alone", "play alone here", lambda: self.open(self._play_alone)),
            self.help_action(),
            KeyAction("leave", "back" if self._player.room else "leave", lambda: self.close(True)),
        ]

    def draw(self, canvas: Canvas) -> None:
        styles, area = canvas.styles, self.draw_header(canvas, "Rooms")
        rows: list[list[Line]] = [
            [
                [(room.code, styles.accent), (f"  {room.host}", styles.normal)],
                [(f"{room.racers}/{MAX_RACERS}", styles.normal)],
                [("racing" if room.phase == "race" else "waiting", styles.dim)],
                [(summary(room.rules, room.size), styles.dim)],
            ]
            for room in self._rooms
        ]
        rows += [[[(label, styles.strong)], [], [], []] for label in self._other_rows]
        columns = Column(), Column(align=1), Column(), Column()
        self.draw_list(canvas, area.trim(1, 1, 1, 1).middle(area.width, len(rows)), columns, rows)
        self.draw_footer(canvas)

    async def _keep_listing(self) -> None:
        while not self._player.ended:
            with suppress(MazeraceError):
                rooms = (await self._player.ask(m.AskRooms(), m.RoomList)).rooms
                if self._rooms and self.cursor >= len(self._rooms):
                    self._cursor += len(rooms) - len(self._rooms)
                self._rooms = rooms
            self._listed = True
            self.context.app.screens_changed()
            await asyncio.sleep(_REFRESH_EVERY)

    async def _choose(self) -> None:
        if self.cursor < len(self._rooms):
            await self._enter(self._rooms[self.cursor].code)
        else:
            await list(self._other_rows.values())[self.cursor - len(self._rooms)]()

    async def _enter(self, code: str) -> None:
        if self._player.room and self._player.room.code == code:
            self.close()
        elif await may_change_room(self._session):
            await waiting(self.context, "Entering…", self._player.enter(code, self._session.watch))

    async def _play_alone(self) -> None:
        await play_alone_here(self._session)

    async def _by_code(self) -> None:
        if code := await Prompt(self.context, "The room's code:", 8).show():
            await self._enter(code.strip().upper())

    async def _create(self, access: Literal["listed", "unlisted"]) -> None:
        if await may_change_room(self._session) and (
            rules := await self.context.go.choose_rules(self.context.rules, "make the room")
        ):
            await waiting(self.context, "Making a room…", self._player.create(rules, access))
