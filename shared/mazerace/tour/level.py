"""One level of the tour, as `levels.toml` declares it."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from mazerace.game.building import build_course
from mazerace.game.course import MazeSource
from mazerace.game.medals import Medal, Targets
from mazerace.game.modes import MODES
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.racer import Outcome
from mazerace.game.rules import Rules
from mazerace.game.things import BOX, COIN, GEM, KEY, Layout, Placed
from mazerace.maze import Maze
from mazerace.work import finish

_THINGS = {"k": KEY, "c": COIN, "g": GEM, "b": BOX}


class BestRun(NamedTuple):
    race: int
    time: int | None
    score: int | None


def read_picture(picture: str) -> tuple[Maze, Layout]:
    """`#` is wall, `S` the start, `E` an exit, `M` the minotaur, and `k`, `c`, `g`, `b` a key, coin, gem and box."""
    rows = picture.split()
    flat, cols = "".join(rows), len(rows[0])
    (start,), exits = ([divmod(square, cols) for square, sign in enumerate(flat) if sign == end] for end in "SE")
    maze = Maze(len(rows), cols, bytes(sign == "#" for sign in flat), start, tuple(exits))
    things = tuple(Placed(square, _THINGS[sign]) for square, sign in enumerate(flat) if sign in _THINGS)
    return maze, Layout(things, flat.index("M") if "M" in flat else None)


class Level(Struct, frozen=True, forbid_unknown_fields=True):
    """Its maze is a `picture`, or comes from a `seed`. Each of `tips` shows from that many steps on.

    `medals` are seconds, or coins. The records know a level by its `name`, so a level that changes gets a new one.
    """

    name: str
    idea: str
    rules: Rules
    medals: tuple[int, int, int]
    seed: int = 0
    picture: str = ""
    only_item: str = ""
    tips: tuple[tuple[int, str], ...] = ()

    @property
    def targets(self) -> Targets:
        by_score = MODES[self.rules.mode].medals_by_score
        return Targets(tuple(value * (1 if by_score else 1000) for value in self.medals), by_score)

    def measure(self, run: BestRun | Outcome | None) -> int | None:
        return None if not run else run.score if self.targets.by_score else run.time

    def medal(self, run: BestRun | Outcome | None) -> Medal | None:
        return self.targets.medal(self.measure(run))

    def source(self) -> MazeSource:
        if self.picture:
            maze, layout = read_picture(self.picture)
        else:
            course = finish(build_course(MazeSource(self.seed), self.rules))
            maze, layout = course.maze, course.layout
        return MazeSource(maze=PackedMaze.of(maze), layout=replace(layout, only_item=self.only_item))
