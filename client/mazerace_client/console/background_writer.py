"""Write to a terminal that may stop taking output, as a Windows console does while text in it is selected."""

import io
import os
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

_MOST_WAITING = 10_000  # writes. Later ones are dropped.


class BackgroundWriter:
    """A stream that writes what a terminal takes at once, and leaves the rest to a thread of its own.

    `flush` waits `patience` seconds for that. If that is not enough it calls `on_stall(True)`, and the thread calls
    `on_stall(False)` once it has caught up.
    """

    def __init__(self, stream: TextIO, patience: float = 0) -> None:
        self.on_stall: Callable[[bool], object] = lambda is_stalled: None
        self.encoding, self.fileno, self.isatty = stream.encoding, stream.fileno, stream.isatty
        self._patience = patience
        self._unblocked = _opened_not_to_block(stream)
        self._texts: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._changed = threading.Condition()
        self._waiting = 0
        self._is_stalled = False
        threading.Thread(target=self._write_all, daemon=True).start()

    def write(self, text: str) -> None:
        data = text.encode(self.encoding, "replace")
        with self._changed:
            if self._unblocked and not self._waiting:  # Waking the thread would cost as much as drawing a frame.
                with suppress(OSError):
                    data = data[self._unblocked.write(data) or 0 :]
            if data and self._waiting < _MOST_WAITING:
                self._waiting += 1
                self._texts.put(data)

    def flush(self) -> None:
        with self._changed:
            if not self._is_stalled and not self.wait(self._patience):
                self._is_stalled = True
                self.on_stall(True)

    def wait(self, seconds: float | None = None) -> bool:
        """Returns whether all has been written."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._waiting, seconds)

    def _write_all(self) -> None:
        while True:
            data = self._texts.get()
            # A file object of its own, since Python cannot exit while a thread is stuck in that of a standard stream.
            with suppress(OSError), open(self.fileno(), "wb", closefd=False) as file:
                file.write(data)
            with self._changed:
                self._waiting -= 1
                if self._is_stalled and not self._waiting:
                    self._is_stalled = False
                    self.on_stall(False)
                self._changed.notify_all()


def _opened_not_to_block(stream: TextIO) -> io.FileIO | None:
    """The terminal is opened again, because the shell shares the stream and would be left with the setting."""
    if sys.platform != "win32":
        with suppress(OSError):
            return io.FileIO(os.open(os.ttyname(stream.fileno()), os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY), "w")
    return None
