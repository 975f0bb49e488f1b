"""Real servers on loopback, and a link to them that can be slowed or cut."""

import asyncio
import socket
import struct
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from mazerace.game.course import MazeSource
from mazerace.game.rules import Rules
from mazerace_client import folders
from mazerace_server.rooms.setup import Setup
from mazerace_server.server import Config, Server
from tests.support import console_events
from tests.support.offline import source_of
from tests.support.terminal import MAZERACE, TIMEOUT


def local_server(picture=None, *, seed=None, password="", proxied=False, **rules):
    """A server in this process, for `async with`."""
    setup = Setup(Rules(**rules), source_of(picture) if picture else MazeSource(seed=seed))
    return Server(Config(folders.records_file(), setup, port=0, password=password, proxied=proxied))


@contextmanager
def serve_command(*flags, stderr=subprocess.DEVNULL, prefix=(), host="127.0.0.1"):
    """The real `mazerace serve`. The process has `url` and `port`, and `stop()`, which asks it as its owner would."""
    with TemporaryDirectory() as folder:
        event = Path(folder, "event")
        program = (sys.executable, console_events.__file__, event) if sys.platform == "win32" else (MAZERACE,)
        command = [*prefix, *program, "serve", "--host", host, "--port", "0", *map(str, flags)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True) as process:
            process.raise_console_event = event.write_text
            process.stop = partial(event.write_text, "Ctrl-C") if sys.platform == "win32" else process.terminate
            try:
                line = process.stdout.readline()
                assert line.startswith("Listening on ws://"), line
                process.url = line.split()[-1]
                process.port = int(process.url.rpartition(":")[2])
                yield process
            finally:
                process.stop()
                try:
                    process.wait(TIMEOUT)
                finally:
                    process.kill()


def reset_at_once(port):
    with socket.create_connection(("127.0.0.1", port)) as sock:
        sock.setsockopt(
            socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
        )


async def eventually(condition, seconds=TIMEOUT):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.01)


async def escape(player):
    """Walk to the exit by hints, which are free for a racer alone."""
    while player.racing:
        for square in await player.hint():
            await player.move(next(direction for direction, to in player.ways().items() if to == square))


class Relay:
    """Passes bytes to a port and back, in order, each way after `delay` plus up to `jitter` seconds."""

    def __init__(self, port, delay=0.0, jitter=0.0):
        self._port, self._delay, self._jitter = port, delay, jitter
        self._random = Random(1)
        self._up = True
        self._era = 0
        self._stalled_until = {True: 0.0, False: 0.0}  # On the way there, and on the way back.
        self._writers, self._tasks = set(), set()

    def go_silent(self):
        """Lose everything, as Wi-Fi does, with no word to either end. Connections open now never work again."""
        self._up = False
        self._era += 1

    def stall(self, seconds, there=True, back=True):
        """Hold everything up, and then deliver it all at once."""
        until = asyncio.get_running_loop().time() + seconds
        self._stalled_until = {True: until if there else 0.0, False: until if back else 0.0}

    def cut(self):
        self.go_silent()
        for writer in self._writers:
            writer.transport.abort()

    def mend(self):
        self._up = True

    async def _serve(self, reader, writer):
        self._tasks.add(asyncio.current_task())
        self._writers.add(writer)
        if not self._up:
            return writer.transport.abort()
        with suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
            self._writers.add(far_writer)
            await asyncio.gather(self._pass(reader, far_writer, True), self._pass(far_reader, writer, False))
        return None

    async def _pass(self, reader, writer, there):
        loop, due, era = asyncio.get_running_loop(), 0.0, self._era

        def deliver(data):
            if era == self._era and not writer.is_closing():
                writer.write(data) if data else writer.close()

        while True:
            data = b""
            with suppress(OSError):
                data = await reader.read(65536)
            sets_off = max(loop.time(), self._stalled_until[there])
            due = max(due + 1e-6, sets_off + self._delay + self._random.uniform(0, self._jitter))
            loop.call_at(due, deliver, data)
            if not data:
                return

    @asynccontextmanager
    async def open(self):
        listener = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"ws://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        try:
            yield self
        finally:
            listener.close()
            self.cut()
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
