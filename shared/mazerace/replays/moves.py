"""Find the moves of a replay by their times, for going through it one move at a time."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from mazerace.replays.replay import Log, unpack_times

BEFORE_THE_START = -1


class LoggedMove(NamedTuple):
    """`number` counts all that this racer has done, from 1. `action` is a Direction or an Action."""

    racer: int
    number: int
    action: int


class Moves:
    """Each method takes the index of a racer, or None for the moves of all."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._times = list(unpack_times(log.times))

    def time_after(self, time: int, racer: int | None) -> int | None:
        """When the next move is, or None if there is no more."""
        entry = bisect_right(self._times, time)
        if racer is not None:
            entry = self._log.racers.find(racer, entry)
        return self._times[entry] if 0 <= entry < len(self._times) else None

    def time_before(self, time: int, racer: int | None) -> int:
        """When the last earlier move was."""
        end = bisect_left(self._times, time)
        entry = end - 1 if racer is None else self._log.racers.rfind(racer, 0, end)
        return self._times[entry] if entry >= 0 else BEFORE_THE_START

    def at(self, time: int, racer: int | None) -> list[LoggedMove]:
        racers, actions = self._log.racers, self._log.actions
        return [
            LoggedMove(racer=racers[entry], number=racers.count(racers[entry], 0, entry + 1), action=actions[entry])
            for entry in range(bisect_left(self._times, time), bisect_right(self._times, time))
            if racer in (None, racers[entry])
        ]
