"""What can be seen from a square, at each level of fog and by a flare."""

from collections.abc import Callable, Collection
from functools import cache, lru_cache
from math import hypot

from mazerace.maze import Position

TORCH_REACH = 8
FLARE_REACH = 7

# (square, rows, cols, is_open) -> the squares in sight. A client passes what it knows, and a server the true maze.
Sight = Callable[[int, int, int, Callable[[int], bool]], Collection[int]]


@lru_cache(2048)  # A box does not depend on the walls, so all mazes of one size share them.
def box(reach: int, square: int, rows: int, cols: int) -> frozenset[int]:
    row, col = divmod(square, cols)
    across = range(max(col - reach, 0), min(col + reach + 1, cols))
    down = range(max(row - reach, 0) * cols, min(row + reach + 1, rows) * cols, cols)
    return frozenset({first + column for first in down for column in across})


@cache
def _rays() -> dict[Position, list[Position]]:
    """For each offset from the torch, the offsets that light reaches next on its way outwards."""
    span = range(-TORCH_REACH, TORCH_REACH + 1)
    offsets = [(down, right) for down in span for right in span if down**2 + right**2 <= TORCH_REACH**2]
    onward: dict[Position, list[Position]] = {offset: [] for offset in offsets}
    for down, right in offsets:
        if distance := max(abs(down), abs(right)):
            nearer = (distance - 1) / distance
            onward[round(down * nearer), round(right * nearer)].append((down, right))
    return onward


def _torch(square: int, rows: int, cols: int, is_open: Callable[[int], bool]) -> set[int]:
    """Open squares in a clear line, and the walls that touch them."""
    row, col = divmod(square, cols)
    sight = set(box(1, square, rows, cols))
    rays, lit = _rays(), [(0, 0)]
    for down, right in lit:
        for next_down, next_right in rays[down, right]:
            if not (0 <= row + next_down < rows and 0 <= col + next_right < cols):
                continue
            target = square + next_down * cols + next_right
            # Light does not slip between two walls that meet at a corner.
            corners = square + down * cols + next_right, square + next_down * cols + right
            if is_open(target) and any(map(is_open, corners)):
                lit.append((next_down, next_right))
                sight.update((target, *corners))
                sight.update(near for near in box(1, target, rows, cols) if near not in sight and not is_open(near))
    return sight


def _flare(square: int, rows: int, cols: int, is_open: Callable[[int], bool]) -> set[int]:
    """A circle, which walls do not shade."""
    row, col = divmod(square, cols)
    nearby = box(FLARE_REACH, square, rows, cols)
    return {near for near in nearby if hypot(near // cols - row, near % cols - col) <= FLARE_REACH + 0.5}


SIGHTS: dict[str, Sight] = {
    "hard": lambda square, rows, cols, is_open: box(0, square, rows, cols),
    "medium": lambda square, rows, cols, is_open: box(1, square, rows, cols),
    "easy": lambda square, rows, cols, is_open: box(2, square, rows, cols),
    "torch": _torch,
    "flare": _flare,
    "off": lambda square, rows, cols, is_open: range(rows * cols),
}
