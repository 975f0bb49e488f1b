"""What a mode decides. The race asks these questions, and nothing asks which mode it is."""

from abc import ABC, abstractmethod

from mazerace.game.course import Course
from mazerace.game.events import Event
from mazerace.game.racer import Racer
from mazerace.game.terms import Terms
from mazerace.solving.solvers import DistanceField


class Mode(ABC):
    def __init__(self, course: Course, terms: Terms) -> None:
        self.course = course
        self.terms = terms

    @abstractmethod
    def start(self, index: int) -> int:
        """The square on which this racer starts."""

    @abstractmethod
    def enter(self, racer: Racer, at: int) -> list[Event]:
        """Do what the square that the racer has stepped on does. Setting `racer.time` finishes the racer."""

    @abstractmethod
    def deadline_after(self, finish: int) -> int | None:
        """When the round must end, now that someone has finished at this time."""

    @abstractmethod
    def goal(self, racer: Racer) -> DistanceField:
        """The distances to where the racer should go next. Hints follow them."""

    @abstractmethod
    def rank(self, racer: Racer) -> tuple[int, ...]:
        """Lower is better, and equals share a place."""
