"""Makes mazes: exactly the size asked for, solvable, and the same for a seed on every machine."""

import os
from collections.abc import Callable
from typing import NamedTuple

from mazerace.errors import BadInput
from mazerace.generation.noise import Noise
from mazerace.generation.options import DEFAULT_LOOPS, DEFAULT_SIZE, DEFAULT_STYLE, MAX_SEED, checked_size
from mazerace.generation.styles import backtracker, prim, scatter, wilson
from mazerace.generation.styles.loops import add_loops
from mazerace.grid import Grid
from mazerace.maze import MAX_SIDE, Maze
from mazerace.work import Slices, Work, finish

Size = int | tuple[int, int]

# How much of the progress shown belongs to carving, when loops follow it.
CARVING_SHARE = 0.8


class Recipe(NamedTuple):
    """How to make one style. `spacing` is 2 if it joins cells that have walls between them, and else 1."""

    carve: Callable[[int, int, Noise], Work[Grid]]
    spacing: int


STYLES = {
    "wilson": Recipe(wilson.carve, spacing=2),
    "backtracker": Recipe(backtracker.carve, spacing=2),
    "prim": Recipe(prim.carve, spacing=2),
    "scatter": Recipe(scatter.carve, spacing=1),
}


def fresh_seed() -> int:
    """A seed that nobody can guess."""
    return int.from_bytes(os.urandom(8))


def generate(
    size: Size = DEFAULT_SIZE, style: str = DEFAULT_STYLE, loops: float = DEFAULT_LOOPS, seed: int | None = None
) -> Maze:
    """A maze that starts top-left and ends bottom-right.

    `size` is (rows, cols), or one number for both. `loops` is the share of dead ends to open. With no `seed`, a fresh
    one is used. Raises BadInput.
    """
    return finish(generate_in_slices(size, style, loops, seed))


def generate_in_slices(
    size: Size = DEFAULT_SIZE, style: str = DEFAULT_STYLE, loops: float = DEFAULT_LOOPS, seed: int | None = None
) -> Work[Maze]:
    """`generate`, in slices. Raises BadInput at once, not at the first slice."""
    rows, cols = _sides(size)
    if not (isinstance(style, str) and style in STYLES):
        raise BadInput(f"{style!r} is not a style: choose one of {', '.join(STYLES)}.")
    if not (isinstance(loops, int | float) and 0 <= loops <= 1):
        raise BadInput(f"{loops!r} is not a share of loops: give a number from 0 to 1.")
    if seed is None:
        seed = fresh_seed()
    if not _is_whole(seed, 0, MAX_SEED):
        raise BadInput(f"{seed!r} is not a seed: give a whole number from 0 to {MAX_SEED}.")
    return _build(rows, cols, STYLES[style], loops, Noise(seed))


def _sides(size: Size) -> tuple[int, int]:
    match (size, size) if isinstance(size, int) else size:
        case (int(rows), int(cols)):
            return checked_size(rows, cols, MAX_SIDE)
    raise BadInput(f"{size!r} is not a size: give a whole number or (rows, cols), such as (19, 37).")


def _is_whole(value: object, low: int, high: int) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and low <= value <= high


def _build(rows: int, cols: int, recipe: Recipe, loops: float, noise: Noise) -> Work[Maze]:
    # Cells fill only an odd side. An even one is carved a square short, and stretched afterwards.
    carving = recipe.carve(rows - (rows - 1) % recipe.spacing, cols - (cols - 1) % recipe.spacing, noise)
    grid = yield from _between(0, CARVING_SHARE if loops else 1, carving)
    if loops:
        yield from _between(CARVING_SHARE, 1, add_loops(grid, recipe.spacing, loops, noise))
    return Maze(rows, cols, _stretched(grid, rows, cols, noise), (0, 0), ((rows - 1, cols - 1),))


def _stretched(grid: Grid, rows: int, cols: int, noise: Noise) -> bytes:
    """The walls of `grid` at the full size. Doubling a row or column between cells makes no new way and closes none."""
    lines = grid.lines()
    if grid.rows < rows:
        row = 1 + 2 * noise.below("doubled row", grid.rows // 2)
        lines.insert(row, lines[row])
    if grid.cols < cols:
        col = 1 + 2 * noise.below("doubled col", grid.cols // 2)
        lines = [part for line in lines for part in (line[: col + 1], line[col:])]
    return b"".join(lines)


def _between[T](low: float, high: float, work: Work[T]) -> Work[T]:
    """`work` as one stage of a longer job, whose progress it takes from `low` to `high`."""
    for share in (slices := Slices(work)):
        yield low + share * (high - low)
    return slices.result
