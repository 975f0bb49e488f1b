"""What all of a server's connections share."""

from functools import lru_cache
from typing import Protocol

from msgspec import Struct, field
from websockets.frames import Frame, Opcode

from mazerace.clock import NEVER
from mazerace.errors import Refusal
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace_server import limits
from mazerace_server.limits import ConnectionLimiter
from mazerace_server.rooms.rooms import Rooms

_TOO_LARGE = "That is too large to send: it is in the server's records."


class OpenSocket(Protocol):
    def unread(self) -> int: ...

    def sweep(self, now: int) -> None: ...

    def excuse_silence(self, milliseconds: int, now: int) -> None: ...

    def refuse(self, refusal: Refusal) -> None: ...

    def abort(self) -> None: ...


def frame_together(reports: list[m.Report]) -> bytes:
    data = wire.encode_together(reports)
    return _header(len(data)) + data


@lru_cache(2048)
def _header(length: int) -> bytes:
    """A server does not mask its frames, so all that are of one length begin alike."""
    return Frame(Opcode.BINARY, bytes(length)).serialize(mask=False)[:-length]


class Connections(Struct):
    rooms: Rooms
    proxied: bool = False
    relay_key: str = ""
    limiter: ConnectionLimiter = field(default_factory=ConnectionLimiter)
    open: set[OpenSocket] = field(default_factory=set)
    timers_overdue_at: int = NEVER
    _last: tuple[m.Report | None, bytes] = (None, b"")

    def frame(self, report: m.Report) -> bytes:
        """A report that goes to several in a row is encoded once."""
        if report is not self._last[0]:
            data = wire.encode(report)
            if len(data) > wire.MAX_REPORT_BYTES:
                data = wire.encode(m.Refused("too large", _TOO_LARGE, command=f"{wire.tag_of(report)}?"))
            self._last = report, _header(len(data)) + data
        return self._last[1]

    def sweep(self, now: int) -> None:
        self.limiter.sweep(now)
        unread = 0
        for connection in sorted(self.open, key=lambda connection: connection.unread()):
            unread += connection.unread()
            if unread > limits.UNREAD_BYTES_IN_ALL:
                connection.abort()
            else:
                connection.sweep(now)
