"""Listen for SSH guests, and let them reach the game and nothing else."""

import asyncio
import hashlib
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import asyncssh

from mazerace import clock
from mazerace.errors import BadInput, MazeraceError, Refusal
from mazerace.text import MAX_NAME, tidy
from mazerace_client import folders
from mazerace_client.account import Account
from mazerace_client.player import Player
from mazerace_client.ssh.guest import GuestSession
from mazerace_server import limits
from mazerace_server.limits import ConnectionLimiter, Quota, counted_as
from mazerace_server.net.connection import FORWARDED_HEADER, RELAY_HEADER
from mazerace_server.net.listener import Listener
from mazerace_server.server import listen

_FAREWELL_TIME = 1  # seconds


class TargetServer(NamedTuple):
    """The one server that guests can reach."""

    url: str
    relay_key: str
    locked: bool
    guests_key: bytes  # The same each time that the server starts, so that guests are known again.


def host_key(path: Path) -> asyncssh.SSHKey:
    """Made once, and readable only by its owner. Raises BadInput."""
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f"{path.name}.{os.getpid()}")
            with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                file.write(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
            draft.replace(path)
        return asyncssh.read_private_key(path)
    except (OSError, ValueError) as error:
        raise BadInput(f"The SSH host key {path} cannot be used ({error}): see to it, or delete it.") from error


class _GuestConnection(asyncssh.SSHServer):
    """One SSH connection. asyncssh refuses every kind of forwarding unless a method here allows it, and none does."""

    def __init__(
        self, server: TargetServer, limiter: ConnectionLimiter, guests: Quota, connections: set[_GuestConnection]
    ) -> None:
        self._server, self._limiter, self._guests, self._connections = server, limiter, guests, connections
        self._address = self._name = self._password = ""
        self._session: GuestSession | None = None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.connection = conn
        self._connections.add(self)
        host = (conn.get_extra_info("peername") or ("::",))[0]
        self._headers = {RELAY_HEADER: self._server.relay_key, FORWARDED_HEADER: host}
        self._deadline = asyncio.get_running_loop().call_later(limits.SSH_LOGIN_TIME / 1000, conn.abort)
        try:
            self._limiter.sweep(clock.now())
            self._limiter.admit(counted_as(host), clock.now())
            self._address = counted_as(host)
        except Refusal:
            conn.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        self._connections.discard(self)
        if self._address:
            self._limiter.release(self._address)
        if self._session:
            self._guests.release(self._address)

    def begin_auth(self, username: str) -> bool:
        self._name = tidy(username)[:MAX_NAME] or "guest"
        return self._server.locked

    def password_auth_supported(self) -> bool:
        return self._server.locked

    async def validate_password(self, username: str, password: str) -> bool:
        """Ask the server, so that guesses here and there count against one limit."""
        try:
            async with Player(self._server.url, self._name, password[:500], headers=self._headers):
                self._password = password
                return True
        except MazeraceError as error:
            if not (isinstance(error, Refusal) and error.code in ("password", "bad message")):
                self.connection.disconnect(asyncssh.DISC_TOO_MANY_CONNECTIONS, str(error))
            return False

    def session_requested(self) -> Any:
        if self._session:
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_ADMINISTRATIVELY_PROHIBITED, "One game for each connection.")
        try:
            self._guests.take(self._address)
        except Refusal as refusal:
            raise asyncssh.ChannelOpenError(asyncssh.OPEN_RESOURCE_SHORTAGE, str(refusal)) from refusal
        # A guest has no key of their own, and so is known by their address and login name.
        player = f"{self._headers[FORWARDED_HEADER]} {self._name}"
        account = Account(self._server.guests_key, player, group=self._address)
        self._session = GuestSession(
            self._server.url,
            self._name,
            self._password,
            self._headers,
            account,
            self._deadline.cancel,
            lambda: len(self._connections),
        )
        return self._session


@asynccontextmanager
async def listen_for_guests(host: str, port: int, url: str, relay_key: str, locked: bool) -> AsyncIterator[int]:
    """Gives the port that it listens on. Raises BadInput."""
    key, limiter = host_key(folders.ssh_key_file()), ConnectionLimiter()
    server = TargetServer(url, relay_key, locked, guests_key=hashlib.sha256(key.private_data).digest())
    guests = Quota("SSH guests", limits.SSH_GUESTS, limits.SSH_GUESTS_EACH)
    connections: set[_GuestConnection] = set()
    options = asyncssh.SSHServerConnectionOptions(
        server_factory=lambda: _GuestConnection(server, limiter, guests, connections),
        server_host_keys=[key],
        config=None,
        encoding="utf-8",
        errors="replace",
        line_editor=False,
        agent_forwarding=False,
        x11_forwarding=False,
        gss_host=None,
        compression_algs=None,
        keepalive_interval=2,
        keepalive_count_max=5,
    )

    async def serve(connection: socket.socket) -> None:
        with suppress(asyncssh.Error, OSError):  # The guest did not log in, and asyncssh has closed the connection.
            await asyncssh.run_server(connection, config=None, options=options)

    sock = listen(host, port, "--ssh-port")
    listener = Listener(sock, serve)
    try:
        yield sock.getsockname()[1]
    finally:
        await listener.close()
        for _ in range(20):  # The server has told the guests that it stopped: let them read it.
            await asyncio.sleep(_FAREWELL_TIME / 20 if connections else 0)
        for guest in list(connections):
            guest.connection.abort()
