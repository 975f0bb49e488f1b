"""A race for those who may not see its maze: a straight lane for each racer, who runs along it as the standings say."""

from mazerace.game.modes import MODES
from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL
from mazerace.game.things import FLAG
from mazerace.protocol.messages import CLOSENESS
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.board.race_scenes import figures_of
from mazerace_client.ui.drawing.board.scene import SHUT_FLAG, Figure, Scene
from mazerace_client.wording import short

STEP_TIME = 200
LENGTH = 33  # squares

_LEAST_LANES = 3
_HUNTERS_BEHIND = 6  # squares


class Lanes:
    def __init__(self, racers: int) -> None:
        self._columns = [0] * racers
        self._step = 0

    def scene(self, view: RaceView, time: int, most_lanes: int) -> Scene:
        """`time` is the race's. Racers share lanes if there are too few."""
        self._advance(view, time)
        lanes = max(min(len(view.entrants), most_lanes), 1)
        rows = 2 * max(lanes, min(_LEAST_LANES, most_lanes)) - 1
        squares = {racer: racer % lanes * 2 * LENGTH + column for racer, column in enumerate(self._columns)}
        track = bytearray(rows * LENGTH)
        figures = figures_of(view, squares, with_finishers=True)
        for figure in sorted(figures, key=lambda figure: -figure.square):
            start = figure.square - figure.square % LENGTH
            track[start : figure.square + 1] = [figure.colour + 1] * (figure.square + 1 - start)
        flag = SHUT_FLAG if time < view.terms.opens_at else FLAG
        return Scene(
            rows=rows,
            cols=LENGTH,
            tiles=b"".join(bytes([KNOWN_WALL if row % 2 else KNOWN_FLOOR]) * LENGTH for row in range(rows)),
            things={row * LENGTH + LENGTH - 1: flag for row in range(0, rows, 2)},
            figures=[self._named(view, figure) for figure in figures],
            finished={racer for racer, column in enumerate(self._columns) if column == LENGTH - 1},
            tracks=[track],
            has_tags_beside=True,
            is_lattice=True,
        )

    def _named(self, view: RaceView, figure: Figure) -> Figure:
        return figure._replace(tag=short(view.entrants[figure.racer].name))

    def _advance(self, view: RaceView, time: int) -> None:
        steps, self._step = min(time // STEP_TIME - self._step, LENGTH), time // STEP_TIME
        for racer, column in enumerate(self._columns):
            if steps > 0 and view.standings[racer].status != "out":
                self._columns[racer] += min(max(self._target(view, racer, time) - column, -steps), steps)

    def _target(self, view: RaceView, racer: int, time: int) -> int:
        """A hunt tells nobody's progress, so there the runners go by the clock, with the hunters behind."""
        standing, hunters, last = view.standings[racer], MODES[view.rules.mode].hunters, LENGTH - 1
        if standing.status == "finished":
            return last
        jostle = (time // (3 * STEP_TIME) + 2 * racer) % 3
        if not hunters:
            return standing.closeness * last // CLOSENESS + jostle
        ahead = _HUNTERS_BEHIND + (last - _HUNTERS_BEHIND - 3) * time // (view.terms.time_limit or time)
        return ahead + jostle - (_HUNTERS_BEHIND if standing.note in hunters else 0)
