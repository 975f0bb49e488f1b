"""The rooms of a server: enter one, make one, or play alone."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Literal

from mazerace import messages as m
from mazerace.errors import MazeraceError
from mazerace.rules import DEFAULT, MAX_RACERS
from mazerace_client.drawing.canvas import Canvas, Line
from mazerace_client.drawing.widgets import Column
from mazerace_client.game import Game
from mazerace_client.player import Player
from mazerace_client.screens.dialogs import Prompt, waiting
from mazerace_client.screens.rules_form import RulesForm
from mazerace_client.screens.screen import Action, ListScreen
from mazerace_client.wording import summary

_REFRESH_EVERY = 2  # seconds


class RoomsScreen(ListScreen[bool]):
    """Closes with True if the player backs out."""

    about = ("An unlisted room is not shown here: friends enter it by its code.",)

    def __init__(
        self, game: Game, player: Player, watch: bool, may_go: Callable[[], Awaitable[bool]] | None = None
    ) -> None:
        super().__init__(game)
        self._player, self._watch, self._may_go = player, watch, may_go
        self._rooms: list[m.RoomInfo] = []
        self._listed = False  # Until the list has come, nobody can say which row a key would choose.
        self._errands: dict[str, Callable[[], Awaitable[None]]] = {
            "Enter a code": self._by_code,
            "New room": partial(self._create, "listed"),
            "New unlisted room": partial(self._create, "unlisted"),
        }

    @property
    def takes_keys(self) -> bool:
        return self._listed and super().takes_keys

    def is_cancelled_by(self, key: str) -> bool:
        return not self._listed and super().takes_keys and self.game.keys.means(key, "leave")

    async def show(self) -> bool | None:
        listing = asyncio.create_task(self._keep_listing())
        try:
            return await super().show()
        finally:
            listing.cancel()

    def actions(self) -> list[Action]:
        return [
            Action("accept", "go", lambda: self.open(self._choose)),
            *self.cursor_actions(len(self._rooms) + len(self._errands)),
            Action("alone", "play alone here", lambda: self.open(self._play_alone)),
            self.help_action(),
            Action("leave", "back" if self._player.room else "leave", lambda: self.close(True)),
        ]

    def draw(self, canvas: Canvas) -> None:
        pens, area = canvas.pens, self.draw_header(canvas, "Rooms")
        rows: list[list[Line]] = [
            [
                [(room.code, pens.accent), (f"  {room.host}", pens.ink)],
                [(f"{room.racers}/{MAX_RACERS}", pens.ink)],
                [("racing" if room.phase == "race" else "waiting", pens.dim)],
                [(summary(room.rules, room.size), pens.dim)],
            ]
            for room in self._rooms
        ]
        rows += [[[(label, pens.strong)], [], [], []] for label in self._errands]
        columns = Column(), Column(align=1), Column(), Column()
        self.draw_list(canvas, area.trim(1, 1, 1, 1).middle(area.width, len(rows)), columns, rows)
        self.draw_footer(canvas)

    async def _keep_listing(self) -> None:
        while not self._player.ended:
            with suppress(MazeraceError):
                rooms = (await self._player.ask(m.AskRooms(), m.Rooms)).rooms
                if self._rooms and self.cursor >= len(self._rooms):
                    self.cursor += len(rooms) - len(self._rooms)
                self._rooms = rooms
            self._listed = True
            self.game.stage.screens_changed()
            await asyncio.sleep(_REFRESH_EVERY)

    async def _choose(self) -> None:
        if self.cursor < len(self._rooms):
            await self._enter(self._rooms[self.cursor].code)
        else:
            await list(self._errands.values())[self.cursor - len(self._rooms)]()

    async def _may_leave(self) -> bool:
        return not self._may_go or await self._may_go()

    async def _enter(self, code: str) -> None:
        if self._player.room and self._player.room.code == code:
            self.close()
        elif await self._may_leave():
            await waiting(self.game, "Entering…", self._player.enter(code, self._watch))

    async def _play_alone(self) -> None:
        if await self._may_leave():
            await waiting(self.game, "Making a room…", self._player.create(DEFAULT, "alone"))

    async def _by_code(self) -> None:
        if code := await Prompt(self.game, "The room's code:", 8).show():
            await self._enter(code.strip().upper())

    async def _create(self, access: Literal["listed", "unlisted"]) -> None:
        if await self._may_leave() and (rules := await RulesForm(self.game, self.game.rules, "make the room").show()):
            await waiting(self.game, "Making a room…", self._player.create(rules, access))
