"""Who sits in a room: racers, watchers and bots, each with a name of its own."""

from collections.abc import Iterator
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from mazerace.errors import Refusal
from mazerace.game.racer import Entrant
from mazerace.game.rules import MAX_RACERS
from mazerace.protocol.messages import MAX_SEATS, REMOTE_KINDS, Report, SeatKind
from mazerace_server import limits


class Person(Struct, frozen=True):
    """Who said hello, which may be a program. `name` is the one asked for, before any number is added."""

    name: str
    numbered: bool
    token: str
    identity: str = ""
    is_owner: bool = False
    is_program: bool = False
    former_name: str = ""  # The one that they came with, if they have changed it.

    def __repr__(self) -> str:
        return f"Person({self.name!r})"  # Without the secrets.

    def is_same_account(self, other: "Person") -> bool:
        return self.token == other.token or (bool(self.identity) and self.identity == other.identity)

    def is_same(self, other: "Person") -> bool:
        knows_name = other.name in (self.name, self.former_name)
        return knows_name and self.is_same_account(other) and self.is_program == other.is_program


class Seat(Struct, eq=False):
    """`slot` is None for a watcher, and `person` for the server's own bots and ghosts."""

    id: int
    name: str
    kind: SeatKind
    slot: int | None
    reports: "list[tuple[Seat, Report]]"
    person: Person | None = None
    ready: bool = False
    away: bool = False
    team: int | None = None
    sees_maze: bool = False  # The owner, watching, has asked to.

    def __repr__(self) -> str:
        return f"Seat({self.id}, {self.name!r})"

    @property
    def is_owner(self) -> bool:
        return self.person is not None and self.person.is_owner

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.name, "bot" if self.kind == "program" else self.kind, self.slot or 0, self.team)

    def belongs_to(self, person: Person) -> bool:
        return self.person is not None and self.person.is_same(person)

    def tell(self, report: Report) -> None:
        self.reports.append((self, report))


class Seating:
    def __init__(self, reports: list[tuple[Seat, Report]]) -> None:
        self._seats: list[Seat] = []
        self._reserved: list[Seat] = []
        self._reports = reports
        self._ids = count(1)

    def __iter__(self) -> Iterator[Seat]:
        return iter(self._seats)

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self._seats if seat.kind in REMOTE_KINDS]

    @property
    def players(self) -> list[Seat]:
        """The people who race, in order of arrival."""
        return [seat for seat in self.people if seat.slot is not None]

    @property
    def host(self) -> Seat | None:
        """The owner, racing or watching, or else the racer who has been here longest."""
        owners = sorted((seat for seat in self._seats if seat.is_owner), key=lambda seat: seat.away)
        return next(iter(owners or self.players), None)

    def dropped_seat(self, person: Person, watch: bool) -> Seat | None:
        """A seat that this person left behind in a crash, and can take up on a new connection."""
        seats = (seat for seat in self._seats if seat.away and (seat.slot is None) == watch)
        return next((seat for seat in seats if seat.belongs_to(person)), None)

    def add_person(self, person: Person, watch: bool) -> Seat:
        """Someone who left during the match gets their seat back. Raises Refusal."""
        reserved = next((seat for seat in self._reserved if seat.belongs_to(person) and not watch), None)
        name = self._name_for(reserved.name if reserved else person.name, person)
        self._make_room(person, watch)
        if not reserved:
            return self.add(name, "program" if person.is_program else "person", watch, person)
        self._reserved.remove(reserved)
        if any(seat.slot == reserved.slot for seat in self._seats):
            reserved.slot = self._free_slot()
        reserved.name, reserved.person, reserved.ready, reserved.away = name, person, False, False
        self._seats.append(reserved)
        return reserved

    def rename(self, seat: Seat, name: str) -> None:
        """Raises Refusal."""
        if name.casefold() != seat.name.casefold() and self._is_taken(name):
            raise Refusal("name taken", f"Someone in this room is already called {name}: choose another name.")
        seat.name = name
        if person := seat.person:
            seat.person = replace(person, name=name, former_name=person.former_name or person.name)

    def fill_with_bots(self, wanted: int) -> None:
        """Bots take only the slots that people leave free."""
        bots = [seat for seat in self._seats if seat.kind == "bot"]
        for bot in bots[wanted:]:
            self.remove(bot)
        for _ in range(len(bots), wanted):
            if self._free_slot() is not None:
                self.add(self._numbered("Bot", 1), "bot")

    def deal_teams(self, teams: int, afresh: bool) -> None:
        """Each racer without a team joins the smallest. People are dealt first, so that they spread evenly."""
        racers = sorted((seat for seat in self._seats if seat.slot is not None), key=lambda seat: not seat.person)
        for seat in racers if afresh or not teams else ():
            seat.team = None
        for seat in racers:
            if teams and seat.team is None:
                seat.team = min(range(teams), key=lambda team: sum(other.team == team for other in racers))

    def add(self, name: str, kind: SeatKind, watch: bool = False, person: Person | None = None) -> Seat:
        seat = Seat(next(self._ids), name, kind, None if watch else self._free_slot(), self._reports, person)
        self._seats.append(seat)
        return seat

    def remove(self, seat: Seat, reserve: bool = False) -> None:
        self._seats.remove(seat)
        if reserve:
            self._reserved.append(seat)

    def with_reserved(self) -> list[Seat]:
        return [*self._seats, *self._reserved]

    def end_reservations(self) -> None:
        self._reserved.clear()

    def _name_for(self, name: str, person: Person) -> str:
        if not self._is_taken(name, person):
            return name
        # Nobody can keep the owner out by taking their name, and nobody is kept out by their own dropped seat.
        if person.numbered or person.is_owner or any(seat.away and seat.belongs_to(person) for seat in self._seats):
            return self._numbered(person.name, 2)
        raise Refusal("name taken", f"Someone in this room is already called {name}: choose another with --name.")

    def _make_room(self, person: Person, watch: bool) -> None:
        if watch:
            most = MAX_SEATS - MAX_RACERS if person.is_owner else limits.WATCHERS
            if len(self.people) - len(self.players) >= most:
                raise Refusal("room full", f"This room already has {most} watchers: try again later.")
        elif len(self.players) >= MAX_RACERS:
            raise Refusal("room full", f"This room is full, with {MAX_RACERS} racers: enter another, or make one.")
        elif self._free_slot() is None:
            self.remove(next(seat for seat in reversed(self._seats) if not seat.person))

    def _free_slot(self) -> int | None:
        """A reserved colour is the last to be given away."""
        free = set(range(MAX_RACERS)) - {seat.slot for seat in self._seats}
        return min(free - {seat.slot for seat in self._reserved} or free, default=None)

    def _is_taken(self, name: str, asker: Person | None = None) -> bool:
        # A name is not held for someone with no identity, who could never prove that it was theirs.
        held = [s for s in self._reserved if s.person and s.person.identity and not (asker and s.belongs_to(asker))]
        return any(seat.name.casefold() == name.casefold() for seat in (*self._seats, *held))

    def _numbered(self, name: str, first: int) -> str:
        return next(f"{name} {number}" for number in count(first) if not self._is_taken(f"{name} {number}"))
