"""Make the player's steps into moves at the pace, and predict where they lead. Times are the race's, passed in."""

from collections import deque
from collections.abc import Iterator

from mazerace.game.pace import ALLOWANCE, Pace
from mazerace.game.terrain import UNSEEN
from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace.protocol.race_view import RaceView
from mazerace_client.net.intent import Ground, Intent, Step

_UNANSWERED = 3000  # With this much time's worth of moves unanswered the link is down, so stop guessing.
_TIMER_SLACK = 15  # A timer that fires this late has cost no time.
_LEAD = 300  # Besides the round trip, moves are sent at most this long before their turn at the server.


class Steering:
    """It reads the view and never changes it. `square`, `steps`, `hint` and `hinted_maze` count unanswered moves."""

    def __init__(self, view: RaceView, numbers: Iterator[int], round_trip: int = 0) -> None:
        self._round_trip = round_trip
        self.view = view
        self._pace = Pace(view.rules.pace, starts_at=view.handicap.wait)
        if not view.terms.latest:  # Moves count from when they arrive, so a distant player sends the first early.
            self._pace.due -= min(round_trip // 2, ALLOWANCE)
        self.intent = Intent(self._pace.interval, starts_at=view.handicap.wait)
        self.square, self.steps = view.square, view.steps
        self.bump: tuple[int, int] | None = None  # The wall last walked into, and when.
        self.held_until = 0
        self.hint: list[int] = []
        self.hinted_maze: bytearray | None = None
        self._numbers = numbers
        self._unanswered: deque[m.Move] = deque()
        self._certain = True
        self._hint_wanted = False
        self._hints_asked = 0
        self._moved_since_hint = True

    @property
    def settled(self) -> bool:
        return self.intent.is_idle and not (self._unanswered or self._hint_wanted)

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

    def next_at(self, now: int) -> int:
        """When there may be something to send, if no key or report comes first."""
        return self._pace.due if self._pace.due > now else self.intent.next_change(now)

    def want_hint(self) -> None:
        """Asking twice on one square costs one hint."""
        self.intent.stop_running()
        self.intent.release_all()
        self._hint_wanted = self.hints_left != 0 and (self._moved_since_hint or self.intent.has_presses)

    def next_command(self, now: int) -> m.Command | None:
        """What to send now, if anything. Unless it is `settled`, ask again at `next_at`."""
        if not self.view.running or self.view.task.ends_on(self.square):
            self.intent.stop()
            self._hint_wanted = False
        if now < self._pace.due or len(self._unanswered) * self._pace.interval >= _UNANSWERED:
            return None
        on_time = self._pace.due if now - self._pace.due <= _TIMER_SLACK else now
        if step := self._next_step(now):
            made = self._pace.spend(on_time, self._pace.interval)
            if not step.use:
                self._moved_since_hint, self.bump = True, None
            move = m.Move(next(self._numbers), step.direction.value, use=step.use, made=max(made, 0))
            self._unanswered.append(move)
            self._predict()
            return move
        if self._hint_wanted and not self.intent.has_presses:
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
            if report.due:
                self._let_server_catch_up(report.due)
        elif isinstance(report, m.Clock) and report.elapsed is None:
            self._pace.due = 0  # Whatever was sent before a link broke, it has not started the clock.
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
        unmade = [move for move in self._unanswered if move.number > view.last_move]
        self.intent.start_again([Step(Direction(move.direction), move.use) for move in unmade])
        self._unanswered.clear()
        self.hint, self.hinted_maze = [], None
        self._predict()

    def _next_step(self, now: int) -> Step | None:
        """A move into a known wall is not sent, so a key held too long does not delay the next turn."""
        view, intent = self.view, self.intent
        ground = Ground(
            known=view.known,
            square=self.square,
            is_certain=self._certain,
            awaits_answers=bool(self._unanswered),
            sees_forks=view.fog != "hard",
            remembers=view.rules.memory,
        )
        step = intent.next_step(ground, now)
        if intent.pushed is not None and (wall := view.known.step(self.square, intent.pushed)[1]) is not None:
            self.bump = wall, now
        intent.pushed = None
        return step

    def _let_server_catch_up(self, due_there: int) -> None:
        """Moves that came too late to be believed wait their turn, and the racer must not stay ahead of them."""
        turn = due_there + len(self._unanswered) * self._pace.interval
        self._pace.due = max(self._pace.due, turn - self._round_trip - _LEAD)

    def _hold_from_answer(self, now: int) -> None:
        """A request for a hint that is delayed starts the server's hold late."""
        self.held_until = max(self.held_until, now + self.view.terms.hold - max(self._round_trip, ALLOWANCE))
        self._pace.due, self._hints_asked = max(self._pace.due, self.held_until), 0

    def _predict(self) -> None:
        view, known = self.view, self.view.known
        self.square, self.steps, self._certain = view.square, view.steps, True
        for move in self._unanswered:
            target, _ = known.step(self.square, move.direction)
            # An escape is never shown before it is granted, since a hunter may have got there first.
            is_unseen = known.squares[target] == UNSEEN and target not in known.portals
            if move.use or is_unseen or (view.task.avoid and view.task.ends_on(target)):
                self._certain = False
                break
            self.square, self.steps = target, self.steps + (target != self.square)
        if self.hinted_maze and self._moved_since_hint:
            self.hinted_maze, self.hint = None, []
        elif self.square in self.hint:
            del self.hint[: self.hint.index(self.square) + 1]
