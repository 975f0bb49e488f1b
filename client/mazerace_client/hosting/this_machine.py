"""What screens may do on the player's own machine: start servers, and read and write files."""

import asyncio
import hashlib
import os
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import mazerace
from mazerace.bots.ghost import Run
from mazerace.files import write_whole
from mazerace.game.course import MazeSource
from mazerace.game.rules import Rules
from mazerace.maze import Maze
from mazerace.protocol.messages import RecordsPage
from mazerace.tour.level import BestRun
from mazerace_client import folders
from mazerace_client.account import Account, this_account
from mazerace_client.hosting.records import end_interrupted_evening, interrupted_evening, read_records
from mazerace_client.listening import Listening
from mazerace_client.typed_paths import completed, dragged_in
from mazerace_client.ui.app.context import ServerAddress
from mazerace_client.wording import counted, some_names
from mazerace_server.rooms.setup import Setup
from mazerace_server.server import Config, Server


class ThisMachine:
    """`bot_files` race against the player whenever they play alone or host."""

    def __init__(self, listening: Listening, bot_files: Sequence[Path] = ()) -> None:
        self.listening = listening
        self._bot_files = bot_files

    @cached_property
    def account(self) -> Account:
        return this_account()

    @property
    def can_serve_ssh(self) -> bool:
        return find_spec("asyncssh") is not None

    @asynccontextmanager
    async def solo(
        self, rules: Rules, source: MazeSource, ghost: Run | None, level: str = ""
    ) -> AsyncIterator[ServerAddress]:
        """The real server, on loopback, with a password that only its own player knows."""
        setup = Setup(
            rules, source, alone=True, ghost=ghost, programs=0 if ghost else len(self._bot_files), level=level
        )
        password = secrets.token_urlsafe()
        async with Server(Config(folders.records_file(), setup, port=0, password=password)) as server:
            yield ServerAddress(server.url, password)

    @asynccontextmanager
    async def bots(self, server: ServerAddress, complain: Callable[[str], None]) -> AsyncIterator[None]:
        if not self._bot_files:
            yield
            return
        from mazerace_client.hosting.bot_processes import bots_running

        async with bots_running(self._bot_files, server.url, server.password, complain):
            yield

    @asynccontextmanager
    async def host(
        self, rules: Rules, source: MazeSource, name: str, for_a_class: bool = False, carries_on: bool = False
    ) -> AsyncIterator[ServerAddress]:
        """In a process of its own, so that the host's drawing never delays a friend's move."""
        from mazerace_client.hosting.child_process import in_background
        from mazerace_client.hosting.serving import serving

        setup = Setup(rules, source, for_a_class=for_a_class)
        evening = await asyncio.to_thread(interrupted_evening) if carries_on else []
        async with in_background(
            serving, setup, self.listening, name, self.account.key, evening, may_be_carried_on=True
        ) as served:
            yield ServerAddress(served.url, self.listening.password, served.invitations())

    async def interrupted_evening(self) -> str:
        if not (rounds := await asyncio.to_thread(interrupted_evening)):
            return ""
        last = rounds[-1]
        names = some_names([entry.name for entry in last.entries])
        if last.place.round < last.place.rules.rounds:
            return f"after round {last.place.round} of {last.place.rules.rounds} with {names}"
        return f"after {counted(len(rounds), 'race')} with {names}"

    async def end_interrupted_evening(self) -> None:
        await asyncio.to_thread(end_interrupted_evening)

    def complete_path(self, typed: str) -> str:
        return completed(typed)

    async def records(self) -> RecordsPage:
        return await asyncio.to_thread(read_records, lambda records: records.page())

    async def tour(self) -> dict[str, BestRun]:
        return await asyncio.to_thread(read_records, lambda records: records.tour())

    async def replay_file(self, race: int | None) -> bytes:
        return await asyncio.to_thread(read_records, lambda records: records.replay_file(race))

    async def load_maze(self, path: str) -> Maze:
        return await asyncio.to_thread(lambda: mazerace.load(dragged_in(path)))

    async def save_maze(self, maze: Maze, path: str) -> None:
        await asyncio.to_thread(lambda: mazerace.save(maze, dragged_in(path)))

    def keep_maze(self, maze: Maze) -> str:
        """Save it under a name of its own, at once, since the game may be ending. Raises BadInput."""
        content = maze.walls + f"{maze.cols} {maze.start} {maze.exits}".encode()
        path = folders.unsaved_mazes() / f"maze-{_stamp(content)}.txt"
        with suppress(OSError):  # The write will say what is wrong.
            path.parent.mkdir(parents=True, exist_ok=True)
        mazerace.save(maze, path)
        return str(path)

    def has_file(self, path: str) -> bool:
        return os.path.lexists(dragged_in(path))

    async def save_replay(self, file: bytes) -> str:
        path = Path(f"race-{_stamp(file)}.mazerace")
        await asyncio.to_thread(write_whole, path, file)
        return path.name

    async def copy(self, text: str) -> bool:
        import pyperclip

        try:
            await asyncio.to_thread(pyperclip.copy, text)
        except pyperclip.PyperclipException, OSError:
            return False
        return True


def _stamp(content: bytes) -> str:
    return f"{datetime.now():%Y%m%d}-{hashlib.sha256(content).hexdigest()[:6]}"
