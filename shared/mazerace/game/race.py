"""The engine. It runs every race, whether live, in a replay or in the arena.

Times are milliseconds since the start, and negative during a countdown.
"""

from collections.abc import Sequence
from heapq import heappop

from mazerace.game.actions import FLIGHTS, Action, ActionLog
from mazerace.game.course import Course
from mazerace.game.events import Bumped, Event, Flew, Stepped, TookHint
from mazerace.game.items.boxes import Boxes
from mazerace.game.modes import MODES
from mazerace.game.pace import ALLOWANCE
from mazerace.game.race_state import RaceState
from mazerace.game.racer import Entrant, Outcome, Racer
from mazerace.game.rules import Rules
from mazerace.game.terms import Terms
from mazerace.game.twists import TWISTS
from mazerace.maze import neighbour

MOST_ACTIONS = 100_000  # for each racer

_HINT, _GIVE_UP = Action.HINT.value, Action.GIVE_UP.value
_USES = range(Action.USE_UP, Action.USE_LEFT + 1)


class Race(RaceState):
    def __init__(
        self, course: Course, rules: Rules, terms: Terms, entrants: Sequence[Entrant], featured: int = 0
    ) -> None:
        super().__init__(course, rules, terms, entrants, featured)
        self.mode = MODES[rules.mode](self)
        self.twist = TWISTS[rules.twist if self.fixtures else "none"](self, self.mode)
        self.log = ActionLog()
        self._boxes = Boxes(self, self.mode) if rules.items else None

    # What happens

    def apply(self, racer: Racer, action: int, now: int, late: int = 0) -> list[Event]:
        """Let time pass until `now`, and then take a Direction or an Action. One that is not allowed does nothing.

        An action that was made `late` milliseconds ago meets the race as it is now. But it spends the racer's pace
        from then, as far as the terms and the pace allow.
        """
        if -ALLOWANCE <= now < 0:
            now = 0
        events = self.advance(now) if now >= self.due else []
        if not self._allows(racer, action, now):
            return events
        if now > self.time:
            self.time = now
        if late:
            late = max(min(late, self.terms.latest, self.time - racer.pace.due), 0)
        made = self.time - late
        self.log.add(self.time, racer.index, action, late)
        racer.actions += 1
        if action < _HINT:
            self._move(racer, action, made, events)
        elif action == _HINT:
            racer.pace.spend(made, self.terms.hold)
            racer.hints += 1
            events.append(TookHint(racer))
        elif action in _USES and self._boxes:
            racer.pace.spend(made, racer.pace.interval)
            events += self._boxes.use(racer, action - _USES.start)
        elif action in FLIGHTS:
            events.append(self._fly(racer, action - FLIGHTS.start, made))
        if racer.running and (action == _GIVE_UP or racer.actions >= MOST_ACTIONS):
            events += [self.retire(racer), *self.mode.lose(racer)]
        if self.time >= self.due:
            events += self.advance(self.time)
        return events

    def advance(self, now: int) -> list[Event]:
        """Let time pass. The clock stops when the race is over."""
        events: list[Event] = []
        timers = self._timers
        while timers and timers[0][0] <= min(now, self.deadline) and not self.over:
            time, _, timer = heappop(timers)
            self.time = max(self.time, time)
            events += timer()
        if not self.over:
            self.time = max(self.time, min(now, self.deadline))
        if now >= self.deadline:
            events += [self.retire(racer) for racer in self.racers if racer.running]
        self.due = min(timers[0][0], self.deadline) if timers else self.deadline
        return events

    def stop(self, now: int) -> list[Event]:
        """End the race where it stands. A move that came early still counts."""
        self.limit(max(now, self.time) + ALLOWANCE)
        return self.advance(self.deadline)

    # How it stands

    @property
    def has_finisher(self) -> bool:
        return any(racer.time is not None for racer in self.racers)

    def hint(self, racer: Racer) -> bytes:
        """The directions that a hint shows from where the racer is."""
        # A gate may have shut on the square where a runner was last heard.
        goals = tuple(filter(self.terrain.is_open, self.mode.next_goals(racer))) or self.mode.exits
        return self.distances_to(self.twist.hint_goals(racer, goals)).way(racer.square, self.terms.length)

    def outcomes(self) -> list[Outcome]:
        mode = self.mode
        ranks = [mode.rank(racer) for racer in self.racers]
        places = [1 + sum(other < rank for other in ranks) for rank in ranks]
        return [
            Outcome(
                place=place,
                time=racer.time,
                steps=racer.steps,
                hints=racer.hints,
                left=mode.left(racer),
                score=mode.score(racer),
            )
            for place, racer in zip(places, self.racers, strict=True)
        ]

    # Inside

    def _allows(self, racer: Racer, action: int, now: int) -> bool:
        if not racer.running:
            return action in FLIGHTS and self._may_fly(racer) and racer.pace.allows(now)
        if action >= _HINT:
            if action == _GIVE_UP:
                return True
            if not (racer.hints != self.terms.allowed if action == _HINT else action in _USES and racer.item):
                return False
        return racer.pace.allows(now) and racer.pace.due < self.deadline

    def _may_fly(self, racer: Racer) -> bool:
        is_home = racer.time is not None and racer.time <= self.time
        return is_home and self.terms.lantern_reach > 0 and not self.over and racer.actions < MOST_ACTIONS

    def _fly(self, racer: Racer, direction: int, made: int) -> Flew:
        racer.pace.spend(made, racer.pace.interval)
        origin = racer.square if racer.lantern is None else racer.lantern
        target = neighbour(origin, direction, self.terrain.rows, self.terrain.cols)
        racer.lantern = origin if target is None else target
        return Flew(racer, racer.lantern)

    def _move(self, racer: Racer, direction: int, made: int, events: list[Event]) -> None:
        at, origin = racer.pace.spend(made, racer.pace.interval), racer.square
        racer.square, wall = self.terrain.step(origin, direction)
        if racer.square == origin:
            events.append(Bumped(racer, wall, at))
            return
        racer.steps += 1
        events.append(Stepped(racer, origin, racer.square, at))
        events += self.mode.enter(racer, origin, at)
        if self.fixtures:
            events += self.leave(origin) + self.twist.enter(racer, at)
        if self._boxes:
            events += self._boxes.enter(racer)
