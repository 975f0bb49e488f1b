"""A Python process that runs one function, and talks to this one over a pipe."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from mazerace_client.bots.pipe import Pipe


class PipedProcess:
    """`main` is given its end of the pipe, and `numbers`. It prints to `output`, or else where this process does.

    Unless it `shares_terminal`, it reads nothing from the keyboard, and Ctrl-C and Ctrl-Z do not reach it.
    """

    def __init__(
        self,
        main: Callable[..., None],
        *numbers: int,
        output: IO[Any] | None = None,
        shares_terminal: bool = False,
    ) -> None:
        _fill_closed_streams()
        their_reading, writing = os.pipe()
        reading, their_writing = os.pipe()
        self.pipe = Pipe(reading, writing)
        self._has_group = not shares_terminal
        theirs = [their_reading, their_writing]
        options: dict[str, Any] = {}
        if sys.platform == "win32":
            import msvcrt

            theirs = [msvcrt.get_osfhandle(descriptor) for descriptor in theirs]
            for handle in theirs:
                os.set_handle_inheritable(handle, True)
            options["startupinfo"] = subprocess.STARTUPINFO(lpAttributeList={"handle_list": theirs})
            if self._has_group:
                options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
        else:
            options["pass_fds"] = theirs
            if self._has_group:
                options["process_group"] = 0
        program = (
            f"from {Pipe.__module__} import pipe_to_parent; from {main.__module__} import {main.__name__} as main; "
            f"main(pipe_to_parent(*{list(map(int, theirs))}), *{numbers})"
        )
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", program],
                env=_environment(shares_terminal),
                stdin=None if shares_terminal else subprocess.DEVNULL,
                stdout=output,
                stderr=None if shares_terminal else output,
                **options,
            )
        finally:
            os.close(their_reading)
            os.close(their_writing)

    def kill(self) -> None:
        """Any thread may call this. One that is waiting on the pipe then gets EOFError."""
        if self._has_group and self._process.returncode is None:
            kill_group(self._process.pid)
        self._process.kill()

    def ask_to_stop(self) -> None:
        """Windows has no signal that a process can hear, so there it learns of this when it next reads the pipe."""
        if sys.platform == "win32":
            self.pipe.stop_sending()
        else:
            self._process.terminate()

    def stop(self, within: float = 0) -> None:
        """The process has this many seconds to end by itself."""
        if within:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(within)
        self.kill()
        self._process.wait()
        self.pipe.close()


def kill_group(leader: int) -> None:
    """With it go the processes that it has started. Windows has no such groups."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group that has only just ended.
            os.killpg(leader, signal.SIGKILL)


def _fill_closed_streams() -> None:
    """A pipe would take the number of a closed standard stream, and the child would mistake it for that stream."""
    while (nothing := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(nothing, True)
    os.close(nothing)


def _environment(shares_terminal: bool) -> dict[str, str]:
    environment = os.environ.copy()
    environment.pop("MAZERACE_PASSWORD", None)
    # Without a fixed hash seed, a bot that loops over a set of names would race differently each run.
    environment.update(PYTHONHASHSEED="0", PYTHONUNBUFFERED="1")
    if shares_terminal:
        environment["PYTHONFAULTHANDLER"] = "1"  # A crash in a library then says where it was.
    # A bot has one core, and numpy would start a thread for each of the machine's.
    return {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} | environment
