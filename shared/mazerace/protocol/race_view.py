"""A race as one viewer knows it, built from the server's reports. People and bots both race on this alone."""

from collections.abc import Collection

from msgspec.structs import replace

from mazerace.errors import BadMessage
from mazerace.game.fixtures import Fixture
from mazerace.game.fog import SIGHTS, box
from mazerace.game.known_map import KnownMap
from mazerace.game.packed_maze import PackedMaze, unpack_bits
from mazerace.game.task import Task
from mazerace.game.terms import Handicap
from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, TRAIL, all_known
from mazerace.maze import Direction, Position
from mazerace.protocol import messages as m

_LONGEST_WAY = 4  # times the squares of the maze, where a way must pass several goals


class RaceView:
    """Only `hear` changes it. Raises BadMessage for a report that does not fit the race."""

    def __init__(self, start: m.Start) -> None:
        self._count = start.rows * start.cols
        self._inside(start.start, start.square or 0, *start.exits)
        _require((start.you or 0) < len(start.entrants) and (start.you is None) == (start.square is None))
        self.known = KnownMap(start.rows, start.cols, start.exits)
        if start.known:
            _require(start.known.fits(self.known))
            start.known.paste_on(self.known)
        self.number = start.race
        self.start = start.start
        self.rules = start.rules
        self.terms = start.terms
        self.entrants = start.entrants
        self.you = start.you
        self.square = start.start if start.square is None else start.square
        self.last_move = start.last_move
        self.steps = start.steps
        self.hints = start.hints
        self.rivals: dict[int, int] = {}
        self.standings = [m.Standing("running", 0)] * len(start.entrants)
        self.hint: list[int] = []  # The squares of the latest hint, which was taken on the square `hint_from`.
        self.hint_from: int | None = None
        self.hinted_maze: bytearray | None = None
        self.open_maze: bytearray | None = None
        self.task = Task()
        self.fog: str = start.rules.fog  # As an item may have changed it.
        self.item, self.uses = "", 0
        self.traces: dict[str, dict[int, m.Thing]] = {}  # What fades, by kind and then by square.
        self.lanterns: dict[int, int] = {}  # The square of each, by the racer who flies it.
        self.time = 0  # On the race's clock, at the latest answer to a move.
        self.finish: m.Finished | None = None
        self.results: m.Results | None = None

    @property
    def running(self) -> bool:
        if self.you is None or self.results or self.task.ends_on(self.square):
            return False
        return self.standings[self.you].status in ("running", "away")

    @property
    def can_fly(self) -> bool:
        """Whether the racer is home, and may fly a lantern for those who are not."""
        is_home = self.you is not None and self.finish is not None
        return is_home and self.terms.lantern_reach > 0 and not self.results

    @property
    def handicap(self) -> Handicap:
        return self.terms.handicap(self.you)

    @property
    def position(self) -> Position:
        return divmod(self.square, self.known.cols)

    def ways(self) -> dict[Direction, Position]:
        """The directions that are not known to be blocked, and where each leads."""
        ways, cols = {}, self.known.cols
        for direction, square in self.known.ways(self.square):  # A comprehension costs a call, and bots ask often.
            ways[direction] = divmod(square, cols)
        return ways

    def goals(self) -> list[Position]:
        """Where the racer should get to next."""
        return [self.known.position(square) for square in self.task.goals]

    def things(self) -> dict[Position, str]:
        """What lies in the maze, as it was when last seen."""
        return {self.known.position(square): kind for square, kind in self.known.things.items()}

    def fixtures(self) -> dict[Position, Fixture]:
        """What the twist has built, as far as it is known."""
        return {self.known.position(square): fixture for square, fixture in self.known.fixtures.items()}

    def lantern_light(self) -> set[int]:
        known, reach = self.known, self.terms.lantern_reach
        return set().union(*(box(reach, square, known.rows, known.cols) for square in self.lanterns.values()))

    def sight(self, square: int) -> Collection[int]:
        known = self.known
        return SIGHTS[self.fog](square, known.rows, known.cols, known.is_open)

    def hear(self, report: m.Report) -> None:
        if type(report) is not m.Moved:
            self._hear_other(report)
            return
        if report.floors or report.walls or report.square >= self._count:
            self._inside(report.square, *report.floors, *report.walls)
            self.known.learn(report.floors, report.walls)
        self.known.squares[report.square] = TRAIL
        self.square, self.steps, self.last_move, self.time = report.square, report.steps, report.number, report.time

    def _hear_other(self, report: m.Report) -> None:
        match report:
            case m.Rival():
                _require(report.racer < len(self.entrants))
                if report.square is None:
                    self.rivals.pop(report.racer, None)
                else:
                    self._inside(report.square)
                    self.rivals[report.racer] = report.square
            case m.Things():
                for thing in report.things:
                    self._place(thing)
            case m.Seen():
                self._inside(0, *report.floors, *report.walls)
                self.known.learn(report.floors, report.walls)
                if self.open_maze:
                    for square in report.floors:
                        self.open_maze[square] = KNOWN_FLOOR
                    for square in report.walls:
                        self.open_maze[square] = KNOWN_WALL
            case m.Unseen():
                self._inside(0, *report.squares)
                self.known.forget(report.squares)
            case m.Built():
                for fixture in report.fixtures:
                    self._inside(fixture.square, fixture.to or 0)
                    self.known.learn_fixture(fixture)
            case m.Lantern():
                _require(report.racer < len(self.entrants) and report.square < self._count)
                self.lanterns[report.racer] = report.square
            case m.Tasked():
                self._inside(0, *report.task.goals)
                _require(
                    report.sight in SIGHTS and max((0, *report.task.chase, *report.task.avoid)) < len(self.entrants)
                )
                self.task, self.fog, self.item, self.uses = report.task, report.sight, report.item, report.uses
            case m.News():
                _require((report.racer or 0) < len(self.entrants))
            case m.Standings():
                _require(len(report.racers) == len(self.entrants))
                self.standings = report.racers
            case m.Hinted():
                self._inside(report.square, len(report.way))
                self.hints, self.hint_from = report.hints, report.square
                self.hint = self.known.follow(report.square, report.way)
                if report.maze:
                    self.hinted_maze = self._whole(report.maze)
                else:
                    self.known.learn_way(self.hint)
            case m.NoFog():
                # As long numbers, the two maps merge at once: a trail has both bits, so it stays a trail.
                merged = int.from_bytes(self._whole(report.maze)) | int.from_bytes(self.known.squares)
                self.known.squares[:] = merged.to_bytes(self._count)
            case m.Renamed():
                _require(report.racer < len(self.entrants))
                self.entrants = self.entrants.copy()
                self.entrants[report.racer] = replace(self.entrants[report.racer], name=report.name)
            case m.Finished():
                self.finish = report
            case m.Opened():
                self.open_maze = self._whole(report.maze)
            case m.Results():
                self._inside(
                    len(report.way) // _LONGEST_WAY, *report.maze.exits, *(thing.square for thing in report.things)
                )
                _require(len(report.racers) == len(self.entrants))
                _require(all(len(result.trail) == len(report.maze.walls) for result in report.racers))
                self.open_maze = self._whole(report.maze)
                self.results = report

    def _place(self, thing: m.Thing) -> None:
        _require(thing.square < self._count and (thing.racer or 0) < len(self.entrants))
        if thing.until is not None:
            self.traces.setdefault(thing.kind, {})[thing.square] = thing
        elif thing.kind:
            self.known.things[thing.square] = thing.kind
        else:
            self.known.things.pop(thing.square, None)

    def _whole(self, maze: PackedMaze) -> bytearray:
        _require((maze.rows, maze.cols, len(maze.walls)) == (self.known.rows, self.known.cols, -(-self._count // 8)))
        return all_known(unpack_bits(maze.walls, self._count))

    def _inside(self, *squares: int) -> None:
        _require(max(squares) < self._count)


class RaceViewer:
    """Hears a race from its first report on, and keeps the view of it."""

    view: RaceView

    def hear(self, report: m.Report) -> None:
        if type(report) is m.Start:
            self.view = RaceView(report)
        else:
            self.view.hear(report)


def _require(fits: bool) -> None:
    if not fits:
        raise BadMessage("The server sent something that does not fit this race.")
