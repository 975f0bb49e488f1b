"""Processes that are copies of this one, where it is safe to make them.

Copies start at once, and share their memory and its addresses. With thirty of them taking turns on one core, that
halves the time of a turn, since the processor's caches and predictions hold for them all.
"""

import gc
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from mazerace_client.bots.pipe import Pipe, pipe_to_parent
from mazerace_client.bots.piped_process import kill_group


class ForkedProcess:
    """It is used as a PipedProcess is. What it prints goes to `output`."""

    def __init__(self, pid: int, pipe: Pipe, output: IO[bytes]) -> None:
        self._pid = pid
        self.pipe = pipe
        self.output = output
        self._has_ended = False

    def kill(self) -> None:
        if not self._has_ended:
            kill_group(self._pid)

    def stop(self) -> None:
        self.kill()
        self._has_ended = True
        os.waitpid(self._pid, 0)
        self.pipe.close()


def fork_several(main: Callable[[Pipe], None], count: int) -> list[ForkedProcess]:
    """Call this before there is a thread or a secret in this process. It gives none on Windows and macOS."""
    processes: list[ForkedProcess] = []
    if sys.platform == "linux":
        gc.freeze()  # A collection would write to every object, and so end the sharing.
        for _ in range(count):
            their_reading, writing = os.pipe()
            reading, their_writing = os.pipe()
            output = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (Whoever takes the process closes it.)
            processes.append(ForkedProcess(pid := os.fork(), Pipe(reading, writing), output))
            with suppress(ProcessLookupError):
                os.setpgid(pid, pid)  # Both do this, so that the group is there whichever runs first.
            if pid == 0:
                try:
                    os.dup2(output.fileno(), sys.stdout.fileno())
                    os.dup2(output.fileno(), sys.stderr.fileno())
                    for process in processes:
                        process.pipe.close()
                        process.output.close()
                    main(pipe_to_parent(their_reading, their_writing))
                finally:
                    os._exit(0)
            os.close(their_reading)
            os.close(their_writing)
    return processes
