"""What every screen is given: the terminal, the player's preferences, their machine, and the way to other screens."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct, field

from mazerace.bots.ghost import Run
from mazerace.clock import NEVER
from mazerace.game.course import MazeSource
from mazerace.game.rules import DEFAULT, Rules
from mazerace.maze import Maze
from mazerace.protocol.messages import MAIN_ROOM, RecordsPage
from mazerace.tour.level import BestRun, Level
from mazerace_client.account import Account
from mazerace_client.draft import Draft
from mazerace_client.listening import Listening
from mazerace_client.player import Player
from mazerace_client.ui.app.keymap import Keymap
from mazerace_client.ui.app.line_editor import LineEditor
from mazerace_client.ui.app.terminal_app import TerminalApp
from mazerace_client.ui.drawing.board.animator import Animator


class ServerAddress(NamedTuple):
    """A server that this player has started, and what friends type to reach it, each time that this changes."""

    url: str
    password: str
    invitations: AsyncIterator[tuple[str, ...]] | None = None


class Attempt(Struct):
    """One try at a level of the tour. `ghost` is when the best run came to each square."""

    level: Level
    best: BestRun | None
    ghost: list[tuple[int, int]]
    has_next: bool
    then: Literal["again", "next", "back"] = "back"


class LocalMachine(Protocol):
    """What a player can do on their own machine. A guest over SSH can do none of it."""

    listening: Listening

    @property
    def can_serve_ssh(self) -> bool: ...

    def bots(self, server: ServerAddress, complain: Callable[[str], None]) -> AbstractAsyncContextManager[None]: ...

    def complete_path(self, typed: str) -> str: ...

    def solo(
        self, rules: Rules, source: MazeSource, ghost: Run | None, level: str = ""
    ) -> AbstractAsyncContextManager[ServerAddress]: ...

    def host(
        self, rules: Rules, source: MazeSource, name: str, for_a_class: bool = False, carries_on: bool = False
    ) -> AbstractAsyncContextManager[ServerAddress]: ...

    async def interrupted_evening(self) -> str:
        """How far an evening had got whose server went before it was over. Empty if there is none."""

    async def end_interrupted_evening(self) -> None: ...

    async def records(self) -> RecordsPage: ...

    async def tour(self) -> dict[str, BestRun]: ...

    async def replay_file(self, race: int | None) -> bytes: ...

    async def load_maze(self, path: str) -> Maze: ...

    async def save_maze(self, maze: Maze, path: str) -> None: ...

    def keep_maze(self, maze: Maze) -> str: ...

    def has_file(self, path: str) -> bool: ...

    async def save_replay(self, file: bytes) -> str: ...

    async def copy(self, text: str) -> bool:
        """Returns whether there is a clipboard to put it on."""


class Destinations(Protocol):
    """Where a screen can send the player. Each call returns when the player comes back."""

    async def play_alone(self, rules: Rules, source: MazeSource, ghost: Run | None = None) -> None: ...

    async def tour(self, number: int | None = None) -> None: ...

    async def try_level(self, level: Level, best: BestRun | None, has_next: bool) -> Attempt: ...

    async def host(self, rules: Rules, source: MazeSource, watch: bool = False) -> None: ...

    async def edit(self, offers: bool = False) -> MazeSource | None: ...

    async def ask_name(self) -> None: ...

    async def join(self, address: str, room: str = MAIN_ROOM, password: str = "", watch: bool = False) -> None: ...

    async def find_game(self, room: str = MAIN_ROOM, password: str = "", watch: bool = False) -> None: ...

    async def choose_rules(self, rules: Rules, verb: str, fixed: tuple[str, ...] = ()) -> Rules | None: ...

    async def records(self, page: RecordsPage, local: bool, leaders_first: bool = False) -> None: ...

    async def replay(self, file: bytes) -> None: ...

    async def race_ghost(self, file: bytes, racer: int) -> None: ...

    async def race_challenge(self, text: str) -> None: ...

    async def rooms(self, session: ServerSession) -> None: ...

    async def lobby(self, session: ServerSession) -> None: ...


class AppContext(Struct):
    app: TerminalApp
    navigation: Callable[[AppContext], Destinations]
    name: str
    numbered: bool = True
    keys: Keymap = field(default_factory=Keymap)
    rules: Rules = DEFAULT  # The last that were chosen, to prefill menus.
    machine: LocalMachine | None = None
    headers: dict[str, str] | None = None
    account: Callable[[], Account | None] = lambda: None  # Playing alone needs none, so it is fetched when wanted.
    name_is_a_guess: bool = False  # It is the login name, and the player has yet to be asked.
    always_run: bool = False
    draft: Draft | None = None  # The editor goes on with it.
    farewell: list[str] = field(default_factory=list)  # Printed once the terminal is back to normal.
    scores: list[str] = field(default_factory=list)  # Of a server that has stopped, likewise.

    @property
    def go(self) -> Destinations:
        return self.navigation(self)

    def player(self, address: str, password: str = "", known: bool = True) -> Player:
        account = self.account() if known else None
        return Player(
            address, self.name, password, numbered=self.numbered, headers=self.headers, account=account, person=True
        )

    def last_words(self) -> list[str]:
        return [*self.scores, *self.farewell]


class ServerSession(Struct):
    """One stay on a server. It outlasts the screens, and so does a line of chat that is half typed."""

    context: AppContext
    player: Player
    private: bool = False  # The server is this player's own, for playing alone.
    invitations: tuple[str, ...] = ()  # Only a host has these.
    locked: bool = False
    watch: bool = False
    projector: bool = False  # The host watches, on a screen for a whole room to read.
    way_back: str | None = MAIN_ROOM  # Where leaving a room for playing alone leads.
    attempt: Attempt | None = None
    asked_name: bool = False
    draft: LineEditor | None = None
    chat_at: int = -NEVER
    animator: Animator = field(default_factory=Animator)  # One for each race, so that an effect outlasts a screen.
