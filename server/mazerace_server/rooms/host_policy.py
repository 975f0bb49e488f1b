"""What a room's host may do. The main room is everyone's, so a host who is not the owner is kept from spoiling it."""

from mazerace.clock import NEVER
from mazerace.errors import Refusal
from mazerace.game.match import Match
from mazerace_server import limits
from mazerace_server.rooms.lobby import Lobby
from mazerace_server.rooms.seating import Seat, Seating


class HostPolicy:
    """`is_public` is true of the main room of a server that friends can join."""

    def __init__(self, seats: Seating, is_public: bool, is_for_a_class: bool) -> None:
        self._seats, self._is_public, self._is_for_a_class = seats, is_public, is_for_a_class
        self._has_taken_ready_back = False

    @property
    def is_guest(self) -> bool:
        host = self._seats.host
        return self._is_public and not (host and host.is_owner)

    @property
    def starts_matches(self) -> bool:
        """Whether a match waits for the host, however many are ready."""
        host = self._seats.host
        return self._is_for_a_class and host is not None and host.is_owner and host.slot is None

    def require_host(self, seat: Seat) -> None:
        """Raises Refusal, as the next three do."""
        if seat is not self._seats.host:
            raise Refusal("not host", "Only the room's host can do that.")

    def require_owner(self, seat: Seat) -> None:
        if not seat.is_owner:
            raise Refusal("not owner", "Only the server's owner can do that.")

    def require_right_to_spoil(self, match: Match, deed: str) -> None:
        if self.is_guest and match.is_unfinished and len(self._seats.players) > 1:
            raise Refusal("not owner", f"In the main room, only the server's owner can {deed} before the match ends.")

    def pause_until(self, lobby: Lobby, now: int) -> int:
        if not self.is_guest:
            return NEVER
        if lobby.has_been_paused:
            raise Refusal("not owner", "In the main room, only the server's owner can pause twice between two rounds.")
        return now + limits.LONGEST_PAUSE

    def takes_ready_back(self, lobby: Lobby) -> bool:
        """Whether new rules do so this time. A guest's do only once before each race."""
        does = not (self.is_guest and self._has_taken_ready_back)
        self._has_taken_ready_back |= lobby.has_anyone_ready
        return does

    def note_race(self) -> None:
        self._has_taken_ready_back = False
