"""What a room asks of the world. A room does no I/O: it leaves reports and jobs in its outbox."""

from collections.abc import Callable

from msgspec import Struct, field

from mazerace.bots.par import Par
from mazerace.errors import MazeraceError
from mazerace.game.course import Course
from mazerace.protocol.messages import Report
from mazerace.work import Work
from mazerace_server.records.saving import SaveRace
from mazerace_server.rooms.seating import Seat


class BuildMaze(Struct, eq=False):
    """Make a course. A room that no longer needs it sets `wanted` to False."""

    work: Work[Course]
    squares: int
    done: Callable[[Course | MazeraceError, int], None]
    wanted: bool = True


class WorkOutPar(Struct, eq=False):
    """It is done in spare time, until its race is over and it `is_overdue`."""

    par: Par
    done: Callable[[int], None]
    is_overdue: bool = False


class Evict(Struct):
    seat: Seat
    text: str


SlowJob = BuildMaze | SaveRace | WorkOutPar
Job = SlowJob | Evict


class Outbox(Struct):
    """`is_turn_over(began)` says whether work that began then has kept other rooms waiting long enough."""

    is_turn_over: Callable[[int], bool]
    today: Callable[[], str]
    reports: list[tuple[Seat, Report]] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
