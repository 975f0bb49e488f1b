"""A server that friends can reach: listening, announced on the LAN, and with its SSH door if one is wanted."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.util import find_spec
from typing import NamedTuple

from mazerace.errors import BadInput
from mazerace.wire import authority
from mazerace_client import folders
from mazerace_client.address import as_typed
from mazerace_client.commands.background import in_background
from mazerace_client.commands.race_flags import Listening
from mazerace_server.announce import announce, reachable_at
from mazerace_server.room import Setup
from mazerace_server.server import Config, Server


class Served(NamedTuple):
    listening_on: str
    url: str
    invitations: tuple[str, ...]


@asynccontextmanager
async def serving(setup: Setup, listening: Listening, name: str) -> AsyncIterator[Served]:
    """Raises BadInput."""
    host, port, password, ssh_port, behind_proxy = listening
    if ssh_port is not None and not find_spec("asyncssh"):
        raise BadInput("--ssh-port needs the ssh extra: run `pip install '.[ssh]'` in the Mazerace folder.")
    config = Config(folders.records_file(), setup, host, port, password, behind_proxy, secrets.token_urlsafe())
    async with AsyncExitStack() as stack:
        server = Server(config)
        door = AsyncExitStack()
        stack.push_async_exit(door)  # It closes after the server, so that its guests are told why.
        await stack.enter_async_context(server)
        address = reachable_at(server.address)[0]
        invitations = [f"mazerace join {as_typed(address, server.port)}"]
        if ssh_port is not None:
            opened = await door.enter_async_context(
                in_background(_ssh_door, host, ssh_port, server.url, config.relay_key, bool(password))
            )
            invitations.append(f"ssh -p {opened} NAME@{address}")
        announcing = asyncio.create_task(
            announce(name, server.address, server.port, bool(password), lambda: len(server.hall.members))
        )
        stack.push_async_callback(asyncio.wait, [announcing])
        stack.callback(announcing.cancel)
        yield Served(f"ws://{authority(host or '0.0.0.0', server.port)}", server.url, tuple(invitations))


@asynccontextmanager
async def _ssh_door(host: str, port: int, url: str, relay_key: str, locked: bool) -> AsyncIterator[int]:
    from mazerace_client.commands.ssh_door import ssh_door  # asyncssh loads only in the door's own process.

    async with ssh_door(host, port, url, relay_key, locked) as opened:
        yield opened
