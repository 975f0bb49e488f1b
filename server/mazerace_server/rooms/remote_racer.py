"""A racer with someone at the keys, whose moves and hints wait their turn. Times are the race's."""

from collections import deque
from collections.abc import Callable

from mazerace.clock import NEVER
from mazerace.errors import Refusal
from mazerace.game.actions import FLIGHTS, Action
from mazerace.game.events import Event
from mazerace.game.pace import ALLOWANCE
from mazerace.game.race import Race
from mazerace.game.racer import Racer
from mazerace.protocol import messages as m
from mazerace.protocol.visibility import Visibility
from mazerace_server import limits
from mazerace_server.rooms.idle import IdleTimer
from mazerace_server.rooms.seating import Seat

NO_HINT = m.Refused("no hint", "You cannot have a hint now.", command="hint?")


class RemoteRacer:
    """`show` is given the events of each action."""

    def __init__(
        self, seat: Seat, racer: Racer, race: Race, visibility: Visibility, show: Callable[[list[Event]], None]
    ) -> None:
        self.racer = racer
        self.idle = IdleTimer()
        self.waiting: deque[m.Move | m.AskHint] = deque()
        self._seat, self._race, self._visibility, self._show = seat, race, visibility, show
        self._last_heard = self._last_made = -1

    @property
    def next_turn(self) -> int:
        """Nothing is done for someone whose link is down, since they would not see what came of it."""
        if not self.waiting or self._seat.away:
            return NEVER
        return self.racer.pace.due - ALLOWANCE

    def add(self, command: m.Move | m.AskHint) -> None:
        """Raises Refusal."""
        if len(self.waiting) >= limits.WAITING_MOVES:
            raise Refusal("too fast", f"{limits.WAITING_MOVES} of your moves are waiting their turn: keep the pace.")
        if isinstance(command, m.Move):
            if command.number <= self._last_heard:
                self._visibility.show_unmoved(self.racer)
                return
            self._last_heard = command.number
        self.waiting.append(command)

    def forget_waiting_moves(self) -> None:
        """A client that comes back is told the last move that was made, and sends the rest again."""
        self.waiting = deque(command for command in self.waiting if not isinstance(command, m.Move))
        self._last_heard = self._last_made

    def take_turns(self, time: int) -> None:
        """Do all that the pace allows by now. Once the racer has stopped, its steps are answered and not made."""
        while self.waiting and (time >= self.next_turn or self._is_next_too_late()):
            command = self.waiting.popleft()
            self.idle.reset(time)
            if isinstance(command, m.Move):
                self._move(command, time)
            elif not self._act(Action.HINT, time):
                self._seat.tell(NO_HINT)

    def _is_next_too_late(self) -> bool:
        command = self.waiting[0]
        is_flight = isinstance(command, m.Move) and command.fly and self.racer.time is not None
        return not self.racer.running and (self._race.over or not is_flight)

    def _move(self, move: m.Move, time: int) -> None:
        self._last_made = move.number
        self._visibility.number_move(self.racer, move.number)
        action = move.direction
        if move.fly:
            action = FLIGHTS[move.direction]
        elif move.use:
            action = Action.use(move.direction)
        is_made = self._act(action, time, late=0 if move.made is None else time - move.made)
        if move.use or move.fly or not is_made:
            self._visibility.show_unmoved(self.racer)

    def _act(self, action: int, time: int, late: int = 0) -> bool:
        """Returns whether the action was allowed."""
        before = self.racer.actions
        self._show(self._race.apply(self.racer, action, time, late))
        return self.racer.actions > before
