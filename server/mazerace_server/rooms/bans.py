"""Who has been removed from a room, or muted. A ban goes by account, since a whole class may share one name."""

from collections.abc import Iterable
from typing import NamedTuple

from mazerace.protocol.messages import MAX_SEATS
from mazerace_server.rooms.seating import Person, Seat


class _Ban(NamedTuple):
    person: Person
    by: Seat


class Bans:
    """Guests over SSH can come back under any login name, so a ban on one also doubts strangers from their address.

    Those from there whom the room already knew are not doubted, and nor is anyone for whom the owner has vouched.
    """

    def __init__(self) -> None:
        self.asking: Person | None = None  # The latest stranger to be kept out.
        self._bans: list[_Ban] = []
        self._trusted: set[str] = set()

    def add(self, person: Person, by: Seat, known: Iterable[Person] = ()) -> None:
        """The owner's bans all last. Of guests' bans, only the latest are kept."""
        self._bans.append(_Ban(person, by))
        for ban in [ban for ban in self._bans if not ban.by.is_owner][:-MAX_SEATS]:
            self._bans.remove(ban)
        self._trusted.update(other.identity for other in known if other.group and other.group == person.group)

    def covers(self, person: Person | None) -> bool:
        if person is None or person.is_owner:
            return False
        return any(ban.person.is_same_account(person) for ban in self._bans)

    def doubts(self, person: Person) -> bool:
        return person.identity not in self._trusted and self.has_one_from(person.group)

    def has_one_from(self, group: str) -> bool:
        return bool(group) and any(ban.by.is_owner and ban.person.group == group for ban in self._bans)

    def let_in(self, name: str) -> None:
        if self.asking and self.asking.name == name:
            self._trusted.add(self.asking.identity)
            self.asking = None

    def lift(self, person: Person) -> None:
        self._bans = [ban for ban in self._bans if not ban.person.is_same_account(person)]

    def lift_those_of(self, host: Seat) -> None:
        self._bans = [ban for ban in self._bans if ban.by is not host]
