"""A bare socket to a loopback server, which sends whatever it is given and forgives nothing that comes back."""

import asyncio
import struct
from contextlib import suppress

from websockets.frames import Opcode

from mazerace.protocol import messages as m
from mazerace.protocol import wire


def frame(data, opcode=Opcode.BINARY, fin=True, masked=True):
    """A mask of zeros leaves the data as it is."""
    first, mask, size = fin << 7 | opcode, masked << 7, len(data)
    if size < 126:
        head = struct.pack("!BB", first, mask | size)
    elif size < 2**16:
        head = struct.pack("!BBH", first, mask | 126, size)
    else:
        head = struct.pack("!BBQ", first, mask | 127, size)
    return head + bytes(4 * masked) + data


def upgrade(*headers):
    lines = (
        *("GET / HTTP/1.1", "Host: localhost", "Upgrade: websocket", "Connection: Upgrade"),
        *(f"Sec-WebSocket-Key: {'A' * 22}==", "Sec-WebSocket-Version: 13", *headers),
    )
    return "\r\n".join([*lines, "", ""]).encode()


class RawClient:
    """Use it with `async with`. `source` is any loopback address."""

    def __init__(self, port, source="127.0.0.1"):
        self._port, self._source = port, source
        self._unread = iter(())

    async def __aenter__(self):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self._port, local_addr=(self._source, 0))
        self.write = self.writer.write
        return self

    async def __aexit__(self, *_):
        self.writer.transport.abort()

    async def response(self):
        """The status and body of an HTTP response."""
        status = int((await self.reader.readuntil(b"\r\n\r\n")).split()[1])
        return status, "" if status == 101 else (await self.reader.read()).decode()

    async def knock(self, *headers):
        self.write(upgrade(*headers))
        return await self.response()

    async def hello(self, name, *commands, headers=(), **hello):
        """Upgrade, say hello and then the commands, and return the first report."""
        status, body = await self.knock(*headers)
        if status != 101:
            raise ConnectionRefusedError(body)
        self.send(m.Hello(m.VERSION, name, **hello), *commands)
        return await self.report()

    def send(self, *commands):
        self.write(b"".join(frame(wire.encode(command)) for command in commands))

    async def report(self):
        """The next report, or None once the server has closed."""
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                if report := next(self._unread, None):
                    return report
                first, size = await self.reader.readexactly(2)
                if size >= 126:
                    size = int.from_bytes(await self.reader.readexactly(2 if size == 126 else 8))
                opcode, data = first & 15, await self.reader.readexactly(size)
                if opcode == Opcode.BINARY:
                    self._unread = wire.decode_report.each(data)
                if opcode == Opcode.PING:
                    self.write(frame(data, Opcode.PONG))
        return None

    async def expect(self, kind, wanted=lambda _: True):
        """Skip to the next such report. Raises ConnectionResetError if the server closes first."""
        while report := await self.report():
            if isinstance(report, kind) and wanted(report):
                return report
        raise ConnectionResetError(f"the server closed with no {kind.__name__}")

    async def last_word(self):
        """Why the server closed."""
        refusal = await self.expect(m.Refused, lambda refusal: refusal.final)
        assert await self.report() is None
        return refusal
