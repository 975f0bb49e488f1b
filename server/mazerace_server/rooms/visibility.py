"""The gate. All that leaves the server about a maze is built here, by adding what one viewer may know."""

from collections.abc import Collection

from msgspec import Struct

from mazerace.game.fog import SIGHTS
from mazerace.game.known_map import KNOWN_FLOOR, KNOWN_WALL, TRAIL, KnownMap
from mazerace.game.packed_maze import pack_bits
from mazerace.game.race import Race, Racer, Step
from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace.replays.file import outcome
from mazerace_server.records.saving import SaveResult
from mazerace_server.rooms.outbox import Seat

_TRAIL_FLAGS = bytes(state == TRAIL for state in range(256))


class Viewer(Struct, eq=False):
    seat: Seat
    sight: Collection[int] = ()
    sees_all: bool = False


class RacerSight(Viewer, eq=False, kw_only=True):
    """A viewer who is in the race."""

    index: int
    racer: Racer
    known: KnownMap
    last_move: int = 0
    active_at: int = 0
    warned_at: int = 0
    finish: m.Finished | None = None
    hint: m.Hinted | None = None


class Visibility:
    def __init__(self, number: int, race: Race, rules: Rules, seats: list[Seat]) -> None:
        self._number = number
        self._race = race
        self._rules = rules
        self._maze = race.course.maze
        self._packed = race.course.packed
        self._sight = SIGHTS[rules.fog]
        self._entrants = [seat.entrant for seat in seats]
        self.runners = [
            RacerSight(seat, index=index, racer=racer, known=race.course.known_at_first(rules.fog))
            for index, (seat, racer) in enumerate(zip(seats, race.racers, strict=True))
        ]
        self.viewers: dict[Seat, Viewer] = {runner.seat: runner for runner in self.runners}
        for runner in self.runners:
            self._look(runner)

    def admit(self, seat: Seat) -> Viewer:
        """Let someone who is not in the race follow it."""
        viewer = self.viewers[seat] = Viewer(seat, sees_all=self._rules.open_view)
        return viewer

    def tell_all(self, report: m.Report) -> None:
        for seat in self.viewers:
            seat.tell(report)

    def catch_up(self, viewer: Viewer) -> None:
        """Everything about the maze that the viewer may know, from nothing."""
        maze, tell = self._packed, viewer.seat.tell
        start = m.Start(
            self._number, maze.rows, maze.cols, maze.start, maze.exits, self._rules, self._race.terms, self._entrants
        )
        if isinstance(viewer, RacerSight):
            racer = viewer.racer
            start.you, start.square, start.known = viewer.index, racer.square, bytes(viewer.known.squares)
            start.last_move, start.steps, start.hints = viewer.last_move, racer.steps, racer.hints
        tell(start)
        if isinstance(viewer, RacerSight):
            for report in filter(None, (viewer.hint, viewer.finish)):
                tell(report)
        if viewer.sees_all:
            self.lift_fog(viewer)
        else:
            self._show_rivals(viewer, viewer.sight, ())

    def lift_fog(self, viewer: Viewer) -> None:
        viewer.sees_all = True
        viewer.seat.tell(m.Opened(self._packed))
        self._show_rivals(viewer, range(len(self._maze.walls)), ())

    def moved(self, runner: RacerSight, step: Step | None) -> None:
        """Answer a move, and show it to those who can see it. `step` is None if the move was not allowed."""
        racer, before = runner.racer, runner.sight
        floors: list[int] = []
        walls: list[int] = []
        if step and step.origin != racer.square:
            floors, walls = self._look(runner)
        elif step and step.wall is not None:
            runner.known.squares[step.wall] = KNOWN_WALL
            walls = [step.wall]
        runner.seat.tell(m.Moved(runner.last_move, racer.square, racer.steps, floors, walls))
        if not step or step.origin == racer.square:
            return
        if runner.hint and runner.hint.maze:
            runner.hint = None
        self._show_rivals(runner, runner.sight, before)
        seen, gone = m.Rival(runner.index, racer.square), m.Rival(runner.index, None)
        for viewer in self.viewers.values():
            if viewer is runner:
                continue
            if viewer.sees_all or racer.square in viewer.sight:
                viewer.seat.tell(seen)
            elif step.origin in viewer.sight:
                viewer.seat.tell(gone)

    def hinted(self, runner: RacerSight, way: bytes) -> None:
        runner.hint = m.Hinted(runner.racer.square, way, runner.racer.hints)
        if self._rules.hints == "map":
            runner.hint.maze = self._packed
        else:
            runner.known.learn(runner.known.follow(runner.racer.square, way), [])
        runner.seat.tell(runner.hint)

    def standings(self) -> m.Standings:
        return m.Standings([self._standing(runner) for runner in self.runners])

    def results(self, saved: SaveResult) -> m.Results:
        """Only for a race that is over."""
        race, course = self._race, self._race.course
        racers = [
            m.Result(
                outcome(race, runner.racer),
                race.points(runner.racer),
                pack_bits(runner.known.squares.translate(_TRAIL_FLAGS)),
                saved.verdicts[runner.index] if saved.verdicts else None,
            )
            for runner in self.runners
        ]
        return m.Results(self._packed, course.way, course.seed, course.day, racers, saved.record)

    def _is_open(self, square: int) -> bool:
        return not self._maze.walls[square]

    def _look(self, runner: RacerSight) -> tuple[list[int], list[int]]:
        """Look round from the runner's square, and return the floors and walls that are new to it."""
        maze, here, squares = self._maze, runner.racer.square, runner.known.squares
        runner.sight = self._sight(here, maze.rows, maze.cols, self._is_open)
        floors: list[int] = []
        walls: list[int] = []
        if squares[here] != TRAIL and self._rules.fog != "off":
            for square in runner.sight:
                if squares[square]:
                    continue
                if maze.walls[square]:
                    squares[square] = KNOWN_WALL
                    walls.append(square)
                else:
                    squares[square] = KNOWN_FLOOR
                    floors.append(square)
        squares[here] = TRAIL
        return floors, walls

    def _show_rivals(self, viewer: Viewer, sight: Collection[int], before: Collection[int]) -> None:
        for rival in self.runners:
            square = rival.racer.square
            if (square in sight) != (square in before) and rival is not viewer:
                viewer.seat.tell(m.Rival(rival.index, square if square in sight else None))

    def _standing(self, runner: RacerSight) -> m.Standing:
        """Closeness is as the crow flies, because the true distance would be a hint."""
        if runner.finish:
            return m.Standing("finished", m.CLOSENESS, runner.finish.place, runner.finish.time)
        racer, known = runner.racer, runner.known
        exit = known.nearest_exit(racer.square)
        covered = 1 - known.crow_flies(racer.square, exit) / known.crow_flies(self._packed.start, exit)
        closeness = min(max(int(covered * m.CLOSENESS), 0), m.CLOSENESS - 1)
        if not racer.running and racer.time is None:
            return m.Standing("out", closeness)
        return m.Standing("away" if runner.seat.away else "running", closeness)
