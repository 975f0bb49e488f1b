"""A course: a maze made ready to race on, and where it came from."""

import hashlib
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from mazerace.game.distances import Distances
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.rules import Rules
from mazerace.game.things import Layout
from mazerace.maze import Maze

Origin = Literal["fresh", "seed", "custom", "daily"]
Seed = Annotated[int, Meta(ge=0)]

# Spelled out, so that a change of defaults does not split players of one day over two mazes.
DAILY_RULES = Rules(size=(19, 37), style="wilson", loops=0.05, fog="easy", memory=True, hints="off", pace=10)


class MazeSource(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Which maze to race. With nothing set, a fresh one each round. A `layout` is that of a race already run on it."""

    seed: Seed | None = None
    maze: PackedMaze | None = None
    daily: bool = False
    layout: Layout | None = None

    @property
    def origin(self) -> Origin:
        return "daily" if self.daily else "custom" if self.maze else "fresh" if self.seed is None else "seed"


class Course(Struct, frozen=True):
    """`field` leads to the exits, and `landmarks` to other squares. `way` is a perfect run, if the mode has one."""

    maze: Maze
    packed: PackedMaze
    layout: Layout
    field: Distances
    landmarks: dict[int, Distances] = msgspec.field(default_factory=dict)
    way: bytes = b""
    origin: Origin = "custom"
    seed: int | None = None
    day: str = ""
    seed_is_secret: bool = False  # The mazes of later rounds follow from it.

    @property
    def public_seed(self) -> int | None:
        return None if self.seed_is_secret else self.seed


def seed_from(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])
