"""Who has been removed from a room, or muted. A ban goes by account, since a whole class may share one name."""

from collections import deque

from mazerace.protocol.messages import MAX_SEATS
from mazerace_server.rooms.seating import Person, Seat


class Bans:
    def __init__(self) -> None:
        self._bans: deque[tuple[Person, Seat]] = deque(maxlen=MAX_SEATS)

    def add(self, person: Person, by: Seat) -> None:
        self._bans.append((person, by))

    def covers(self, person: Person) -> bool:
        return not person.is_owner and any(banned.is_same_account(person) for banned, _ in self._bans)

    def lift(self, person: Person) -> None:
        self._bans = deque((ban for ban in self._bans if not ban[0].is_same_account(person)), maxlen=MAX_SEATS)

    def lift_those_of(self, host: Seat) -> None:
        self._bans = deque((ban for ban in self._bans if ban[1] is not host), maxlen=MAX_SEATS)
