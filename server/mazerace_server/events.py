"""What a room asks of the world. A room does no I/O: it leaves reports and jobs in its outbox."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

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


@dataclass(eq=False, slots=True)
class Seat:
    id: int
    name: str
    kind: Kind
    slot: int | None
    mail: "list[tuple[Seat, Report]]"
    driver: Driver | None = None
    ready: bool = False
    away: bool = False
    points: int = 0
    token: str = field(default="", repr=False)

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.name, self.kind, self.slot or 0)

    def tell(self, report: Report) -> None:
        if self.driver:
            self.driver.hear(report)
        else:
            self.mail.append((self, report))


@dataclass(eq=False)
class Lay:
    """Make a course. The room may lose interest meanwhile, and then sets `wanted` to False."""

    work: Work[Course]
    squares: int
    done: Callable[[Course | MazeraceError, int], None]
    wanted: bool = True


@dataclass(eq=False)
class Entry:
    """One race's place in the records, filled in when it is first stored."""

    id: int | None = None
    repeats: list[bool] = field(default_factory=list)
    former_bests: list[int | None] = field(default_factory=list)


@dataclass
class Receipt:
    file: bytes
    record: int | None = None
    verdicts: list[Verdict] | None = None
    problem: str = ""


@dataclass(eq=False)
class Keep:
    """Store a race as it stands."""

    entry: Entry
    replay: Replay
    over: bool
    done: Callable[[Receipt, int], None]


@dataclass
class Evict:
    seat: Seat
    text: str


Job = Lay | Keep | Evict


@dataclass
class Outbox:
    mail: list[tuple[Seat, Report]] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
