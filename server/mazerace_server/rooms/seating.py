"""Who sits in a room: racers, watchers and bots, each with a name of its own."""

from collections.abc import Iterator
from itertools import count

from msgspec import Struct

from mazerace.errors import Refusal
from mazerace.game.racer import Entrant, Kind
from mazerace.game.rules import MAX_RACERS
from mazerace.protocol.messages import MAX_SEATS, Report


class Seat(Struct, eq=False):
    """`slot` is None for a watcher."""

    id: int
    name: str
    kind: Kind
    slot: int | None
    reports: "list[tuple[Seat, Report]]"
    ready: bool = False
    away: bool = False
    token: str = ""

    def __repr__(self) -> str:
        return f"Seat({self.id}, {self.name!r})"  # Without the token.

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.name, self.kind, self.slot or 0)

    def tell(self, report: Report) -> None:
        self.reports.append((self, report))


class Seating:
    def __init__(self, reports: list[tuple[Seat, Report]]) -> None:
        self._seats: list[Seat] = []
        self._reports = reports
        self._ids = count(1)

    def __iter__(self) -> Iterator[Seat]:
        return iter(self._seats)

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self._seats if seat.kind == "person"]

    @property
    def players(self) -> list[Seat]:
        """The people who race, in order of arrival."""
        return [seat for seat in self.people if seat.slot is not None]

    @property
    def host(self) -> Seat | None:
        return next(iter(self.players), None)

    def add_person(self, name: str, numbered: bool, watch: bool) -> Seat:
        """Raises Refusal."""
        if not numbered and self._is_taken(name):
            raise Refusal("name taken", f"Someone in this room is already called {name}: choose another with --name.")
        if watch and len(self.people) - len(self.players) >= MAX_SEATS - MAX_RACERS:
            raise Refusal("room full", f"This room already has {MAX_SEATS - MAX_RACERS} watchers: try again later.")
        if not watch and len(self.players) >= MAX_RACERS:
            raise Refusal("room full", f"This room is full, with {MAX_RACERS} racers: enter another, or make one.")
        if not watch and self._free_slot() is None:
            self.remove(next(seat for seat in reversed(self._seats) if seat.kind != "person"))
        if self._is_taken(name):
            name = self._numbered(name, 2)
        return self.add(name, "person", watch)

    def fill_with_bots(self, wanted: int) -> None:
        """Bots take only the slots that people leave free."""
        bots = [seat for seat in self._seats if seat.kind == "bot"]
        for bot in bots[wanted:]:
            self.remove(bot)
        for _ in range(len(bots), wanted):
            if self._free_slot() is not None:
                self.add(self._numbered("Bot", 1), "bot")

    def add(self, name: str, kind: Kind, watch: bool = False) -> Seat:
        seat = Seat(next(self._ids), name, kind, None if watch else self._free_slot(), self._reports)
        self._seats.append(seat)
        return seat

    def remove(self, seat: Seat) -> None:
        self._seats.remove(seat)

    def _free_slot(self) -> int | None:
        return min(set(range(MAX_RACERS)) - {seat.slot for seat in self._seats}, default=None)

    def _is_taken(self, name: str) -> bool:
        return any(seat.name.casefold() == name.casefold() for seat in self._seats)

    def _numbered(self, name: str, first: int) -> str:
        return next(f"{name} {number}" for number in count(first) if not self._is_taken(f"{name} {number}"))
