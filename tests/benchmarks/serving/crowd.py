"""The load generator: many websockets on one epoll. It only notes what arrives and when, to be read afterwards.

It does without asyncio, whose timers are too coarse to space moves a tenth of a millisecond apart.
"""

import select
import socket
import time
from collections.abc import Callable

from websockets.frames import Frame, Opcode

_PATIENCE = 30  # seconds, as all times here
_WORTH_SLEEPING = 0.0001
_EACH_ADDRESS = 256  # Mazerace limits the connections and the rooms of one address.
_UPGRADE = (
    "GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


class Failed(Exception):
    """A server did not do its job, so its figures would mean nothing."""


def framed(payload: bytes, opcode: Opcode = Opcode.BINARY) -> bytes:
    return Frame(opcode, payload).serialize(mask=True)


class Line:
    """One client's websocket. `heard` holds each message with the time that it came."""

    def __init__(self, port: int, path: str, source: str) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), _PATIENCE, (source, 0))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(_UPGRADE.format(path).encode())
        self.heard: list[tuple[float, bytes]] = []
        self.unsplit: list[tuple[float, bytes]] | None = None
        response = b""
        while b"\r\n\r\n" not in response:
            response += self._receive()
        head, _, rest = response.partition(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 101"):
            raise Failed(f"the handshake was refused: {response!r}")
        self.socket.setblocking(False)
        self._unread = b""
        self._split(rest, time.perf_counter())

    def send(self, payload: bytes) -> None:
        self.socket.sendall(framed(payload))

    def read(self) -> None:
        if self.unsplit is None:
            self._split(self._receive(), time.perf_counter())
        else:
            self.unsplit.append((time.perf_counter(), self._receive()))

    def put_off_reading(self) -> None:
        """Until `catch_up`, bytes are only noted, so that the generator is not the first to run out of time."""
        self.heard, self.unsplit = [], []

    def catch_up(self) -> None:
        for at, data in self.unsplit:
            self._split(data, at)
        self.unsplit = None

    def _receive(self) -> bytes:
        if data := self.socket.recv(65536):
            return data
        raise Failed(f"a connection was closed, after {self.heard[-1:]}")

    def _split(self, data: bytes, now: float) -> None:
        """No server here sends a fragment, or a frame of 64 KB."""
        data = self._unread + data
        while len(data) >= 2:
            start, length = (4, int.from_bytes(data[2:4])) if data[1] == 126 else (2, data[1])
            if len(data) < start + length:
                break
            opcode, payload, data = data[0] & 15, data[start : start + length], data[start + length :]
            if opcode == Opcode.BINARY:
                self.heard.append((now, payload))
            elif opcode == Opcode.PING and self.unsplit is None:
                self.socket.sendall(framed(payload, Opcode.PONG))
        self._unread = data


class Crowd:
    def __init__(self, port: int) -> None:
        self.port = port
        self._lines: dict[int, Line] = {}
        self._epoll = select.epoll()

    def connect(self, path: str = "/") -> Line:
        line = Line(self.port, path, f"127.0.0.{2 + len(self._lines) // _EACH_ADDRESS}")
        self._lines[line.socket.fileno()] = line
        self._epoll.register(line.socket, select.EPOLLIN)
        return line

    def listen_until(self, deadline: float) -> None:
        """Reads at least once, so that a generator that runs late still notes answers as they come."""
        while True:
            for number, _ in self._epoll.poll(0):
                self._lines[number].read()
            left = deadline - time.perf_counter()
            # epoll counts its wait in milliseconds, and select in microseconds.
            if left <= 0 or (left > _WORTH_SLEEPING and not select.select([self._epoll], [], [], left)[0]):
                return

    def listen(self, seconds: float) -> None:
        self.listen_until(time.perf_counter() + seconds)

    def wait_for(self, what: str, happened: Callable[[], object]) -> None:
        deadline = time.perf_counter() + _PATIENCE
        while not happened():
            if time.perf_counter() > deadline:
                raise Failed(f"{what} never came")
            self.listen(0.0002)

    def close(self) -> None:
        self._epoll.close()
        for line in self._lines.values():
            line.socket.close()
