"""The real command in a real pty, read as a person reads it."""

import os
import re
import select
import struct
import subprocess
import sys
import sysconfig
import time
from itertools import pairwise
from pathlib import Path

import pyte
import pytest

from mazerace.maze import OFFSETS

if sys.platform != "win32":
    import fcntl
    import pty
    import termios

MAZERACE = str(Path(sysconfig.get_path("scripts"), "mazerace.exe" if sys.platform == "win32" else "mazerace"))
UP, DOWN, RIGHT, LEFT = ARROWS = ("\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D")
ENTER, ESCAPE, CTRL_C = "\r", "\x1b", "\x03"
TIMEOUT = 60  # seconds. It only bounds how long a failing test takes.
FRAME_END = re.compile(
    rb"(\x1b\[\d*[AD]|\r|\x08)\x1b\[0m(?!\x1b\[[KJ]|\r\n)"
)  # The cursor goes home, and colours reset.
OPENSSH = ("-F", "/dev/null", "-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null")
OPENSSH += ("-o", "PubkeyAuthentication=no", "-o", "IdentityAgent=none")


class Terminal:
    def __init__(self, *args, size=(80, 24), env=None, program=MAZERACE, screen=pyte.Screen):
        if sys.platform == "win32":
            pytest.skip("Windows has no pty")
        self.screen = screen(*size)
        self.screen.write_process_input = self.send  # It answers questions, as real terminals do.
        self.stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self._fed = 0
        self.master, self.slave = pty.openpty()
        self.resize(*size)
        self.modes_before = termios.tcgetattr(self.slave)
        inherited = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [program, *map(str, args)],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=inherited | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"} | (env or {}),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def send(self, *keys):
        os.write(self.master, "".join(keys).encode(errors="surrogateescape"))

    def read(self, seconds=0.0):
        """Take in what has been written, waiting up to `seconds` for the first of it."""
        while select.select([self.master], [], [], seconds)[0]:
            self.raw += os.read(self.master, 65536)
            seconds = 0
        end = len(self.raw)
        # A frame comes in pieces, and no test should see half of one. Only the game's screens ask for bracketed paste.
        if self.raw.rfind(b"\x1b[?2004h") > self.raw.rfind(b"\x1b[?2004l"):
            end = max((frame.end() for frame in FRAME_END.finditer(self.raw, self._fed)), default=self._fed)
        self.stream.feed(self.raw[self._fed : end])
        self._fed = end

    @property
    def text(self):
        self.read()
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)).rstrip() for row in rows)

    def wait_for(self, wanted, seconds=TIMEOUT):
        """Wait until the screen holds the text `wanted`, or until `wanted(text)` is true."""
        deadline = time.monotonic() + seconds
        while True:
            text = self.text
            if wanted(text) if callable(wanted) else wanted in text:
                return text
            assert time.monotonic() < deadline, f"never saw {wanted!r} on:\n{text}"
            self.read(0.05)

    def wait_exit(self, seconds=TIMEOUT):
        self.wait_for(lambda _: self.process.poll() is not None, seconds)
        self.read()
        return self.process.returncode

    @property
    def restored(self):
        """Whether echo and line editing are back, with the cursor showing on the normal screen."""
        on_normal_screen = self.raw.rfind(b"\x1b[?1049l") >= self.raw.rfind(b"\x1b[?1049h")
        return termios.tcgetattr(self.slave) == self.modes_before and on_normal_screen and not self.screen.cursor.hidden

    def walk(self, route):
        """Press the arrows that follow `route`, watching the status line as a person would."""
        for (row, col), (next_row, next_col) in pairwise(route):
            self.send(ARROWS[OFFSETS.index((next_row - row, next_col - col))])
            self.wait_for(lambda text, at=f"at {next_row},{next_col} ": at in text or "Finished" in text)

    def await_start(self):
        """Wait for a race with others to appear, and for its countdown to end."""
        self.wait_for(lambda text: re.search(r"(?<!0:00\.0)(?<=\d\.\d) +at 0,0", text))
