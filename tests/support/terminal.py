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
from typing import ClassVar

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
MEANINGLESS = {
    "Alt+d": "\x1bd",
    "Alt+Enter": "\x1b\r",
    "Alt+Backspace": "\x1b\x7f",
    "Alt+Right": "\x1b[1;3C",
    "rxvt's Alt+Right": "\x1b\x1b[C",
    "rxvt's Alt+Shift+Right": "\x1b\x1b[c",
    "rxvt's Shift+Delete": "\x1b[3$",
    "keypad Enter": "\x1bOM",
    "focus": "\x1b[I\x1b[O",
    "the wheel": "\x1b[<65;10;10M\x1b[Ma**",
    "kitty's Super+q": "\x1b[113;9u",
    "a mode report": "\x1b[?2004;1$y",
    "device attributes": "\x1b[?62;22c",
    "a colour report": "\x1b]11;rgb:dddd/aaaa/0000\x1b\\",
    "a long report that ends with a bell": "\x1b]52;c;" + "quad" * 30 + "\x07",
    "a version report": "\x1bP>|tmux 3.3a\x1b\\",
    "a byte that is not UTF-8": "\udcff",
}
HINT_COLOUR, FLAG_COLOUR, FIRST_COLOUR = "ffff00", "5fff87", "00d7ff"  # In the dark theme, with 256 colours.
TIMEOUT = 60  # seconds. It only bounds how long a failing test takes.
FRAME_END = re.compile(rb"\x1b\[\?2026l")
# pyte does not know kitty's modes. It would say how far it has drawn, and the game would skip frames that a test wants.
NOT_FOR_PYTE = re.compile(rb"\x1b\[[<>?]\d*u|\x1b\[5n")
OPENSSH = ("-F", "/dev/null", "-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null")
OPENSSH += ("-o", "PubkeyAuthentication=no", "-o", "IdentityAgent=none")


class Terminal:
    _open: ClassVar[dict] = {}  # By the pty's master. A game whose output nobody takes stops, and is soon "away".

    def __init__(self, *args, size=(80, 24), env=None, program=MAZERACE, releases=False):
        """With `releases` it says that it has the kitty keyboard protocol."""
        if sys.platform == "win32":
            pytest.skip("Windows has no pty")
        self.screen = pyte.Screen(*size)
        self.screen.write_process_input = self._answer
        self.stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self.whole_frames = True  # Turn it off where a shell or Wine draws too.
        self._fed = 0
        self._releases = releases
        self.master, self.slave = pty.openpty()
        self._open[self.master] = self
        self.resize(*size)
        self.modes_before = termios.tcgetattr(self.slave)
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in ("NO_COLOR", "COLORTERM", "COLUMNS", "LINES")
        }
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
        self._open.pop(self.master, None)
        os.close(self.master)
        os.close(self.slave)

    def hang_up(self):
        """As when the window is closed."""
        del self._open[self.master]
        with Path(os.devnull).open() as nothing:
            os.dup2(nothing.fileno(), self.master)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def send(self, *keys):
        os.write(self.master, "".join(keys).encode(errors="surrogateescape"))

    def _answer(self, report):
        """Real terminals answer at once. A test may read late, and an answer then would be echoed on its screen."""
        if not self.echoes:
            self.send(report)

    def _take_output(self, seconds=0.0):
        """Take what every open terminal has been sent, waiting up to `seconds` for the first of it."""
        while ready := select.select(self._open, [], [], seconds)[0]:
            for master in ready:
                self._open[master].raw += os.read(master, 65536)
            seconds = 0

    def _show_frames(self):
        """Put each new frame on the screen in turn. A frame comes in pieces, and no test should see half of one."""
        self._take_output()
        ends = [len(self.raw)]
        # Only the game's screens ask for bracketed paste.
        if self.whole_frames and self.raw.rfind(b"\x1b[?2004h") > self.raw.rfind(b"\x1b[?2004l"):
            ends = [frame.end() for frame in FRAME_END.finditer(self.raw, self._fed)]
        for end in ends:
            if self._releases and b"\x1b[?u" in self.raw[self._fed : end]:
                self._answer("\x1b[?7u")
            self.stream.feed(NOT_FOR_PYTE.sub(b"", self.raw[self._fed : end]))
            self._fed = end
            yield

    def read(self):
        """Bring the screen up to date."""
        for _ in self._show_frames():
            pass

    def _shown(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)).rstrip() for row in rows)

    @property
    def text(self):
        self.read()
        return self._shown()

    def wait_for(self, wanted, seconds=TIMEOUT):
        """Wait until the screen holds the text `wanted`, or until `wanted(text)` is true, and return that screen.

        Every frame since the last look counts, so a test that looks late does not miss what shows only for a while.
        """
        deadline = time.monotonic() + seconds
        while True:
            frames = [self._shown() for _ in self._show_frames()] or [self._shown()]
            for text in reversed(frames):
                if wanted(text) if callable(wanted) else wanted in text:
                    return text
            assert time.monotonic() < deadline, f"never saw {wanted!r} on:\n{frames[-1]}"
            self._take_output(0.05)

    def shows_colour(self, colour):
        rows = (self.screen.buffer[y] for y in range(1, self.screen.lines - 1))
        return any(cell.bg == colour or (cell.data, cell.fg) == ("▄", colour) for row in rows for cell in row.values())

    def wait_for_colour(self, colour):
        """For the board of pixels, which has no text."""
        self.wait_for(lambda _: self.shows_colour(colour))

    def wait_exit(self, seconds=TIMEOUT):
        self.wait_for(lambda _: self.process.poll() is not None, seconds)
        self.read()
        return self.process.returncode

    @property
    def echoes(self):
        return bool(termios.tcgetattr(self.slave)[3] & termios.ECHO)

    @property
    def restored(self):
        """Whether echo and line editing are back, with the cursor showing on the normal screen."""
        on_normal_screen = self.raw.rfind(b"\x1b[?1049l") >= self.raw.rfind(b"\x1b[?1049h")
        is_shown = on_normal_screen and not self.screen.cursor.hidden
        return termios.tcgetattr(self.slave) == self.modes_before and is_shown and not self.reports_releases

    @property
    def reports_releases(self):
        """A terminal keeps the keyboard's modes for each screen, so they must go before the game's screen does."""
        since_asked = self.raw.rpartition(b"\x1b[>7u")[2] if b"\x1b[>7u" in self.raw else b"\x1b[?9001l\x1b[<u"
        return b"\x1b[?9001l\x1b[<u" not in since_asked.partition(b"\x1b[?1049l")[0]

    def walk(self, route, keys=ARROWS):
        """Press the arrows that follow `route`, watching the status line as a person would.

        A key that means nothing follows each, so that however the taps are timed, they never look like one held key.
        """
        for (row, col), (next_row, next_col) in pairwise(route):
            self.send(keys[OFFSETS.index((next_row - row, next_col - col))], "`")
            self.wait_for(lambda text, at=f"at {next_row},{next_col} ": at in text or "Finished" in text)

    def skip_playback(self):
        """With a key that does nothing if the playback is over already."""
        self.wait_for("Results")
        self.send("`")

    def await_start(self):
        """Wait until the countdown of a race with others has ended, however long ago and whoever has finished since."""
        return self.wait_for(lambda text: re.match(r".*(?<!0:00\.0)(?<=\d:\d\d\.\d) .* at 0,0", text))
