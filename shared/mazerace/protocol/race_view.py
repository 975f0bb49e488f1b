"""A race as one viewer knows it, built from the server's reports. People and bots both race on this alone."""

from collections.abc import Collection

from mazerace.errors import BadMessage
from mazerace.game.fog import SIGHTS
from mazerace.game.known_map import KnownMap
from mazerace.game.packed_maze import PackedMaze, unpack_bits
from mazerace.game.terrain import TRAIL, all_known
from mazerace.maze import Direction, Position
from mazerace.protocol import messages as m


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
        self.finish: m.Finished | None = None
        self.results: m.Results | None = None

    @property
    def running(self) -> bool:
        if self.you is None or self.results or self.square in self.known.exits:
            return False
        return self.standings[self.you].status in ("running", "away")

    @property
    def position(self) -> Position:
        return divmod(self.square, self.known.cols)

    def ways(self) -> dict[Direction, Position]:
        """The directions that are not known to be blocked, and where each leads."""
        cols = self.known.cols
        return {direction: divmod(square, cols) for direction, square in self.known.ways(self.square)}

    def sight(self, square: int) -> Collection[int]:
        known = self.known
        return SIGHTS[self.rules.fog](square, known.rows, known.cols, known.is_open)

    def hear(self, report: m.Report) -> None:
        match report:
            case m.Rival():
                _require(report.racer < len(self.entrants))
                if report.square is None:
                    self.rivals.pop(report.racer, None)
                else:
                    self._inside(report.square)
                    self.rivals[report.racer] = report.square
            case m.Moved():
                self._inside(report.square, *report.floors, *report.walls)
                self.known.learn(report.floors, report.walls)
                self.known.squares[report.square] = TRAIL
                self.square, self.steps, self.last_move = report.square, report.steps, report.number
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
                    self.known.learn(self.hint)
            case m.NoFog():
                # As long numbers, the two maps merge at once: a trail has both bits, so it stays a trail.
                merged = int.from_bytes(self._whole(report.maze)) | int.from_bytes(self.known.squares)
                self.known.squares[:] = merged.to_bytes(self._count)
            case m.Finished():
                self.finish = report
            case m.Opened():
                self.open_maze = self._whole(report.maze)
            case m.Results():
                self._inside(len(report.way))
                _require(len(report.racers) == len(self.entrants))
                _require(all(len(result.trail) == len(report.maze.walls) for result in report.racers))
                self.open_maze = self._whole(report.maze)
                self.results = report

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
