"""Time what a terminal is sent, with no screen emulator in the way."""

import os
import re
import select
import time

from tests.support.terminal import Terminal

LULL = 0.004  # seconds
PATIENCE = 10
FRAME_END = re.compile(rb"(\x1b\[\d*[AD]|\r)\x1b\[0m$")  # prompt_toolkit takes the cursor home, and resets.


class Stopwatch(Terminal):
    def __init__(self, *args, **options):
        self.started = time.perf_counter()
        self.written = bytearray()
        super().__init__(*args, **options)

    def paint(self, holding, since):
        """Milliseconds from `since` to the end of the frame that holds the text, and all bytes written until a lull."""
        data, last, painted = b"", since, None
        give_up_at = time.perf_counter() + PATIENCE
        while (
            last < give_up_at
            and select.select([self.master], [], [], LULL if holding.encode() in data else PATIENCE)[0]
        ):
            data += os.read(self.master, 2**20)
            last = time.perf_counter()
            if not painted and holding.encode() in data and FRAME_END.search(data[-24:]):
                painted = last
        self.written += data
        assert holding.encode() in data, f"{holding!r} never came: {data[-300:]!r}"
        return 1000 * ((painted or last) - since), len(data)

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
