"""End the process if a bot thinks for ever. Nothing short of that can stop every kind of endless loop."""

import faulthandler
import re
import time
from typing import IO

from mazerace.bots.bot_file import THINKING_LIMIT

_RESET_EVERY = 0.25  # seconds. Setting the timer takes longer than most choices do.
_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)$', re.MULTILINE)


class Watchdog:
    """As it ends the process, it writes where the process was to `report`."""

    def __init__(self, report: IO[str]) -> None:
        self._report = report
        self._reset_at = 0.0
        faulthandler.enable(report)

    def reset(self) -> None:
        if (now := time.monotonic()) >= self._reset_at:
            self._reset_at = now + _RESET_EVERY
            faulthandler.dump_traceback_later(THINKING_LIMIT + _RESET_EVERY, file=self._report, exit=True)

    def stop(self) -> None:
        self._reset_at = 0.0
        faulthandler.cancel_dump_traceback_later()


def explain(report: str, file_name: str) -> str:
    """What the watchdog wrote, as the bot's own traceback."""
    frames = [
        f'  File "{path}", line {line}, in {function}'
        for path, line, function in reversed(_FRAME.findall(report))
        if path.endswith(file_name.encode("ascii", "backslashreplace").decode())
    ]
    cause = f"It thought for over {THINKING_LIMIT} seconds." if "Timeout" in report else "It ended its own process."
    return "\n".join(["Traceback (most recent call last):", *frames, cause] if frames else [cause])
