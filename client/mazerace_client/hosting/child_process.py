"""Keep something running in a child process for the length of an `async with`.

The child's orders come over a pipe, so no password shows in the process list. It stops when that pipe closes, so it
cannot outlive its parent, however the parent ends.
"""

import asyncio
import gc
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import Any

from mazerace.errors import MazeraceError, NoConnection
from mazerace_client.stop_requests import on_stop_request

_STOP_WITHIN = 6  # seconds

# Ctrl-C and a closing window reach only the parent, which then stops its children in the right order.
APART: dict[str, Any]
if sys.platform == "win32":
    APART = {"creationflags": subprocess.CREATE_NO_WINDOW}
else:
    APART = {"start_new_session": True}


def run_fast(main: Coroutine[Any, Any, None]) -> None:
    """Run a server on the fastest event loop there is, with as many sockets as the system allows."""
    gc.freeze()
    gc.enable()
    if sys.platform == "win32":
        with asyncio.Runner() as runner:
            runner.get_loop().set_exception_handler(_log_unless_reset)
            runner.run(main)
    else:
        import resource

        import uvloop

        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (10240 if most == resource.RLIM_INFINITY else most, most))
        uvloop.run(main)


def _log_unless_reset(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """The Windows loop logs a traceback for a peer that resets, with which anyone could fill the log."""
    error = context.get("exception")
    from_a_socket = isinstance(error, OSError) and getattr(error, "winerror", None) and error.filename is None
    if not from_a_socket:
        loop.default_exception_handler(context)


@asynccontextmanager
async def in_background[**P, T](
    service: Callable[P, AbstractAsyncContextManager[T]], *args: P.args, **kwargs: P.kwargs
) -> AsyncIterator[T]:
    """Enter `service(...)` in a child, and give its value, or raise its MazeraceError."""
    pipe = asyncio.subprocess.PIPE
    errors = asyncio.subprocess.DEVNULL if sys.stderr.isatty() else None
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe, stderr=errors, **APART
    )
    assert child.stdin and child.stdout
    try:
        child.stdin.write(_line((service, args, kwargs)))
        if not (line := await child.stdout.readline()):
            raise NoConnection("The server could not start: run `mazerace serve` to see why.")
        if isinstance(answer := _unline(line), MazeraceError):
            raise answer
        watching = asyncio.create_task(_report_end(child))
        try:
            yield answer
        finally:
            watching.cancel()
    finally:
        child.stdin.close()
        try:
            await asyncio.wait_for(child.wait(), _STOP_WITHIN)
        except TimeoutError:
            child.kill()


async def _report_end(child: asyncio.subprocess.Process) -> None:
    if code := await child.wait():
        logging.getLogger("mazerace").error("A process of the server ended with code %s: restart the server.", code)


def _line(value: object) -> bytes:
    return pickle.dumps(value).hex().encode() + b"\n"


def _unline(line: bytes) -> Any:
    return pickle.loads(bytes.fromhex(line.decode()))


async def _child() -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    service, args, kwargs = _unline(sys.stdin.buffer.readline())

    # On Windows, a read that waits on standard input blocks every library that looks at it while loading.
    parent = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def await_parent() -> None:
        os.read(parent, 1)
        loop.call_soon_threadsafe(stop.set)

    def answer(value: object) -> None:
        sys.stdout.buffer.write(_line(value))
        sys.stdout.buffer.flush()

    threading.Thread(target=await_parent, daemon=True).start()
    try:
        with on_stop_request(stop.set):
            async with service(*args, **kwargs) as value:
                answer(value)
                await stop.wait()
    except MazeraceError as error:
        answer(error)


if __name__ == "__main__":
    run_fast(_child())
