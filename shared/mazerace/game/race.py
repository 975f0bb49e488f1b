"""One race. It takes a command and the time, in milliseconds since the start, and says what happened."""

from array import array
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from mazerace.game.course import Course
from mazerace.game.pace import Pace
from mazerace.game.rules import Rules
from mazerace.maze import neighbour

HINT_LENGTH = 12
HINT_HOLD_MOVES = 30
HINTS_EACH = 2
TIME_LIMIT = 30_000
LONGEST_RACE = 24 * 3_600_000
MOST_ACTIONS = 100_000
HINT = 4  # In a racer's log, beside the four directions.

Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class HintTerms(Struct, frozen=True, forbid_unknown_fields=True):
    """How many hints each racer has (None: any number), how far one reaches, and how long it holds the racer."""

    allowed: Count | None
    length: Count | None
    hold: Annotated[int, Meta(ge=0, le=60_000)]


def hint_terms(rules: Rules, alone: bool) -> HintTerms:
    length = HINT_LENGTH if rules.hints == "steps" else None
    if rules.hints == "off":
        return HintTerms(0, 0, 0)
    if alone:
        return HintTerms(None, length, 0)
    return HintTerms(HINTS_EACH, length, HINT_HOLD_MOVES * Pace(rules.pace).interval)


class Step(NamedTuple):
    """A move that the pace allowed. `wall` is the square bumped into, if any."""

    origin: int
    wall: int | None


class Racer:
    def __init__(self, square: int, pace: Pace) -> None:
        self.square = square
        self.pace = pace
        self.running = True
        self.time: int | None = None
        self.steps = 0
        self.hints = 0
        self.times = array("I")
        self.actions = bytearray()


class Race:
    def __init__(self, course: Course, rules: Rules, terms: HintTerms, racers: int) -> None:
        self.course = course
        self.terms = terms
        self.racers = [Racer(course.packed.start, Pace(rules.pace)) for _ in range(racers)]
        self.deadline = LONGEST_RACE
        self._exits = frozenset(course.packed.exits)
        self._arriving: list[Racer] = []

    @property
    def over(self) -> bool:
        return not self._arriving and not any(racer.running for racer in self.racers)

    @property
    def has_finisher(self) -> bool:
        return any(racer.time is not None for racer in self.racers)

    @property
    def due(self) -> int:
        """When `tick` next has something to do."""
        return min([self.deadline, *(racer.time or 0 for racer in self._arriving)])

    def move(self, racer: Racer, direction: int, now: int) -> Step | None:
        """Step or bump. Returns None, and changes nothing, if the racer may not move now."""
        if not self._may_act(racer, now):
            return None
        at = self._log(racer, direction, now, racer.pace.interval)
        maze, origin = self.course.maze, racer.square
        target = neighbour(origin, direction, maze.rows, maze.cols)
        if target is None or maze.walls[target]:
            return Step(origin, target)
        racer.square = target
        racer.steps += 1
        if target in self._exits:
            racer.running, racer.time = False, at
            self._arriving.append(racer)
        return Step(origin, None)

    def hint(self, racer: Racer, now: int) -> bytes | None:
        """The directions of a shortest way from the racer's square, or None if the racer may not have them now."""
        if not self._may_act(racer, now) or racer.hints == self.terms.allowed:
            return None
        self._log(racer, HINT, now, self.terms.hold)
        racer.hints += 1
        return self.course.field.way(racer.square, self.terms.length)

    def retire(self, racer: Racer) -> None:
        racer.running = False

    def limit(self, deadline: int) -> None:
        self.deadline = min(self.deadline, deadline)

    def tick(self, now: int) -> list[Racer]:
        """Let time pass, and return the racers whose finish has just become certain.

        A last move that came early waits here until it was due, so that nobody is told a place and then overtaken.
        """
        arrived = sorted((racer for racer in self._arriving if (racer.time or 0) <= now), key=self._rank)
        for racer in arrived:
            self._arriving.remove(racer)
            time = racer.time or 0
            self.limit(time + max(TIME_LIMIT, time // 2))
        for racer in self.racers:
            if now >= self.deadline or len(racer.actions) >= MOST_ACTIONS:
                self.retire(racer)
        return arrived

    def distance_left(self, racer: Racer) -> int:
        return self.course.field.at(racer.square)

    def place(self, racer: Racer) -> int:
        """Finishers by time, then the rest by true distance left. Equals share a place."""
        rank = self._rank(racer)
        return 1 + sum(self._rank(other) < rank for other in self.racers)

    def points(self, racer: Racer) -> int:
        """One for each racer beaten, and one for finishing."""
        rank = self._rank(racer)
        return sum(self._rank(other) > rank for other in self.racers) + (racer.time is not None)

    def _rank(self, racer: Racer) -> tuple[int, int]:
        return self.distance_left(racer), racer.time or 0

    def _may_act(self, racer: Racer, now: int) -> bool:
        pace = racer.pace
        in_time = now < self.deadline and pace.due < self.deadline
        return racer.running and pace.allows(now) and in_time and len(racer.actions) < MOST_ACTIONS

    def _log(self, racer: Racer, action: int, now: int, cost: int) -> int:
        at = racer.pace.spend(now, cost)
        racer.times.append(at)
        racer.actions.append(action)
        return at
