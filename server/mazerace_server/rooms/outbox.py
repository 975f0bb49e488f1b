"""What a room asks of the world. A room does no I/O: it leaves reports and jobs in its outbox."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct, field

from mazerace.errors import MazeraceError
from mazerace.game.course import Course
from mazerace.protocol.messages import Report
from mazerace.replays.file import Entrant, Kind
from mazerace.work import Work
from mazerace_server.records.saving import SaveRace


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
    reports: "list[tuple[Seat, Report]]"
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
            self.reports.append((self, report))


class BuildMaze(Struct, eq=False):
    """Make a course. The room may lose interest meanwhile, and then sets `wanted` to False."""

    work: Work[Course]
    squares: int
    done: Callable[[Course | MazeraceError, int], None]
    wanted: bool = True


class Evict(Struct):
    seat: Seat
    text: str


Job = BuildMaze | SaveRace | Evict


class Outbox(Struct):
    reports: list[tuple[Seat, Report]] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
