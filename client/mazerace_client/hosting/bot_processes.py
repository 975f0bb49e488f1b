"""Run bot files as players of their own, so that one that hangs or crashes cannot take the game with it."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from mazerace_client.bots.watchdog import explain
from mazerace_client.hosting.child_process import APART

_LONGEST_COMPLAINT = 2**14


@asynccontextmanager
async def bots_running(
    files: Sequence[Path], url: str, password: str, complain: Callable[[str], None]
) -> AsyncIterator[None]:
    """`complain` is given each line of their errors at the end."""
    tasks = [asyncio.create_task(_run(file, url, password, complain)) for file in files]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _run(file: Path, url: str, password: str, complain: Callable[[str], None]) -> None:
    nothing, errors = asyncio.subprocess.DEVNULL, b""
    command = sys.executable, "-P", "-m", "mazerace_client", "join", url, f"--bot={file}"
    environment = os.environ | {"MAZERACE_PASSWORD": password}
    bot = await asyncio.create_subprocess_exec(
        *command, env=environment, stdin=nothing, stdout=nothing, stderr=asyncio.subprocess.PIPE, **APART
    )
    assert bot.stderr
    try:
        while more := await bot.stderr.read(_LONGEST_COMPLAINT):
            errors = (errors + more)[-_LONGEST_COMPLAINT:]
    finally:
        with suppress(ProcessLookupError):
            bot.kill()
        await bot.wait()
        text = errors.decode(errors="replace")
        for line in (explain(text, file.name) if "most recent call first" in text else text).splitlines():
            complain(line)
