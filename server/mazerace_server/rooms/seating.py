"""Who sits in a room: racers, watchers and bots, each with a name of its own."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import count

from msgspec import Struct, field
from msgspec.structs import replace

from mazerace.errors import BadInput, Refusal
from mazerace.game.racer import Entrant
from mazerace.game.rules import MAX_RACERS
from mazerace.protocol.messages import MAX_SEATS, REMOTE_KINDS, Report, SeatKind
from mazerace.text import checked_name, likeness
from mazerace_server import limits
from mazerace_server.records.facts import Entry
from mazerace_server.records.saving import new_uid
from mazerace_server.rooms.bot_names import BOT_NAMES

_ABSENT_KEPT = 500


def allowed_name(text: str) -> str:
    """Raises Refusal."""
    try:
        return checked_name(text)
    except BadInput as error:
        raise Refusal("bad name", str(error)) from error


class Person(Struct, frozen=True, kw_only=True):
    """Who said hello, which may be a program. `name` is the one asked for, before any number is added."""

    name: str
    first_name: str  # The one that they came with, and will come back with if their link breaks.
    token: str
    numbered: bool = False
    identity: str = ""
    group: str = ""
    is_owner: bool = False
    is_program: bool = False

    def __repr__(self) -> str:
        return f"Person({self.name!r})"  # Without the secrets.

    def is_same_account(self, other: Person) -> bool:
        return self.token == other.token or (bool(self.identity) and self.identity == other.identity)

    def is_same(self, other: Person) -> bool:
        knows_name = other.name in (self.name, self.first_name)
        return knows_name and self.is_same_account(other) and self.is_program == other.is_program


class Seat(Struct, eq=False):
    """`slot` is None for a watcher, and `person` for the server's own bots and ghosts."""

    id: int
    name: str
    kind: SeatKind
    slot: int | None
    reports: list[tuple[Seat, Report]]
    person: Person | None = None
    member: str = field(default_factory=new_uid)  # Whose scores are this seat's.
    away: bool = False
    team: int | None = None
    has_chosen_team: bool = False
    has_raced: bool = False
    has_name_from_owner: bool = False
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
    """Those who have raced and gone are absent, and can come back. `holds_name` says whose names are kept for them."""

    def __init__(self, reports: list[tuple[Seat, Report]], holds_name: Callable[[Seat], bool]) -> None:
        self._seats: list[Seat] = []
        self._absent: deque[Seat] = deque(maxlen=_ABSENT_KEPT)
        self._reports, self._holds_name = reports, holds_name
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

    def with_absent(self) -> list[Seat]:
        return [*self._seats, *self._absent]

    def expect(self, members: Iterable[Entry]) -> None:
        """Those who raced on an earlier server are absent until they come."""
        for entry in members:
            seat = Seat(next(self._ids), entry.name, entry.kind, entry.slot, self._reports, member=entry.member)
            seat.team, seat.has_raced, seat.has_name_from_owner = entry.team, True, entry.has_name_from_owner
            if entry.kind in REMOTE_KINDS:
                seat.person = Person(
                    name=entry.name,
                    first_name=entry.first_name,
                    token=new_uid(),
                    identity=entry.identity,
                    is_program=entry.kind == "program",
                )
            self._absent.append(seat)

    def add_person(self, person: Person, watch: bool) -> Seat:
        """A racer who has been here this evening gets their seat back. Raises Refusal."""
        former = self._former_seat(person)
        if watch and former and not former.has_name_from_owner:
            former = None
        name = self._name_for(former.name if former else person.name, person)
        self._make_room(person, watch)
        if not former:
            return self.add(name, "program" if person.is_program else "person", watch, person)
        former.name = name
        former.person = replace(person, name=former.person.name) if former.person else person
        self._bring_back(former)
        if watch:
            former.slot = former.team = None
        return former

    def set_watching(self, seat: Seat, watch: bool) -> None:
        """Raises Refusal."""
        assert seat.person
        self._make_room(seat.person, watch)
        if not watch and not seat.has_raced and (former := self._former_seat(seat.person)):
            self._absent.remove(former)
            seat.id, seat.member, seat.has_raced = former.id, former.member, True
        seat.slot = None if watch else self._free_slot()
        seat.team, seat.has_chosen_team = None, False

    def rename(self, seat: Seat, name: str) -> None:
        """Raises Refusal."""
        if likeness(name) != likeness(seat.name) and self._is_taken(name):
            raise Refusal("name taken", f"Someone in this room is already called {name}: choose another name.")
        seat.name = name
        if seat.person:
            seat.person = replace(seat.person, name=name)

    def fill_with_bots(self, wanted: int) -> None:
        """Bots take only the slots that people leave free. One that made way comes back with its points."""
        bots = [seat for seat in self._seats if seat.kind == "bot"]
        for bot in bots[wanted:]:
            self.remove(bot)
        for _ in range(len(bots), wanted):
            if self._free_slot() is None:
                return
            present = {likeness(seat.name) for seat in self._seats}
            absent = [seat for seat in self._absent if seat.kind == "bot" and likeness(seat.name) not in present]
            if absent:
                self._bring_back(min(absent, key=lambda bot: bot.id))
            else:
                free = (name for name in BOT_NAMES if not self._is_taken(name))
                self.add(next(free, None) or self._numbered("Bot", 1), "bot")

    def choose_team(self, seat: Seat, team: int) -> None:
        """Raises Refusal."""
        others = [other for other in self._seats if other.slot is not None and other is not seat]
        if others and all(other.has_chosen_team and other.team == team for other in others):
            raise Refusal("one team", "Everyone else has chosen that team, and it needs someone to race against.")
        seat.team, seat.has_chosen_team = team, True

    def deal_teams(self, teams: int, afresh: bool) -> None:
        """Each racer without a team joins the smallest. People are dealt first, so that they spread evenly."""
        racers = sorted((seat for seat in self._seats if seat.slot is not None), key=lambda seat: not seat.person)
        if afresh and len({seat.team for seat in racers}) == 1 < len(racers):  # Their rivals have all left.
            racers[-1].has_chosen_team = False
        for seat in racers:
            if (seat.team or 0) >= teams or (afresh and not seat.has_chosen_team):
                seat.team, seat.has_chosen_team = None, False
        for seat in racers:
            if teams and seat.team is None:
                seat.team = min(range(teams), key=lambda team: sum(other.team == team for other in racers))

    def add(self, name: str, kind: SeatKind, watch: bool = False, person: Person | None = None) -> Seat:
        slot = None if watch else self._free_slot()
        seat = Seat(id=next(self._ids), name=name, kind=kind, slot=slot, reports=self._reports, person=person)
        self._seats.append(seat)
        return seat

    def remove(self, seat: Seat) -> None:
        self._seats.remove(seat)
        if seat.has_raced or seat.has_name_from_owner:
            self._absent.append(seat)

    def _former_seat(self, person: Person) -> Seat | None:
        return next((seat for seat in reversed(self._absent) if seat.belongs_to(person)), None)

    def _bring_back(self, seat: Seat) -> Seat:
        self._absent.remove(seat)
        if seat.slot is None or any(other.slot == seat.slot for other in self._seats):
            seat.slot = self._free_slot()
        seat.away = False
        self._seats.append(seat)
        return seat

    def _name_for(self, name: str, person: Person) -> str:
        if not self._is_taken(name, person):
            return name
        # Nobody can keep the owner out by taking their name, and nobody is kept from a seat of their own.
        has_a_seat = any(seat.away and seat.belongs_to(person) for seat in self._seats) or self._former_seat(person)
        if person.numbered or person.is_owner or has_a_seat:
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

    def _expected(self) -> list[Seat]:
        return list(filter(self._holds_name, self._absent))

    def _free_slot(self) -> int | None:
        """The colour of someone who is expected back is the last to be given away."""
        free = set(range(MAX_RACERS)) - {seat.slot for seat in self._seats}
        return min(free - {seat.slot for seat in self._expected()} or free, default=None)

    def _is_taken(self, name: str, asker: Person | None = None) -> bool:
        # A name is not held for someone with no identity, who could never prove that it was theirs.
        held = [seat for seat in self._expected() if not seat.person or seat.person.identity]
        held = [seat for seat in held if not (asker and seat.belongs_to(asker))]
        return likeness(name) in (likeness(seat.name) for seat in (*self._seats, *held))

    def _numbered(self, name: str, first: int) -> str:
        return next(f"{name} {number}" for number in count(first) if not self._is_taken(f"{name} {number}"))
