"""Standard output and error, made to behave alike on every system."""

import codecs
import errno
import io
import locale
import os
import sys
from typing import TextIO

_ESCAPE_MODE = 0x0004  # Windows calls it ENABLE_VIRTUAL_TERMINAL_PROCESSING.


def choose_encodings() -> None:
    """Files and pipes get UTF-8. A terminal gets what its locale says, with ? for what that cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=_terminal_encoding() if stream.isatty() else "utf-8", errors="replace")
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.isatty() and _terminal_encoding() != "ascii":
        sys.stdin.reconfigure(encoding=_terminal_encoding())


def _terminal_encoding() -> str:
    """Python uses UTF-8 whatever the locale. If that is C, or is not installed, it also sets LC_CTYPE to C.UTF-8."""
    names = os.getenv("LC_ALL"), os.getenv("LC_CTYPE", "").removeprefix("C.UTF-8"), os.getenv("LANG")
    if sys.platform == "win32" or "utf" in next(filter(None, names), "UTF-8").lower():
        return "utf-8"
    encoding = codecs.lookup(locale.getencoding()).name
    return "ascii" if encoding == "utf-8" else encoding


def enable_escapes() -> bool:
    """Whether standard output is a terminal that obeys escapes. The classic Windows console has to be asked to."""
    if not (sys.stdout and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
        known = kernel.GetConsoleMode(console, ctypes.byref(mode))
        return bool(known and kernel.SetConsoleMode(console, mode.value | _ESCAPE_MODE))
    return True


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a pipe that nobody reads as an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (on_windows and not sys.stdout.isatty())


def drop_unwritten(stream: TextIO) -> None:
    """Or Python tries it again as it exits, and makes that failure the exit code."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
