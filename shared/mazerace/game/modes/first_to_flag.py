"""First to the flag wins."""

from mazerace.game.course import Course
from mazerace.game.events import Event
from mazerace.game.modes.mode import Mode
from mazerace.game.racer import Racer
from mazerace.game.terms import Terms
from mazerace.solving.solvers import DistanceField


class FirstToFlag(Mode):
    def __init__(self, course: Course, terms: Terms) -> None:
        super().__init__(course, terms)
        self._exits = frozenset(course.packed.exits)

    def start(self, index: int) -> int:
        return self.course.packed.start

    def enter(self, racer: Racer, at: int) -> list[Event]:
        if racer.square in self._exits:
            racer.time = at
        return []

    def deadline_after(self, finish: int) -> int | None:
        return None if self.terms.grace is None else finish + max(self.terms.grace, finish // 2)

    def goal(self, racer: Racer) -> DistanceField:
        return self.course.field

    def rank(self, racer: Racer) -> tuple[int, ...]:
        """Finishers by time, and then the rest by the true distance left."""
        return self.course.field.at(racer.square), racer.time or 0
