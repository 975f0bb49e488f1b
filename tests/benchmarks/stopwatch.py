"""Time what a terminal is sent, with no screen emulator in the way."""

import os
import re
import select
import time

from tests.support.terminal import FRAME_END, Terminal

PATIENCE = 10  # seconds
PROMPT_TOOLKITS_FRAME_END = re.compile(
    rb"(\x1b\[\d*[AD]|\r|\x08)\x1b\[0m(?!\x1b\[[KJ]|\r)"
)  # It takes the cursor home, and resets.


class Stopwatch(Terminal):
    def __init__(self, *args, frame_end=FRAME_END, **options):
        self.started = time.perf_counter()
        self.written = bytearray()
        self.painted_to = 0  # Where in `written` the frame that was last timed ends.
        self._frame_end = frame_end
        super().__init__(*args, **options)

    def paint(self, holding, since):
        """Milliseconds from `since` to the end of the frame that holds a text or a pattern, and the bytes so far."""
        wanted = holding if isinstance(holding, re.Pattern) else re.compile(re.escape(holding.encode()))
        data, found, end = b"", None, None
        give_up_at = time.perf_counter() + PATIENCE
        while not end and select.select([self.master], [], [], PATIENCE)[0]:
            data += os.read(self.master, 2**20)
            last = time.perf_counter()
            found = found or wanted.search(data)
            end = found and self._frame_end.search(data, found.end())
            assert last < give_up_at, f"{holding!r} never came: {data[-300:]!r}"
        assert end, f"{holding!r} never came: {data[-300:]!r}"
        size = end.end()
        self.painted_to = len(self.written) + size
        self.written += data
        return 1000 * (last - since), size

    def rest(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.master], [], [], left)[0]:
                self.written += os.read(self.master, 2**20)

    def key(self, key, holding, after=0.045):
        self.rest(after)
        since = time.perf_counter()
        self.send(key)
        return self.paint(holding, since)
