"""How a race stands, as modes and items see it and change it. Times are milliseconds since the start."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from heapq import heappush
from itertools import count

from mazerace.game.course import Course
from mazerace.game.events import Arrived, Event, Retired
from mazerace.game.pace import Pace
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.placing import measure_from
from mazerace.game.racer import Entrant, Racer
from mazerace.game.rules import Rules
from mazerace.game.terms import Terms
from mazerace.game.terrain import KNOWN_FLOOR, Terrain, all_known
from mazerace.game.things import ThingMap
from mazerace.maze import OPEN
from mazerace.solving.solvers import DistanceField
from mazerace.work import finish

LONGEST_RACE = 24 * 3_600_000

Timer = Callable[[], list[Event]]

_FIELDS_KEPT = 16


class RaceState:
    """`featured` is the index of the racer who has the special part, in a mode that has one."""

    def __init__(
        self, course: Course, rules: Rules, terms: Terms, entrants: Sequence[Entrant], featured: int = 0
    ) -> None:
        self.course = course
        self.rules = rules
        self.terms = terms
        self.entrants = list(entrants)
        self.featured = featured
        self.maze, self.packed = course.maze, course.packed  # As they are now, with any walls that have been opened.
        self.terrain = Terrain(course.maze.rows, course.maze.cols, all_known(course.maze.walls))
        self.things = ThingMap(course.layout)
        self.racers = [
            Racer(index, course.packed.start, Pace(rules.pace), rules.fog, entrant.team)
            for index, entrant in enumerate(entrants)
        ]
        self.time = 0
        self.deadline = LONGEST_RACE if terms.time_limit is None else min(terms.time_limit, LONGEST_RACE)
        self.due = self.deadline  # When something next happens by itself.
        self._timers: list[tuple[int, int, Timer]] = []
        self._order = count()
        self._arriving = 0
        self._last_arrival = 0
        self._fields: dict[tuple[int, ...], DistanceField] = {course.packed.exits: course.field}
        self._fields.update(((square,), field) for square, field in course.landmarks.items())

    @property
    def over(self) -> bool:
        return not self._arriving and not any(racer.running for racer in self.racers)

    def later(self, time: int, timer: Timer) -> None:
        """Call `timer` at this time. Timers for one time are called in the order in which they were set."""
        heappush(self._timers, (time, next(self._order), timer))
        self.due = min(self.due, time)

    def limit(self, deadline: int) -> None:
        """End the race at this time, unless it ends sooner."""
        self.deadline = min(self.deadline, deadline)
        self.due = min(self.due, deadline)

    def finish(self, racer: Racer, at: int) -> None:
        """Nobody is told a place and then overtaken.

        So a last move that came early is announced when it was due, and one that came late counts from just after
        any finish that has been announced meanwhile.
        """
        if at < self._last_arrival:
            at = self._last_arrival + 1

        def arrive() -> list[Event]:
            self._arriving -= 1
            self._last_arrival = at
            if self.terms.grace is not None:
                self.limit(at + max(self.terms.grace, at // 2))
            return [Arrived(racer)]

        racer.running, racer.time = False, at
        self._arriving += 1
        self.later(at, arrive)

    def retire(self, racer: Racer) -> Retired:
        racer.running = False
        return Retired(racer)

    def open_wall(self, square: int) -> None:
        self.terrain.squares[square] = KNOWN_FLOOR
        self.maze = replace(self.maze, walls=self.maze.walls[:square] + bytes([OPEN]) + self.maze.walls[square + 1 :])
        self.packed = PackedMaze.of(self.maze)
        self._fields.clear()

    def distances_to(self, squares: tuple[int, ...]) -> DistanceField:
        """To the nearest of these squares, through the maze as it is now."""
        if squares not in self._fields:
            if len(self._fields) >= _FIELDS_KEPT:
                self._fields.clear()
            self._fields[squares] = finish(measure_from(self.maze, squares))
        return self._fields[squares]
