"""The plain race."""

from msgspec.structs import replace

from mazerace.errors import BadMaze
from mazerace.game.course import Course
from mazerace.game.events import Event
from mazerace.game.modes.mode import Mode
from mazerace.game.race_state import RaceState
from mazerace.game.racer import Racer
from mazerace.game.task import Task
from mazerace.game.terms import GRACE
from mazerace.work import Work


class FirstToFlag(Mode):
    sentence = "First to the flag wins."
    grace = GRACE

    def __init__(self, race: RaceState) -> None:
        super().__init__(race)
        self._exits = frozenset(self.exits)

    @classmethod
    def measure(cls, course: Course) -> Work[Course]:
        if course.packed.start in course.packed.exits:
            raise BadMaze("The start is also an exit, so there is nothing to race: choose another start or exit.")
        yield 1.0
        return replace(course, way=course.field.way(course.packed.start))

    def enter(self, racer: Racer, origin: int, at: int) -> list[Event]:
        if racer.square in self._exits:
            self.race.finish(racer, at)
        return []

    def task(self, racer: Racer) -> Task:
        return Task(goals=self.exits, finishes=True)
