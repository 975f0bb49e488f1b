"""Send a room's reports in few messages. A write costs more than a move does, so under load some wait for the next."""

from collections import deque
from collections.abc import Callable, Mapping

from mazerace.protocol import messages as m
from mazerace_server import limits
from mazerace_server.load import Load
from mazerace_server.rooms.seating import Seat
from mazerace_server.rooms.session import Session

_AROUND_THE_RACER = frozenset((m.Rival, m.Things, m.Seen, m.Standings, m.News))
_CROWD = 20  # One event with more reports than this is a crowded room's, and is treated as on a busy server.
_ROUNDS_APART = 5  # Overdue reports are sent this many milliseconds apart, and not by a timer each.


class Delivery:
    """Each session gets its reports in order. `remind(at)` asks for a call of `send_overdue` at that time."""

    def __init__(self, seated: Mapping[Seat, Session], remind: Callable[[int], None]) -> None:
        self._seated = seated
        self._remind = remind
        self._deadlines: deque[tuple[int, Session]] = deque()

    def send(self, reports: list[tuple[Seat, m.Report]], load: Load, now: int) -> None:
        """Send, or hold for `limits.LONGEST_HOLD` at most, the reports that one event led to."""
        seated, is_quiet = self._seated, not load and len(reports) <= _CROWD
        urgent: dict[Session, None] = {}  # In order, so that a mover is answered before its rivals are told.
        for seat, report in reports:
            if not (session := seated.get(seat)):
                continue
            if type(report) in _AROUND_THE_RACER:
                is_urgent = is_quiet
            elif type(report) is m.Moved:
                is_urgent = True
            else:
                session.send(report)
                continue
            if not (held := session.held) and not is_urgent:
                self._hold(session, now)
            held.append(report)
            if is_urgent:
                urgent[session] = None
        for session in urgent:
            session.send_held()

    def send_overdue(self, now: int) -> None:
        deadlines = self._deadlines
        while deadlines and deadlines[0][0] <= now:
            deadline, session = deadlines.popleft()
            if session.held_until == deadline:
                session.send_held()
        if deadlines:
            self._remind(max(deadlines[0][0], now + _ROUNDS_APART))

    def _hold(self, session: Session, now: int) -> None:
        session.held_until = now + limits.LONGEST_HOLD
        if not self._deadlines:
            self._remind(session.held_until)
        self._deadlines.append((session.held_until, session))
