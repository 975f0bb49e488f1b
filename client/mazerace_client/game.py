"""What every screen is given: the stage, the player's preferences, and what this machine lets them do."""

from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Protocol

from msgspec import Struct, field

from mazerace.course import Choice
from mazerace.messages import RecordsPage
from mazerace.replay import Run
from mazerace.rules import DEFAULT, Rules
from mazerace_client.keys import Keymap
from mazerace_client.player import Player
from mazerace_client.stage import Stage


class Doorway(NamedTuple):
    """A server that this player has started, and what friends type to reach it."""

    url: str
    password: str
    invitations: tuple[str, ...] = ()


class Home(Protocol):
    """What a player can do on their own machine. A guest over SSH has no home, and so can do none of it."""

    def solo(self, rules: Rules, choice: Choice, ghost: Run | None) -> AbstractAsyncContextManager[Doorway]: ...

    def host(self, rules: Rules, choice: Choice, name: str) -> AbstractAsyncContextManager[Doorway]: ...

    async def records(self) -> RecordsPage: ...

    async def replay_file(self, race: int | None) -> bytes: ...

    async def read_maze(self, path: str) -> Choice: ...

    async def save_replay(self, file: bytes) -> str: ...


class Game(Struct):
    stage: Stage
    name: str
    numbered: bool = True
    keys: Keymap = field(default_factory=Keymap)
    rules: Rules = DEFAULT  # The last that were chosen, to prefill menus.
    home: Home | None = None
    headers: dict[str, str] | None = None
    always_run: bool = False
    farewell: list[str] = field(default_factory=list)  # Printed once the terminal is back to normal.

    def player(self, address: str, password: str = "") -> Player:
        return Player(address, self.name, password, self.numbered, self.headers)
