"""A racer's view as arrays. Nothing here sees the true maze."""

from array import array
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from mazerace.game.fixtures import GATE, PLATE, PORTAL, POST, SHIFTER
from mazerace.game.items.boxes import ITEMS
from mazerace.game.modes import MODES
from mazerace.game.rules import DEFAULT, Rules
from mazerace.game.terrain import TRAIL
from mazerace.game.things import BOX, COIN, GEM, SOUND
from mazerace.protocol.race_view import RaceView

Observation = dict[str, Any]
Grid = NDArray[np.uint8]

NOTHING, GOAL, A_COIN, A_GEM, A_BOX, RIVAL, HUNTER, PREY = range(8)

_MARKS = {COIN: A_COIN, GEM: A_GEM, BOX: A_BOX}
_IN_HAND = ("", *ITEMS)
_FIXTURES = {PORTAL: 1, PLATE: 2, GATE: 3, SHIFTER: 4, POST: 5}
_POINTING = 6  # A post that has been read has this, plus its Direction.


def observation_space(rules: Rules, rows: int, cols: int) -> spaces.Dict:
    parts: dict[str, spaces.Space[Any]] = {
        "position": spaces.MultiDiscrete([rows, cols]),
        "map": spaces.Box(0, TRAIL, (rows, cols), np.uint8),
        "marks": spaces.Box(0, PREY, (rows, cols), np.uint8),
    }
    if MODES[rules.mode].time_limit:
        parts["time_left"] = spaces.Box(0, 1, (1,), np.float32)
    if rules.items:
        parts["item"] = spaces.Discrete(len(_IN_HAND))
    if rules.twist != DEFAULT.twist:
        parts["fixtures"] = spaces.Box(0, _POINTING + 3, (rows, cols), np.uint8)
        parts["links"] = spaces.Box(-1, rows * cols - 1, (rows, cols), np.int32)
    return spaces.Dict(parts)


class Observer:
    """For one race. Copying an array is quicker than making one, so it keeps arrays over the bytes that change."""

    def __init__(self, view: RaceView) -> None:
        self._view = view
        known = view.known
        self._shown = known.squares if view.rules.memory else bytearray(len(known.squares))
        self._blank = bytes(len(known.squares))
        self._marked = bytearray(self._blank)
        self._map: Grid = np.ndarray((known.rows, known.cols), np.uint8, self._shown)
        self._marks: Grid = np.ndarray((known.rows, known.cols), np.uint8, self._marked)
        self._coordinates = array("q", view.position)
        self._position = np.frombuffer(self._coordinates, np.int64)

    def observe(self, time: int) -> Observation:
        """Every array is new, so a learner may keep it."""
        view = self._view
        if not view.rules.memory:
            self._shown[:] = self._blank
            for square in view.sight(view.square):
                self._shown[square] = view.known.squares[square]
        self._mark(time)
        self._coordinates[0], self._coordinates[1] = divmod(view.square, view.known.cols)
        observation: Observation = {
            "position": self._position.copy(),
            "map": self._map.copy(),
            "marks": self._marks.copy(),
        }
        if time_limit := view.terms.time_limit:
            observation["time_left"] = np.array([max(1 - time / time_limit, 0)], np.float32)
        if view.rules.items:
            observation["item"] = np.int64(_IN_HAND.index(view.item))
        if view.rules.twist != DEFAULT.twist:
            observation |= self._fixtures()
        return observation

    def _fixtures(self) -> Observation:
        kinds, links = np.zeros_like(self._map), np.full(self._map.shape, -1, np.int32)
        for position, fixture in self._view.fixtures().items():
            kinds[position] = _FIXTURES[fixture.kind] if fixture.points is None else _POINTING + fixture.points
            if fixture.to is not None:
                links[position] = fixture.to
        return {"fixtures": kinds, "links": links}

    def _mark(self, time: int) -> None:
        view, marks = self._view, self._marked
        task = view.task
        marks[:] = self._blank
        for square, kind in view.known.things.items():
            if self._shown[square] or kind == GEM:  # Everyone knows where the gems are.
                marks[square] = _MARKS.get(kind, NOTHING)
        for square in task.goals:
            marks[square] = GOAL
        if task.chase:
            for square, sound in view.traces.get(SOUND, {}).items():
                if (sound.until or 0) > time and sound.racer in task.chase:
                    marks[square] = PREY
        for racer, square in view.rivals.items():
            mark = HUNTER if racer in task.avoid else PREY if racer in task.chase else RIVAL
            marks[square] = max(marks[square], mark)
