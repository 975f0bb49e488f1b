"""Three keys, and then the flag. Each racer has a set of their own, and everyone knows where they lie."""

from collections.abc import Callable
from itertools import pairwise, permutations

from msgspec.structs import replace

from mazerace.errors import BadMaze
from mazerace.game import placing
from mazerace.game.course import Course
from mazerace.game.distances import Distances, measure_to
from mazerace.game.events import Announced, Event, TaskChanged, ThingChanged
from mazerace.game.modes.mode import Mode
from mazerace.game.racer import Racer
from mazerace.game.task import Task
from mazerace.game.terms import GRACE
from mazerace.game.things import KEY, Layout, Placed
from mazerace.maze import Maze
from mazerace.work import Work

KEYS = 3

_NEWS = {
    1: ("You have a key", "{name} has a key"),
    2: ("You have two keys", "{name} has two keys"),
    3: ("All three keys! Now the flag", "{name} has all three keys"),
}


def _best_order(
    square: int, keys: tuple[int, ...], to_key: Callable[[int], Distances], to_exit: Distances
) -> tuple[int, tuple[int, ...]]:
    """The fewest steps from `square` by every key to an exit, and the order that takes them."""

    def steps(order: tuple[int, ...]) -> int:
        stops = square, *order
        return sum(to_key(key).at(before) for before, key in pairwise(stops)) + to_exit.at(stops[-1])

    return min((steps(order), order) for order in permutations(keys))


class Keys(Mode):
    sentence = "Fetch your three keys, in any order, then reach the flag."
    things = (KEY,)
    size, loops = (17, 31), 0.3
    grace = GRACE

    @classmethod
    def lay_out(cls, maze: Maze, placer: placing.Placer, is_own: bool) -> Work[tuple[Maze, Layout]]:
        ends = [maze.square(end) for end in (maze.start, *maze.exits)]
        placer.used.update(ends)
        squares = list((yield from placing.reachable(maze, ends[0])))
        keys = placer.spread(maze, squares, KEYS, away_from=ends[:2])
        return maze, Layout(tuple(Placed(square, KEY) for square in keys))

    @classmethod
    def measure(cls, course: Course) -> Work[Course]:
        keys, square, landmarks, way = course.layout.squares_of(KEY), course.packed.start, {}, b""
        if len(set(keys)) != KEYS or len(keys) != KEYS or {*keys} & {square, *course.packed.exits}:
            raise BadMaze(f"This game needs {KEYS} keys, each on a square of its own.")
        for key in keys:
            landmarks[key] = yield from measure_to([key], course.maze, course.layout)
            if landmarks[key].at(square) < 0:
                raise BadMaze("A key lies where nobody can reach it.")
        for key in _best_order(square, keys, landmarks.__getitem__, course.field)[1]:
            way, square = way + landmarks[key].way(square), key
            yield 1.0
        return replace(course, landmarks=landmarks, way=way + course.field.way(square))

    def enter(self, racer: Racer, origin: int, at: int) -> list[Event]:
        if self.race.things.at(racer.square, racer) == KEY:
            racer.taken.add(racer.square)
            own, others = _NEWS[KEYS - len(self._missing(racer))]
            news = Announced(racer, own=own, others=others, mood="good")
            return [ThingChanged(racer.square), TaskChanged(racer), news]
        if racer.square not in self.exits:
            return []
        if self._missing(racer):
            return [Announced(racer, "The flag is locked until you have all three keys")]
        self.race.finish(racer, at)
        return []

    def task(self, racer: Racer) -> Task:
        missing = self._missing(racer)
        return Task(f"keys {KEYS - len(missing)}/{KEYS}", missing or self.exits, finishes=not missing)

    def reveals(self, kind: str, racer: Racer | None) -> bool:
        return kind == KEY

    def goals_from(self, square: int, racer: Racer) -> tuple[int, ...]:
        return self._best(square, racer)[1][:1] or self.exits

    def left(self, racer: Racer) -> int:
        return self._best(racer.square, racer)[0]

    def note(self, racer: Racer) -> str:
        return f"{KEYS - len(self._missing(racer))}/{KEYS}"

    def progress(self, racer: Racer) -> float:
        missing = len(self._missing(racer))
        return (KEYS - missing + (0 if missing else max(super().progress(racer), 0))) / (KEYS + 1)

    def _missing(self, racer: Racer) -> tuple[int, ...]:
        return tuple(key for key in self.race.course.landmarks if key not in racer.taken)

    def _best(self, square: int, racer: Racer) -> tuple[int, tuple[int, ...]]:
        distances_to = self.race.distances_to
        return _best_order(square, self._missing(racer), lambda key: distances_to((key,)), distances_to(self.exits))
