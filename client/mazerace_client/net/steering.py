"""Turn presses into moves at the pace, and predict where they lead. Times are passed in, in milliseconds."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from mazerace.game.pace import ALLOWANCE, Pace
from mazerace.game.terrain import UNSEEN
from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace.protocol.race_view import RaceView

_TURNS_AHEAD = 4
_UNANSWERED = 1500  # With this much time's worth of moves unanswered the link is down, so stop guessing.
_TIMER_SLACK = 15  # A timer that fires this late has cost no time.


class _Press(NamedTuple):
    direction: Direction
    use: bool = False


class Steering:
    """It reads the view and never changes it. `square`, `steps`, `hint` and `hinted_maze` count unanswered moves."""

    def __init__(self, view: RaceView, numbers: Iterator[int], round_trip: int = 0) -> None:
        self._round_trip = round_trip
        self.view = view
        self._pace = Pace(view.rules.pace)
        self.square, self.steps = view.square, view.steps
        self.bump: tuple[int, int] | None = None  # The wall last walked into, and when.
        self.held_until = 0
        self.hint: list[int] = []
        self.hinted_maze: bytearray | None = None
        self._numbers = numbers
        self._presses: deque[_Press] = deque()
        self._facing = Direction.RIGHT
        self._unanswered: deque[m.Move] = deque()
        self._certain = True
        self._run_key: Direction | None = None
        self._heading = Direction.UP
        self._hint_wanted = False
        self._hints_asked = 0
        self._moved_since_hint = True

    @property
    def settled(self) -> bool:
        return not (self._presses or self._unanswered or self._hint_wanted or self._run_key is not None)

    @property
    def next_at(self) -> int:
        """When the pace next allows a move."""
        return self._pace.due

    @property
    def hint_due(self) -> bool:
        """Whether a hint has been wanted and has yet to come."""
        return self._hint_wanted or self._hints_asked > self.view.hints

    @property
    def at_hint(self) -> bool:
        """Whether the racer has taken a hint and not moved since."""
        return not self._moved_since_hint

    @property
    def hints_left(self) -> int | None:
        allowed = self.view.terms.allowed
        return None if allowed is None else max(allowed - self.view.hints, 0)

    def press(self, direction: Direction, run: bool = False) -> None:
        """A held key repeats faster than the pace, so one repeat waits at most. Turns always wait."""
        if run and direction is self._run_key:
            return
        self._run_key, self._facing = direction if run else None, direction
        self._queue(_Press(direction))

    def use_item(self, facing: Direction | None = None) -> None:
        """The racer faces the way of its last move or bump, unless told otherwise."""
        self._run_key = None
        self._queue(_Press(self._facing if facing is None else facing, use=True))

    def stop(self) -> None:
        self._presses.clear()
        self._run_key = None

    def want_hint(self) -> None:
        """Asking twice on one square costs one hint."""
        self._run_key = None
        self._hint_wanted = self.hints_left != 0 and (self._moved_since_hint or bool(self._presses))

    def next_command(self, now: int) -> m.Command | None:
        """What to send now, if anything. If there is something for later, ask again at `next_at`."""
        if not self.view.running or self.view.task.ends_on(self.square):
            self.stop()
            self._hint_wanted = False
        if now < self._pace.due or len(self._unanswered) * self._pace.interval >= _UNANSWERED:
            return None
        on_time = self._pace.due if now - self._pace.due <= _TIMER_SLACK else now
        while press := self._next_press():
            direction = press.direction
            if not press.use and self._is_blocked(direction, now):
                self._run_key = None if not self._presses else self._run_key
                continue
            self._pace.spend(on_time, self._pace.interval)
            if not press.use:
                self._heading, self._moved_since_hint, self.bump = direction, True, None
            self._unanswered.append(move := m.Move(next(self._numbers), direction.value, press.use))
            self._predict()
            return move
        if self._hint_wanted:
            self._hint_wanted = self._moved_since_hint = False
            self._hints_asked = self.view.hints + 1
            self.held_until = self._pace.spend(on_time, self.view.terms.hold) + self.view.terms.hold
            return m.AskHint()
        return None

    def hear(self, report: m.Report, now: int) -> None:
        """Call this once the view has heard the report."""
        if isinstance(report, m.Moved):
            while self._unanswered and self._unanswered[0].number <= report.number:
                self._unanswered.popleft()
            if self.view.fog == "hard" and report.walls:
                self.bump = report.walls[0], now
        elif isinstance(report, m.Clock) and report.elapsed is not None:
            # A distant player hears the clock late, and their moves arrive late. Starting early evens that out.
            self._pace.due = max(self._pace.due, now - report.elapsed - min(self._round_trip, ALLOWANCE))
        elif isinstance(report, m.Hinted):
            self.hint, self.hinted_maze = self.view.hint.copy(), self.view.hinted_maze
            if self._hints_asked:
                self._hold_from_answer(now)
        elif isinstance(report, m.Refused) and report.command == "hint?":
            self._hints_asked, self._moved_since_hint = 0, True
        self._predict()

    def resume(self, view: RaceView) -> None:
        """Carry on from the server's account, making again the moves that never reached it."""
        self.view = view
        self._presses = deque(
            _Press(Direction(move.direction), move.use) for move in self._unanswered if move.number > view.last_move
        )
        self._unanswered.clear()
        self.hint, self.hinted_maze = [], None
        self._run_key = None
        self._predict()

    def _hold_from_answer(self, now: int) -> None:
        """A request for a hint that is delayed starts the server's hold late, and a move within that is not made."""
        self.held_until = max(self.held_until, now + self.view.terms.hold - max(self._round_trip, ALLOWANCE))
        self._pace.due, self._hints_asked = max(self._pace.due, self.held_until), 0

    def _predict(self) -> None:
        view, known = self.view, self.view.known
        self.square, self.steps, self._certain = view.square, view.steps, True
        for move in self._unanswered:
            target, _ = known.step(self.square, move.direction)
            # An escape is never shown before it is granted, since a hunter may have got there first.
            if move.use or known.squares[target] == UNSEEN or (view.task.avoid and view.task.ends_on(target)):
                self._certain = False
                break
            self.square, self.steps = target, self.steps + (target != self.square)
        if self.hinted_maze and self._moved_since_hint:
            self.hinted_maze, self.hint = None, []
        elif self.square in self.hint:
            del self.hint[: self.hint.index(self.square) + 1]

    def _is_blocked(self, direction: Direction, now: int) -> bool:
        """A move into a known wall is not sent, so a key held too long does not delay the next turn."""
        target, wall = self.view.known.step(self.square, direction)
        blocked = self._certain and target == self.square
        if blocked and wall is not None:
            self.bump = wall, now
        return blocked

    def _queue(self, press: _Press) -> None:
        if len(self._presses) < _TURNS_AHEAD and not (self._presses and self._presses[-1] == press):
            self._presses.append(press)

    def _next_press(self) -> _Press | None:
        if self._presses:
            return self._presses.popleft()
        if self._run_key is None or (direction := self._running_direction()) is None:
            return None
        self._facing = direction
        return _Press(direction)

    def _running_direction(self) -> Direction | None:
        known, rules = self.view.known, self.view.rules
        onward = [(way, square) for way, square in known.ways(self.square) if way != self._heading ^ 1]
        unsure = not self._certain or any(known.squares[square] == UNSEEN for _, square in onward)
        if unsure and self._unanswered:
            return None
        if self.view.fog == "hard" and (unsure or not rules.memory):
            return self._heading  # Forks cannot be seen, so run straight on until a wall.
        if len(onward) == 1:
            return onward[0][0]
        self._run_key = None
        return None
