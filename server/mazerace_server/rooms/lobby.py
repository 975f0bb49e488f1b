"""Between races: who is ready, the host's pause, and when the next race starts. Nothing else writes those."""

from collections.abc import Sequence

from mazerace.clock import NEVER
from mazerace_server.rooms.seating import Seat

BETWEEN_ROUNDS = 20_000
LAST_CALL = 60_000  # Once enough are ready, the rest have this long, so that nobody can hold the room.


class Lobby:
    def __init__(self) -> None:
        self.starts_at: int | None = None  # When the next round begins, even if some are not ready.
        self.has_been_paused = False  # Since the last round.
        self.is_gathering = False  # A match that was waiting for its people has been taken up, and more may come.
        self._ready: set[Seat] = set()
        self._paused_until: int | None = None

    @property
    def due(self) -> int:
        return self.starts_at or self._paused_until or NEVER

    @property
    def is_paused(self) -> bool:
        return self._paused_until is not None

    @property
    def has_anyone_ready(self) -> bool:
        return bool(self._ready)

    def is_ready(self, seat: Seat) -> bool:
        return seat in self._ready

    def set_ready(self, seat: Seat, ready: bool) -> None:
        if ready:
            self._ready.add(seat)
        else:
            self._ready.discard(seat)

    def pause(self, until: int) -> None:
        self._paused_until, self.has_been_paused, self.starts_at = until, True, None

    def end_pause(self) -> None:
        self._paused_until = None

    def start_within(self, wait: int, now: int) -> None:
        self.starts_at = min(self.starts_at or NEVER, now + wait)

    def hold(self) -> None:
        self.starts_at = None

    def clear(self, is_gathering: bool = False) -> None:
        """Nobody is ready, and nothing is planned."""
        self._ready.clear()
        self.starts_at = self._paused_until = None
        self.has_been_paused, self.is_gathering = False, is_gathering

    def are_all_ready(self, players: Sequence[Seat]) -> bool:
        return bool(players) and not self.is_paused and all(seat in self._ready and not seat.away for seat in players)

    def plan_start(self, players: Sequence[Seat], now: int, is_between_rounds: bool, one_is_enough: bool) -> None:
        """Start, keep or stop the wait for those who are not ready. A program that is ready does not hurry people."""
        deciding = [seat for seat in players if seat.kind == "person"] or players
        ready = sum(seat in self._ready and not seat.away for seat in deciding)
        if self.is_paused or all(seat.away for seat in deciding):
            self.hold()
        elif is_between_rounds and len(deciding) > 1 and not self.is_gathering:
            self.start_within(BETWEEN_ROUNDS, now)
        elif 2 * ready > len(deciding) or (ready and one_is_enough):
            self.start_within(LAST_CALL, now)
        else:
            self.hold()
