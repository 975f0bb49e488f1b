"""A server that friends can reach: listening, announced on the LAN, and open to SSH guests if that is wanted."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from mazerace.errors import BadInput
from mazerace.game.course import MazeSource
from mazerace.game.rules import Rules
from mazerace.protocol.wire import authority
from mazerace_client import folders
from mazerace_client.hosting.child_process import in_background
from mazerace_client.hosting.records import interrupted_evening
from mazerace_client.listening import NEEDS_SSH_EXTRA, Listening
from mazerace_client.net.address import as_typed
from mazerace_server.net.announce import announce
from mazerace_server.net.own_addresses import Address, changing_addresses
from mazerace_server.records.facts import RoundFacts
from mazerace_server.rooms.setup import Setup
from mazerace_server.server import Config, Server


class Served(NamedTuple):
    listening_on: str
    url: str
    bound: Address
    port: int
    ssh_port: int | None

    async def invitations(self) -> AsyncIterator[tuple[str, ...]]:
        """What friends type: at once, and again whenever this machine's network changes it."""
        shown = None
        async for address, *_ in changing_addresses(self.bound):
            if address != shown:
                shown, join = address, f"mazerace join {as_typed(address, self.port)}"
                yield (join,) if self.ssh_port is None else (join, f"ssh -p {self.ssh_port} NAME@{address}")


@asynccontextmanager
async def serving(
    setup: Setup,
    listening: Listening,
    name: str,
    owner_key: bytes,
    evening: Sequence[RoundFacts],
    may_be_carried_on: bool,
) -> AsyncIterator[Served]:
    """Raises BadInput."""
    host, port, password, ssh_port, behind_proxy = listening
    if ssh_port is not None and not find_spec("asyncssh"):
        raise BadInput(NEEDS_SSH_EXTRA)
    config = Config(
        records=folders.records_file(),
        setup=setup,
        host=host,
        port=port,
        password=password,
        proxied=behind_proxy,
        relay_key=secrets.token_urlsafe(),
        owner_key=owner_key,
        evening=evening,
        may_be_carried_on=may_be_carried_on,
    )
    async with AsyncExitStack() as stack:
        server = Server(config)
        ssh_server = AsyncExitStack()
        stack.push_async_exit(ssh_server)  # It closes after the server, so that its guests are told why.
        await stack.enter_async_context(server)
        if ssh_port is not None:
            ssh_port = await ssh_server.enter_async_context(
                in_background(_listen_for_guests, host, ssh_port, server.url, config.relay_key, bool(password))
            )
        announcing = asyncio.create_task(
            announce(server.address, server.port, bool(password), partial(_describe, server, name))
        )
        stack.push_async_callback(asyncio.wait, [announcing])
        stack.callback(announcing.cancel)
        yield Served(
            listening_on=f"ws://{authority(host or '0.0.0.0', server.port)}",
            url=server.url,
            bound=server.address,
            port=server.port,
            ssh_port=ssh_port,
        )


def serving_alone(
    rules: Rules, source: MazeSource, listening: Listening, name: str, owner_key: bytes
) -> AbstractAsyncContextManager[Served]:
    """With nobody to ask, it carries on an evening that was cut short only if that was under these same rules."""
    evening = interrupted_evening()
    if evening and (evening[-1].place.rules, evening[-1].place.source) != (rules, source):
        evening = []
    return serving(Setup(rules, source), listening, name, owner_key, evening, may_be_carried_on=False)


def _describe(server: Server, name: str) -> tuple[str, int]:
    """The owner may have been renamed, and watchers are not players."""
    sessions = server.rooms.sessions.values()
    owners = (session.person.name for session in sessions if session.person.is_owner)
    return next(owners, name), sum(not session.place or session.place[1].slot is not None for session in sessions)


@asynccontextmanager
async def _listen_for_guests(host: str, port: int, url: str, relay_key: str, locked: bool) -> AsyncIterator[int]:
    from mazerace_client.ssh.listener import listen_for_guests  # asyncssh loads only in the listener's own process.

    async with listen_for_guests(host, port, url, relay_key, locked) as opened:
        yield opened
