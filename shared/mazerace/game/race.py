"""The engine. It runs every race, whether live, in a replay or in a simulation.

Times are milliseconds since the start, and negative during a countdown.
"""

from mazerace.game.actions import Action, ActionLog
from mazerace.game.course import Course
from mazerace.game.events import Bumped, Event, Finished, Retired, Stepped, TookHint
from mazerace.game.modes.first_to_flag import FirstToFlag
from mazerace.game.modes.mode import Mode
from mazerace.game.pace import Pace
from mazerace.game.racer import Outcome, Racer
from mazerace.game.rules import Rules
from mazerace.game.terms import Terms
from mazerace.game.terrain import Terrain, all_known

LONGEST_RACE = 24 * 3_600_000
MOST_ACTIONS = 100_000  # for each racer

_HINT, _GIVE_UP = Action.HINT.value, Action.GIVE_UP.value


class Race:
    def __init__(self, course: Course, rules: Rules, terms: Terms, racers: int) -> None:
        self.course = course
        self.rules = rules
        self.terms = terms
        self.terrain = Terrain(course.maze.rows, course.maze.cols, all_known(course.maze.walls))
        self.mode: Mode = FirstToFlag(course, terms)
        self.racers = [Racer(index, self.mode.start(index), Pace(rules.pace)) for index in range(racers)]
        self.log = ActionLog()
        self.time = 0
        self.deadline = LONGEST_RACE
        self.due = LONGEST_RACE  # When `advance` next has something to do.
        self._arriving: list[Racer] = []

    # What happens

    def apply(self, racer: Racer, action: int, now: int) -> list[Event]:
        """Let time pass until `now`, and then take a Direction or an Action. One that is not allowed does nothing."""
        events = self.advance(now) if now >= self.due else []
        if not self._allows(racer, action, now):
            return events
        if now > self.time:
            self.time = now
        self.log.add(self.time, racer.index, action)
        racer.actions += 1
        if action < _HINT:
            self._move(racer, action, events)
        elif action == _HINT:
            racer.pace.spend(self.time, self.terms.hold)
            racer.hints += 1
            events.append(TookHint(racer))
        if racer.running and (action == _GIVE_UP or racer.actions >= MOST_ACTIONS):
            events.append(self._retire(racer))
        return events

    def advance(self, now: int) -> list[Event]:
        """Let time pass.

        A last move that came early waits here until it was due, so that nobody is told a place and then overtaken.
        """
        events: list[Event] = []
        while self._arriving and (finish := self._arriving[0].time or 0) <= now:
            events.append(Finished(self._arriving.pop(0)))
            if (deadline := self.mode.deadline_after(finish)) is not None:
                self.limit(deadline)
        if now >= self.deadline:
            events += [self._retire(racer) for racer in self.racers if racer.running]
        self.time = max(self.time, min(now, self.deadline))
        self._plan()
        return events

    def limit(self, deadline: int) -> None:
        """End the race at this time, unless it ends sooner."""
        self.deadline = min(self.deadline, deadline)
        self._plan()

    def stop(self, now: int) -> list[Event]:
        """End the race where it stands. A last move that has been made still counts."""
        self.limit(now)
        return self.advance(LONGEST_RACE)

    # How it stands

    @property
    def over(self) -> bool:
        return not self._arriving and not any(racer.running for racer in self.racers)

    @property
    def has_finisher(self) -> bool:
        return any(racer.time is not None for racer in self.racers)

    def hint(self, racer: Racer) -> bytes:
        """The directions that a hint shows from where the racer is."""
        return self.mode.goal(racer).way(racer.square, self.terms.length)

    def outcomes(self) -> list[Outcome]:
        ranks = [self.mode.rank(racer) for racer in self.racers]
        places = [1 + sum(other < rank for other in ranks) for rank in ranks]
        return [
            Outcome(place, racer.time, racer.steps, racer.hints, self.mode.goal(racer).at(racer.square))
            for place, racer in zip(places, self.racers, strict=True)
        ]

    # Inside

    def _allows(self, racer: Racer, action: int, now: int) -> bool:
        if not racer.running:
            return False
        if action >= _HINT:
            if action == _GIVE_UP:
                return True
            if action != _HINT or racer.hints == self.terms.allowed:
                return False
        return racer.pace.allows(now) and racer.pace.due < self.deadline

    def _move(self, racer: Racer, direction: int, events: list[Event]) -> None:
        at, origin = racer.pace.spend(self.time, racer.pace.interval), racer.square
        racer.square, wall = self.terrain.step(origin, direction)
        if racer.square == origin:
            events.append(Bumped(racer, wall, at))
            return
        racer.steps += 1
        events.append(Stepped(racer, origin, at))
        events += self.mode.enter(racer, at)
        if racer.time is not None:
            racer.running = False
            self._arriving = sorted([*self._arriving, racer], key=lambda arriving: arriving.time or 0)
            self._plan()

    def _retire(self, racer: Racer) -> Retired:
        racer.running = False
        return Retired(racer)

    def _plan(self) -> None:
        self.due = min([self.deadline, *(racer.time or 0 for racer in self._arriving[:1])])
