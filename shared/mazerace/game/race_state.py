"""How a race stands, as modes and items see it and change it. Times are milliseconds since the start."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from heapq import heappush
from itertools import count

import msgspec

from mazerace.game.course import Course
from mazerace.game.distances import Distances, measure_to
from mazerace.game.events import Arrived, Event, Retired, WallsMoved
from mazerace.game.fixtures import SHIFTER
from mazerace.game.pace import Pace
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.racer import Entrant, Racer
from mazerace.game.rules import Rules
from mazerace.game.terms import Terms
from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, Terrain, walls_of
from mazerace.game.things import ThingMap
from mazerace.maze import Maze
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
        self.terrain = Terrain.of(course.maze)
        self.terrain.portals = course.layout.portals
        self.terrain.shifters = course.layout.fixture_squares(SHIFTER)
        self.fixtures = {fixture.square: fixture for fixture in course.layout.fixtures}
        self.things = ThingMap(course.layout)
        self.racers = [
            Racer(
                index=index,
                square=course.packed.start,
                pace=Pace(rules.pace, starts_at=terms.handicap(index).wait),
                sight=rules.fog,
                team=entrant.team,
            )
            for index, entrant in enumerate(entrants)
        ]
        self.time = 0
        self.deadline = LONGEST_RACE if terms.time_limit is None else min(terms.time_limit, LONGEST_RACE)
        self.due = self.deadline  # When something next happens by itself.
        self._timers: list[tuple[int, int, Timer]] = []
        self._order = count()
        self._arriving = 0
        self._last_arrival = 0
        self._maze: Maze | None = course.maze
        self._packed: PackedMaze | None = course.packed
        self._waiting_to_shut: set[int] = set()
        self._fields: dict[tuple[int, ...], Distances] = {course.packed.exits: course.field}
        self._fields.update(((square,), field) for square, field in course.landmarks.items())

    @property
    def maze(self) -> Maze:
        """With its walls as they are now."""
        self._maze = self._maze or replace(self.course.maze, walls=walls_of(self.terrain.squares))
        return self._maze

    @property
    def packed(self) -> PackedMaze:
        self._packed = self._packed or PackedMaze.of(self.maze)
        return self._packed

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

    def move_walls(self, to_open: Sequence[int], to_shut: Sequence[int]) -> WallsMoved:
        """Nobody is shut in a wall: a square that a racer stands on stays open until `leave` finds it empty."""
        squares, occupied = self.terrain.squares, {racer.square for racer in self.racers}
        self._waiting_to_shut.difference_update(to_open, to_shut)
        self._waiting_to_shut.update(occupied.intersection(to_shut))
        opened = [square for square in to_open if squares[square] == KNOWN_WALL]
        shut = [square for square in to_shut if square not in occupied]
        for square in opened:
            squares[square] = KNOWN_FLOOR
        for square in shut:
            squares[square] = KNOWN_WALL
        self._maze = self._packed = None
        if not self.terrain.shifters.issuperset(opened + shut):  # Distances go through shifting walls anyway.
            self._fields.clear()
        return WallsMoved(opened=opened, shut=shut)

    def leave(self, square: int) -> list[Event]:
        """A racer has stepped off this square."""
        return [self.move_walls(to_open=[], to_shut=[square])] if square in self._waiting_to_shut else []

    def switch(self, square: int, is_on: bool) -> None:
        self.fixtures[square] = msgspec.structs.replace(self.fixtures[square], is_on=is_on)

    def distances_to(self, squares: tuple[int, ...]) -> Distances:
        """To the nearest of these squares, through the maze as it is now."""
        if squares not in self._fields:
            if len(self._fields) >= _FIELDS_KEPT:
                self._fields.clear()
            self._fields[squares] = finish(measure_to(squares, self.maze, self.course.layout))
        return self._fields[squares]
