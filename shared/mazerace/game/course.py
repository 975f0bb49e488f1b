"""A course: a maze made ready to race on, and where it came from."""

import hashlib
from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from mazerace.errors import BadMaze, NoWayOut
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.rules import Rules
from mazerace.generation.generators import fresh_seed, generate_in_slices
from mazerace.maze import Maze
from mazerace.solving.solvers import DistanceField, measure_distances
from mazerace.work import Work, finish

Origin = Literal["fresh", "seed", "custom", "daily"]
Seed = Annotated[int, Meta(ge=0)]

# Spelled out, so that a change of defaults does not split players of one day over two mazes.
DAILY_RULES = Rules(size=(19, 37), style="wilson", loops=0.05, fog="easy", memory=True, hints="off", pace=10)


class MazeSource(Struct, frozen=True, forbid_unknown_fields=True):
    """Which maze to race. With nothing set, a fresh one each round."""

    seed: Seed | None = None
    maze: PackedMaze | None = None
    daily: bool = False

    @property
    def origin(self) -> Origin:
        return "daily" if self.daily else "custom" if self.maze else "fresh" if self.seed is None else "seed"


class Course(Struct, frozen=True):
    maze: Maze
    packed: PackedMaze
    field: DistanceField
    way: bytes
    origin: Origin
    seed: int | None = None
    day: str = ""
    seed_is_secret: bool = False  # The mazes of later rounds follow from it.

    @property
    def public_seed(self) -> int | None:
        return None if self.seed_is_secret else self.seed


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def seed_from(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])


def build_course(source: MazeSource, rules: Rules, round_number: int = 1, day: str = "") -> Work[Course]:
    """Make the course for one round. Raises BadMaze or NoWayOut for a custom maze that cannot be raced."""
    day = (day or today()) if source.daily else ""
    if source.daily:
        seed = seed_from(f"mazerace daily {day}")
    elif source.maze:
        return (yield from measure_course(source.maze.unpack()))
    elif source.seed is None:
        seed = fresh_seed()
    else:
        seed = source.seed if round_number == 1 else seed_from(f"{source.seed} round {round_number}")
    maze = yield from generate_in_slices(rules.size, rules.style, rules.loops, seed)
    course = yield from measure_course(maze, source.origin, seed, day)
    return replace(course, seed_is_secret=source.origin == "seed" and round_number == 1 and rules.rounds > 1)


def measure_course(maze: Maze, origin: Origin = "custom", seed: int | None = None, day: str = "") -> Work[Course]:
    """Measure `maze` from its exits. Raises BadMaze or NoWayOut if it cannot be raced."""
    packed = PackedMaze.of(maze)
    if maze.start in maze.exits:
        raise BadMaze("The start is also an exit, so there is nothing to race: choose another start or exit.")
    field = yield from measure_distances(maze)
    if field.at(packed.start) < 0:
        raise NoWayOut("This maze has no way out, so nobody could finish a race on it.")
    return Course(maze, packed, field, field.way(packed.start), origin, seed, day)


def raceable(maze: Maze) -> MazeSource:
    """Raises BadMaze or NoWayOut."""
    return MazeSource(maze=finish(measure_course(maze)).packed)
