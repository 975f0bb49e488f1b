"""The SSH door: it lets a guest in to the game, and to nothing else."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple

import asyncssh

from mazerace.errors import BadInput, MazeraceError, Refusal
from mazerace.text import MAX_NAME, tidy
from mazerace_client import folders
from mazerace_client.guest import GuestSession
from mazerace_client.player import Player
from mazerace_server import clock, limits
from mazerace_server.connection import FORWARDED_HEADER, RELAY_HEADER
from mazerace_server.limits import Door, Quota, counted_as
from mazerace_server.server import listen

_FAREWELL_TIME = 1  # seconds


class Game(NamedTuple):
    """The one server that guests can reach."""

    url: str
    relay_key: str
    locked: bool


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


class _Caller(asyncssh.SSHServer):
    """One SSH connection. asyncssh refuses every kind of forwarding unless a method here allows it, and none does."""

    def __init__(self, game: Game, door: Door, guests: Quota, callers: "set[_Caller]") -> None:
        self._game, self._door, self._guests, self._callers = game, door, guests, callers
        self._address = self._name = self._password = ""
        self._session: GuestSession | None = None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.connection = conn
        self._callers.add(self)
        host = (conn.get_extra_info("peername") or ("::",))[0]
        self._headers = {RELAY_HEADER: self._game.relay_key, FORWARDED_HEADER: host}
        self._deadline = asyncio.get_running_loop().call_later(limits.SSH_LOGIN_TIME / 1000, conn.abort)
        try:
            self._door.sweep(clock.now())
            self._door.admit(counted_as(host), clock.now())
            self._address = counted_as(host)
        except Refusal:
            conn.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        self._callers.discard(self)
        if self._address:
            self._door.release(self._address)
        if self._session:
            self._guests.release(self._address)

    def begin_auth(self, username: str) -> bool:
        self._name = tidy(username)[:MAX_NAME] or "guest"
        return self._game.locked

    def password_auth_supported(self) -> bool:
        return self._game.locked

    async def validate_password(self, username: str, password: str) -> bool:
        """Ask the server, so that guesses here and there count against one limit."""
        try:
            async with Player(self._game.url, self._name, password[:500], headers=self._headers):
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
        self._session = GuestSession(self._game.url, self._name, self._password, self._headers, self._deadline.cancel)
        return self._session


@asynccontextmanager
async def ssh_door(host: str, port: int, url: str, relay_key: str, locked: bool) -> AsyncIterator[int]:
    """Gives the port that it listens on. Raises BadInput."""
    game, door = Game(url, relay_key, locked), Door()
    guests = Quota("SSH guests", limits.SSH_GUESTS, limits.SSH_GUESTS_EACH)
    callers: set[_Caller] = set()
    key = host_key(folders.ssh_key_file())
    sock = listen(host, port, "--ssh-port")
    listener = await asyncssh.listen(
        sock=sock,
        server_factory=lambda: _Caller(game, door, guests, callers),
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
    try:
        yield sock.getsockname()[1]
    finally:
        listener.close()
        for _ in range(20):  # The server has told the guests that it stopped: let them read it.
            await asyncio.sleep(_FAREWELL_TIME / 20 if callers else 0)
        for caller in list(callers):
            caller.connection.abort()
