"""What a room asks of the world. A room does no I/O: it leaves reports and jobs in its outbox."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct, field

from mazerace.course import Course
from mazerace.errors import MazeraceError
from mazerace.messages import Report, Verdict
from mazerace.replay import Entrant, Kind, Replay
from mazerace.work import Work


class Driver(Protocol):
    """Moves a seat that has no person in it. `due` is the race time of its next move."""

    due: int

    def hear(self, report: Report) -> None: ...

    def act(self) -> int: ...


class Seat(Struct, eq=False):
    id: int
    name: str
    kind: Kind
    slot: int | None
    mail: "list[tuple[Seat, Report]]"
    driver: Driver | None = None
    ready: bool = False
    away: bool = False
    points: int = 0
    token: str = ""

    def __repr__(self) -> str:
        return f"Seat({self.id}, {self.name!r})"  # Without the token.

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.name, self.kind, self.slot or 0)

    def tell(self, report: Report) -> None:
        if self.driver:
            self.driver.hear(report)
        else:
            self.mail.append((self, report))


class Lay(Struct, eq=False):
    """Make a course. The room may lose interest meanwhile, and then sets `wanted` to False."""

    work: Work[Course]
    squares: int
    done: Callable[[Course | MazeraceError, int], None]
    wanted: bool = True


class Entry(Struct, eq=False):
    """One race's place in the records, filled in when it is first stored."""

    id: int | None = None
    repeats: list[bool] = field(default_factory=list)
    former_bests: list[int | None] = field(default_factory=list)


class Receipt(Struct):
    file: bytes
    record: int | None = None
    verdicts: list[Verdict] | None = None
    problem: str = ""


class Keep(Struct, eq=False):
    """Store a race as it stands."""

    entry: Entry
    replay: Replay
    over: bool
    done: Callable[[Receipt, int], None]


class Evict(Struct):
    seat: Seat
    text: str


Job = Lay | Keep | Evict


class Outbox(Struct):
    mail: list[tuple[Seat, Report]] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
