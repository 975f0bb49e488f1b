"""Accept connections. On Windows, asyncio's own server stops listening for good when one accept fails."""

import asyncio
import errno
import logging
import socket
from collections.abc import Awaitable, Callable

_BACKLOG = 1024
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
_SHORTAGE_PAUSE = 0.1  # seconds

log = logging.getLogger("mazerace")


class Listener:
    """Runs `serve` for each connection to `sock`, which it owns from now on."""

    def __init__(self, sock: socket.socket, serve: Callable[[socket.socket], Awaitable[object]]) -> None:
        sock.listen(_BACKLOG)
        sock.setblocking(False)
        self._sock, self._serve = sock, serve
        self._serving: set[asyncio.Task[None]] = set()
        self._accepting = asyncio.create_task(self._accept())

    async def close(self) -> None:
        """Accept no more. Every connection that was accepted has reached `serve` by the time this returns."""
        self._accepting.cancel()
        await asyncio.wait([self._accepting])
        self._sock.close()

    async def _accept(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            try:
                connection, _ = await loop.sock_accept(self._sock)
            except OSError as error:
                await asyncio.sleep(_SHORTAGE_PAUSE if error.errno in _SHORTAGES else 0)
                continue
            task = asyncio.create_task(self._serve_one(connection))
            self._serving.add(task)
            task.add_done_callback(self._serving.discard)
            await asyncio.sleep(0)  # An accept need not wait, and a queue of them must not hold up the races.

    async def _serve_one(self, connection: socket.socket) -> None:
        try:
            await self._serve(connection)
        except OSError:  # The peer has gone already.
            connection.close()
        except Exception:
            log.exception("A fault ended a connection.")
