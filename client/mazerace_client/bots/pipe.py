"""Whole messages between a parent process and its child, with the standard streams left free for a bot to use."""

import os
import sys

_HEADER = 4  # bytes, which give a message's length


class Pipe:
    """One process's two file descriptors. Both methods raise EOFError once the other process has gone."""

    def __init__(self, reading: int, writing: int) -> None:
        self._reader = os.fdopen(reading, "rb")
        self._writer = os.fdopen(writing, "wb", buffering=0)

    def send(self, message: bytes) -> None:
        unsent = len(message).to_bytes(_HEADER) + message
        try:
            while unsent:
                unsent = unsent[self._writer.write(unsent) :]
        except (OSError, ValueError) as error:
            raise EOFError from error

    def receive(self) -> bytes:
        try:
            header = self._reader.read(_HEADER)
            message = self._reader.read(length := int.from_bytes(header))
        except (OSError, ValueError) as error:
            raise EOFError from error
        if len(header) < _HEADER or len(message) < length:
            raise EOFError
        return message

    def stop_sending(self) -> None:
        self._writer.close()

    def close(self) -> None:
        self._writer.close()
        self._reader.close()


def pipe_to_parent(reading: int, writing: int) -> Pipe:
    """From the descriptors, or on Windows the handles, that a child was given. Its own children will not hold it."""
    if sys.platform == "win32":
        import msvcrt

        reading, writing = msvcrt.open_osfhandle(reading, os.O_RDONLY), msvcrt.open_osfhandle(writing, os.O_WRONLY)
    else:
        # The descriptors are replaced, and not closed through the pipe, whose lock another thread may hold at the fork.
        def let_go() -> None:
            nothing = os.open(os.devnull, os.O_RDWR)
            os.dup2(nothing, reading, inheritable=False)
            os.dup2(nothing, writing, inheritable=False)
            os.close(nothing)

        os.register_at_fork(after_in_child=let_go)
    os.set_inheritable(reading, False)
    os.set_inheritable(writing, False)
    return Pipe(reading, writing)
