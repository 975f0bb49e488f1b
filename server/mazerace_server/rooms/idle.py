"""Notice a racer who has stopped moving. Times are the race's."""

from typing import Literal

IDLE = 30_000
WARNING = 10_000  # The last part of the idle time.


class IdleTimer:
    def __init__(self) -> None:
        self._active_at = 0
        self._warned_at: int | None = None

    def reset(self, time: int) -> None:
        self._active_at, self._warned_at = max(time, 0), None

    def check(self, time: int) -> Literal["warn", "retire"] | None:
        """A warning always comes first, however long the racer had rested before anyone was waiting."""
        if self._warned_at is not None:
            return "retire" if time - self._warned_at >= WARNING else None
        if time - self._active_at >= IDLE - WARNING:
            self._warned_at = time
            return "warn"
        return None
