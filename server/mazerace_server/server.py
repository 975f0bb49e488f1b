"""The listening server: `async with Server(config) as server`."""

import asyncio
import errno
import ipaddress
import os
import socket
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

from mazerace import clock
from mazerace.errors import BadInput, Refusal
from mazerace.protocol.messages import DEFAULT_PORT, INTERRUPTED, MAIN_ROOM
from mazerace.protocol.wire import authority
from mazerace_server.jobs import JobRunner
from mazerace_server.load import LATE
from mazerace_server.net.connection import LINGER, Connection
from mazerace_server.net.connections import Connections
from mazerace_server.net.listener import Listener
from mazerace_server.records.facts import RoundFacts
from mazerace_server.rooms.rooms import Rooms
from mazerace_server.rooms.setup import Setup

_SWEEP_EVERY = 500  # milliseconds
_STANDSTILL = 500  # A sweep that is this late shows that the server was suspended, or too far behind to listen.


@dataclass(frozen=True)
class Config:
    """An empty `host` is every interface. `relay_key` lets the SSH listener say whose connection it passes on."""

    records: Path
    setup: Setup = field(default_factory=Setup)
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    password: str = field(default="", repr=False)
    proxied: bool = False
    relay_key: str = field(default="", repr=False)
    owner_key: bytes = field(default=b"", repr=False)
    evening: Sequence[RoundFacts] = ()  # The rounds of one that an earlier server left unfinished.
    may_be_carried_on: bool = False  # If it stops before its owner has ended the evening, people wait for it.


def listen(host: str, port: int, flag: str = "--port") -> socket.socket:
    """Raises BadInput, with a sentence that says what to change."""
    try:
        if port and host in ("", "0.0.0.0", "::"):
            _require_free_on_loopback(port)
        if not host and socket.has_dualstack_ipv6():
            return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise BadInput(f"Port {port} is in use: stop what is using it, or choose another with {flag}.") from error
        if number == errno.EACCES:
            raise BadInput(
                f"Port {port} cannot be used ({os.strerror(number)}): choose another with {flag}."
            ) from error
        raise BadInput(f"Cannot listen on {host}: give --host an address of this machine.") from error


def _require_free_on_loopback(port: int) -> None:
    """Windows and macOS let a port be shared with a program on loopback, which would get the host's own connection."""
    for host, family in (("127.0.0.1", socket.AF_INET), ("::1", socket.AF_INET6)):
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise


class Server:
    def __init__(self, config: Config) -> None:
        self.config = config
        self._jobs = JobRunner(config.records, is_solo=config.setup.alone)
        self.rooms = self._jobs.rooms = Rooms(config.setup, config.password, self._jobs, owner_key=config.owner_key)
        self._connections = Connections(self.rooms, config.proxied, config.relay_key)
        if config.evening:
            self.rooms.carry_on(config.evening, clock.now())

    async def __aenter__(self) -> Self:
        """Raises BadInput if the address cannot be listened on."""
        sock = listen(self.config.host, self.config.port)
        bound, self.port = sock.getsockname()[:2]
        self.address = ipaddress.ip_address(bound)
        loop = asyncio.get_running_loop()
        self._listener = Listener(sock, partial(loop.connect_accepted_socket, lambda: Connection(self._connections)))
        self._plan_sweep(clock.now(), time.thread_time())
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        """Store what has been raced, tell the players, and stop."""
        await self._listener.close()
        self._sweeper.cancel()
        is_interrupted = self.config.may_be_carried_on and self.rooms.can_be_carried_on
        scoreboard = self.rooms.by_code[MAIN_ROOM].scoreboard
        for connection in list(self._connections.open):
            connection.refuse(Refusal(INTERRUPTED if is_interrupted else "stopped", "The server has stopped."))
        self.rooms.close(clock.now())
        leave_by = clock.now() + LINGER
        await self._jobs.close(ended_evening=scoreboard.uid if scoreboard.rounds and not is_interrupted else "")
        while self._connections.open and clock.now() < leave_by:
            await asyncio.sleep(0.005)
        for connection in list(self._connections.open):
            connection.abort()
        await asyncio.sleep(0)

    @property
    def url(self) -> str:
        """Where a program on this machine finds the server."""
        host = "127.0.0.1" if not self.config.host or self.config.host == "0.0.0.0" else str(self.address)
        host = "::1" if host == "::" else host
        return f"ws://{authority(host, self.port)}"

    def _plan_sweep(self, now: int, worked: float) -> None:
        self._swept_at, self._worked = now, worked
        self._sweeper = asyncio.get_running_loop().call_later(_SWEEP_EVERY / 1000, self._sweep)
        self._connections.timers_overdue_at = now + _SWEEP_EVERY + LATE

    def _sweep(self) -> None:
        now, worked = clock.now(), time.thread_time()
        gap = now - self._swept_at
        self.rooms.gauge.read(gap, 1000 * (worked - self._worked), gap - _SWEEP_EVERY)
        self._plan_sweep(now, worked)
        if gap - _SWEEP_EVERY >= _STANDSTILL:
            for connection in self._connections.open:
                connection.excuse_silence(gap, now)
        self._connections.sweep(now)
        self.rooms.sweep(now)
