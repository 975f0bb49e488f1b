"""Time what a terminal is sent, with no screen emulator in the way."""

import os
import select
import time

from tests.terminal import Terminal

QUIET = 0.002  # A frame is over when nothing more comes for this many seconds.


class Stopwatch(Terminal):
    def __init__(self, *args, **options):
        self.started = time.perf_counter()
        super().__init__(*args, **options)

    def paint(self, holding, since):
        """Milliseconds from `since` to the last byte of the frame that holds the text, and the bytes written."""
        data, last = b"", since
        while select.select([self.master], [], [], QUIET if holding.encode() in data else 20)[0]:
            data += os.read(self.master, 2**20)
            last = time.perf_counter()
        assert holding.encode() in data, f"{holding!r} never came: {data[-300:]!r}"
        return 1000 * (last - since), len(data)

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.master], [], [], left)[0]:
                os.read(self.master, 2**20)

    def key(self, key, holding, after=0.045):
        self.rest(after)
        since = time.perf_counter()
        self.send(key)
        return self.paint(holding, since)
