"""Seat bot files in this player's own game. Each thinks in a process of its own, so none can take the game with it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from mazerace.bots.bot_file import BotFile
from mazerace.errors import MazeraceError, NoConnection, Refusal
from mazerace.text import MAX_NAME
from mazerace_client.account import this_account
from mazerace_client.bots.entries import named
from mazerace_client.bots.live import LiveBot
from mazerace_client.bots.print_log import PrintLog
from mazerace_client.player import Player

_LINES_LEFT_ON_SCREEN = 20  # of what all the bots together have printed


@asynccontextmanager
async def bots_running(
    paths: Sequence[Path], url: str, password: str, leave_word: Callable[[str], None]
) -> AsyncIterator[None]:
    """All are seated before the block begins. `leave_word` is given, at the end, what each printed and its faults."""
    files, account = [BotFile(path) for path in paths], this_account(may_own=False)

    async def play(name: str, file: BotFile, player: Player) -> None:
        log, faults = PrintLog(name), list[str]()
        try:
            await LiveBot(file, player, show=log.add, complain=faults.append).play(waits_for_people=False)
        except NoConnection, Refusal:
            pass  # The host has removed it or stopped the server, and knows that.
        except MazeraceError as error:
            faults.append(str(error))
        finally:
            for line in log.last_words(max(_LINES_LEFT_ON_SCREEN // len(files), 1)):
                leave_word(line)
            if faults:
                leave_word(f"{name} gave up:")
            for line in faults:
                leave_word(line)

    async with AsyncExitStack() as stack:
        players = {}
        for entry in named(files):
            # Each is someone of its own to the server, so that removing one does not fall on the rest, or on the host.
            own_account = account._replace(player=f"{account.player} bot {entry.name}")
            player = Player(url, entry.name[:MAX_NAME], password, numbered=True, account=own_account)
            players[entry.name] = await stack.enter_async_context(player)
            await player.enter()
        tasks = [
            asyncio.create_task(play(name, file, players[name])) for name, file in zip(players, files, strict=True)
        ]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
