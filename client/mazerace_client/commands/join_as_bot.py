"""`mazerace join --bot`"""

import asyncio
import gc
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click

from mazerace.bots.bot_file import BotFile
from mazerace.errors import BadInput, NoConnection
from mazerace.text import MAX_NAME, checked_name, printable, tidy
from mazerace_client.account import this_account
from mazerace_client.bots.live import LiveBot
from mazerace_client.player import Player
from mazerace_client.stop_requests import on_stop_request

_SEARCH_TIME = 3  # seconds


def join_as_bot(path: Path, flags: dict[str, Any]) -> None:
    file = BotFile(path)
    name = checked_name(tidy(path.stem)[:MAX_NAME] if flags["name"] is None else flags["name"])

    async def run() -> None:
        address, account = flags["address"] or await _only_game(), this_account(may_own=False)
        player = Player(address, name, flags["password"], numbered=flags["name"] is None, account=account)
        async with player:
            await player.enter(flags["room"])
            click.echo(printable(f"{name} is in the game at {address}. Ctrl-C takes it out."))
            bot = LiveBot(file, player, show=click.echo, complain=partial(click.echo, err=True))
            playing = asyncio.create_task(bot.play(say=click.echo))
            with on_stop_request(playing.cancel), suppress(asyncio.CancelledError):
                await playing

    gc.enable()
    asyncio.run(run())


async def _only_game() -> str:
    from mazerace_client.net.discovery import Found, browse

    games: list[Found] = []

    def note(found: list[Found]) -> None:
        games[:] = found

    with suppress(TimeoutError):
        await asyncio.wait_for(browse(note), _SEARCH_TIME)
    if not games:
        raise NoConnection("No game was found on this network: give its address.")
    if len(games) > 1:
        raise BadInput(f"There are several games here: give one of {', '.join(game.address for game in games)}.")
    return games[0].address
