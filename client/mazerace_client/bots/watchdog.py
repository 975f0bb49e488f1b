"""End a process that thinks for too long. Nothing short of that can stop every kind of endless loop."""

import threading
import time
from collections.abc import Callable
from functools import cache

from mazerace_client.bots.forked_process import ForkedProcess
from mazerace_client.bots.piped_process import PipedProcess

Process = PipedProcess | ForkedProcess

_LOOK_EVERY = 0.05  # seconds
LONGEST_GAP = 0.2  # seconds. Any more between two looks is time in which the program was stopped or the machine asleep.


class AwakeClock:
    """Seconds for which the program has been running. It must be told to `tick` more often than `LONGEST_GAP`."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._last_tick = 0.0, clock()  # A pair, so that another thread never reads half of a change.

    def now(self) -> float:
        counted, at = self._last_tick
        return counted + min(self._clock() - at, LONGEST_GAP)

    def tick(self) -> None:
        self._last_tick = self.now(), self._clock()


class Watchdog:
    """Put a process in `deadlines`, with a time by `clock`, and it is killed if it is still there then."""

    def __init__(self) -> None:
        self.clock = AwakeClock()
        self.deadlines: dict[Process, float] = {}
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while True:
            time.sleep(_LOOK_EVERY)
            self.clock.tick()
            now = self.clock.now()
            for process, deadline in self.deadlines.copy().items():
                if now > deadline:
                    process.kill()


@cache
def the_watchdog() -> Watchdog:
    """One thread watches all of a process's bots."""
    return Watchdog()
