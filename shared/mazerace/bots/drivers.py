"""Make the moves of the racers that have nobody at the keys, in the order of their times."""

from collections.abc import Callable
from heapq import heappop, heappush, heapreplace
from typing import NamedTuple, Protocol

from mazerace.game.events import Event
from mazerace.game.race import Race
from mazerace.game.racer import Racer
from mazerace.protocol.messages import Report


class Driver(Protocol):
    """`due` is the race time of its next action, or None if it has no more."""

    @property
    def due(self) -> int | None: ...

    def hear(self, report: Report) -> None: ...

    def act(self) -> int:
        """Returns a Direction or an Action."""


class _Waiting(NamedTuple):
    """They sort by time, and then by the racer's index."""

    due: int
    racer: int
    driver: Driver


class Drivers:
    """`show` is given the events of each action before the next is chosen."""

    def __init__(self, race: Race, show: Callable[[list[Event]], None]) -> None:
        self._race = race
        self._show = show
        self._queue: list[_Waiting] = []

    @property
    def due(self) -> int | None:
        return self._queue[0].due if self._queue else None

    def add(self, racer: Racer, driver: Driver) -> None:
        if driver.due is not None:
            heappush(self._queue, _Waiting(due=driver.due, racer=racer.index, driver=driver))

    def run_until(self, time: int) -> None:
        race, queue = self._race, self._queue
        while queue and queue[0].due <= time:
            due, index, driver = queue[0]
            racer = race.racers[index]
            if due >= race.due:
                self._show(race.advance(due))  # So that it chooses by how things stand now.
            if racer.running:
                self._show(race.apply(racer, driver.act(), due if due > race.time else race.time))
            if racer.running and (next_due := driver.due) is not None:
                heapreplace(queue, _Waiting(due=next_due, racer=index, driver=driver))
            else:
                heappop(queue)
