"""The one gate. All that a viewer learns of a maze is built here, by adding what that viewer may know.

That goes for the results, the seed and the replay too.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import starmap, zip_longest

from msgspec import Struct

from mazerace.errors import Refusal
from mazerace.game.events import Bumped, Event, Finished, Stepped, TookHint
from mazerace.game.fog import SIGHTS
from mazerace.game.known_map import KnownMap
from mazerace.game.match import round_points
from mazerace.game.packed_maze import pack_bits
from mazerace.game.race import Race
from mazerace.game.racer import Entrant, Racer
from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, TRAIL
from mazerace.protocol import messages as m
from mazerace.protocol.map_patch import MapPatch

Send = Callable[[m.Report], None]

_TRAIL_FLAGS = bytes(state == TRAIL for state in range(256))


def _to_nobody(report: m.Report) -> None:
    """What a racer sees is still worked out while nobody is there to be told."""


class Viewer(Struct, eq=False):
    send: Send = _to_nobody
    sight: Collection[int] = ()
    sees_all: bool = False


class RacerSight(Viewer, eq=False, kw_only=True):
    """A viewer who is in the race, and what it has been shown."""

    racer: Racer
    known: KnownMap
    last_move: int = 0
    finish: m.Finished | None = None
    hint: m.Hinted | None = None


class Visibility:
    """`number` counts the races of a room."""

    def __init__(self, race: Race, entrants: list[Entrant], number: int = 1) -> None:
        self._race = race
        self._entrants = entrants
        self._number = number
        self._maze = maze = race.course.packed
        self._fogged = race.rules.fog != "off"
        self._sight_from = SIGHTS[race.rules.fog]
        self._viewers: list[Viewer] = []
        self._sights = [RacerSight(racer=r, known=KnownMap(maze.rows, maze.cols, maze.exits)) for r in race.racers]
        for sight in self._sights:
            self._look(sight)

    # Viewers

    def add_racer(self, racer: Racer, send: Send) -> Viewer:
        """From now on, send what this racer sees. `catch_up` sends what came before."""
        sight = self._sights[racer.index]
        sight.send = send
        self._viewers.append(sight)
        return sight

    def add_watcher(self, send: Send, sees_all: bool) -> Viewer:
        self._viewers.append(viewer := Viewer(send, sees_all=sees_all))
        return viewer

    def remove(self, viewer: Viewer) -> None:
        viewer.send = _to_nobody
        self._viewers.remove(viewer)

    def catch_up(self, viewer: Viewer) -> None:
        """Send all that the viewer may know, as if it knew nothing."""
        maze, race = self._maze, self._race
        start = m.Start(
            self._number, maze.rows, maze.cols, maze.start, maze.exits, race.rules, race.terms, self._entrants
        )
        more: Iterable[m.Report | None] = ()
        if isinstance(viewer, RacerSight):
            racer = viewer.racer
            start.you, start.square = racer.index, racer.square
            start.known = MapPatch.cut_from(viewer.known.squares, maze.cols)
            start.last_move, start.steps, start.hints = viewer.last_move, racer.steps, racer.hints
            more = None if self._fogged else m.NoFog(maze), viewer.hint, viewer.finish
        for report in filter(None, (start, *more)):
            viewer.send(report)
        if viewer.sees_all:
            self._lift_fog(viewer)
        else:
            self._show_rivals(viewer, viewer.sight, ())

    # During the race

    def show(self, events: Iterable[Event]) -> None:
        for event in events:
            if type(event) is Stepped:
                self._show_step(self._sights[event.racer.index], event.origin)
            elif type(event) is Bumped:
                sight, walls = self._sights[event.racer.index], [] if event.wall is None else [event.wall]
                sight.known.learn((), walls)
                self._answer(sight, [], walls)
            elif type(event) is TookHint:
                self._show_hint(self._sights[event.racer.index])
            elif type(event) is Finished:
                self._show_finish(self._sights[event.racer.index])

    def number_move(self, racer: Racer, number: int) -> None:
        """The answers to this racer's moves carry this number from now on."""
        self._sights[racer.index].last_move = number

    def show_unmoved(self, racer: Racer) -> None:
        """Answer a move that was not made."""
        self._answer(self._sights[racer.index], [], [])

    def standings(self, away: Collection[Racer] = ()) -> m.Standings:
        return m.Standings([self._standing(sight, sight.racer in away) for sight in self._sights])

    # After the race

    def results(self, verdicts: Sequence[m.Verdict] = (), record: int | None = None) -> m.Results:
        """Raises Refusal unless the race is over."""
        self._require_over()
        course, outcomes = self._race.course, self._race.outcomes()
        trails = [pack_bits(sight.known.squares.translate(_TRAIL_FLAGS)) for sight in self._sights]
        racers = starmap(m.Result, zip_longest(outcomes, round_points(outcomes), trails, verdicts))
        return m.Results(self._maze, course.way, course.public_seed, course.day, list(racers), record)

    def replay(self, file: bytes) -> m.ReplayFile:
        """Raises Refusal unless the race is over."""
        self._require_over()
        return m.ReplayFile(file)

    # Inside

    def _require_over(self) -> None:
        if not self._race.over:
            raise Refusal("racing", "That has to wait until the race is over.")

    def _answer(self, sight: RacerSight, floors: list[int], walls: list[int]) -> None:
        sight.send(m.Moved(sight.last_move, sight.racer.square, sight.racer.steps, floors, walls))

    def _show_step(self, sight: RacerSight, origin: int) -> None:
        racer, before = sight.racer, sight.sight
        self._answer(sight, *self._look(sight))
        if sight.hint and sight.hint.maze:
            sight.hint = None
        self._show_rivals(sight, sight.sight, before)
        seen = m.Rival(racer.index, racer.square)
        for viewer in self._viewers:
            if viewer is sight:
                continue
            if viewer.sees_all or racer.square in viewer.sight:
                viewer.send(seen)
            elif origin in viewer.sight:
                viewer.send(m.Rival(racer.index, None))

    def _show_hint(self, sight: RacerSight) -> None:
        racer = sight.racer
        sight.hint = m.Hinted(racer.square, self._race.hint(racer), racer.hints)
        if self._race.rules.hints == "map":
            sight.hint.maze = self._maze
        elif self._fogged:
            sight.known.learn(sight.known.follow(racer.square, sight.hint.way))
        sight.send(sight.hint)

    def _show_finish(self, sight: RacerSight) -> None:
        outcome = self._race.outcomes()[sight.racer.index]
        sight.finish = m.Finished(outcome.place, outcome.time or 0)
        sight.send(sight.finish)
        self._lift_fog(sight)

    def _lift_fog(self, viewer: Viewer) -> None:
        viewer.sees_all = True
        viewer.send(m.Opened(self._maze))
        self._show_rivals(viewer, range(len(self._race.terrain.squares)), ())

    def _look(self, sight: RacerSight) -> tuple[list[int], list[int]]:
        """Look round from the racer's square, and return the floors and walls that are new to it."""
        terrain, here, known = self._race.terrain, sight.racer.square, sight.known.squares
        sight.sight = self._sight_from(here, terrain.rows, terrain.cols, terrain.is_open)
        floors: list[int] = []
        walls: list[int] = []
        if known[here] != TRAIL and self._fogged:
            truth = terrain.squares
            for square in sight.sight:
                if known[square]:
                    continue
                if truth[square] == KNOWN_WALL:
                    known[square] = KNOWN_WALL
                    walls.append(square)
                else:
                    known[square] = KNOWN_FLOOR
                    floors.append(square)
        known[here] = TRAIL
        return floors, walls

    def _show_rivals(self, viewer: Viewer, sight: Collection[int], before: Collection[int]) -> None:
        for rival in self._sights:
            square = rival.racer.square
            if (square in sight) != (square in before) and rival is not viewer:
                viewer.send(m.Rival(rival.racer.index, square if square in sight else None))

    def _standing(self, sight: RacerSight, away: bool) -> m.Standing:
        """Closeness goes by the straight line, because the true distance would be a hint."""
        if sight.finish:
            return m.Standing("finished", m.CLOSENESS, sight.finish.place, sight.finish.time)
        racer, known = sight.racer, sight.known
        exit = known.nearest_exit(racer.square)
        covered = 1 - known.straight_line(racer.square, exit) / known.straight_line(self._maze.start, exit)
        closeness = min(max(int(covered * m.CLOSENESS), 0), m.CLOSENESS - 1)
        if not racer.running and racer.time is None:
            return m.Standing("out", closeness)
        return m.Standing("away" if away else "running", closeness)
