"""Make the little pictures ready to stamp, at the size of a corridor."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from mazerace.maze import Direction
from mazerace_client.ui.drawing.board.paints import paint
from mazerace_client.ui.drawing.board.sprite_art import FIGURES, THINGS, UNKNOWN

_PAINTED = re.compile(r"[^.]+")


class Sprite(NamedTuple):
    """It is square. Each run is how far down and right it begins, and its paints."""

    side: int
    runs: tuple[tuple[int, int, bytes], ...]


@lru_cache(4096)
def figure_sprite(part: str, side: int, colour: int, facing: Direction = Direction.DOWN, stride: int = 0) -> Sprite:
    needs, times = _best_fit(FIGURES[part], side)
    down, right, up = FIGURES[part][needs]
    rows = {Direction.DOWN: down, Direction.UP: up}.get(facing, right).split()
    if facing == Direction.LEFT:
        rows = [row[::-1] for row in rows]
    if stride and needs > 1:
        feet, half = rows[-1], needs // 2
        rows[-1] = "." * half + feet[half:] if stride == 1 else feet[:-half] + "." * half
    return sprite(rows, side, colour, times)


@lru_cache(1024)
def thing_sprite(kind: str, side: int, colour: int = 0) -> Sprite:
    art = THINGS.get(kind, UNKNOWN)
    needs, times = _best_fit(art, side)
    return sprite(art[needs].split(), side, colour, times)


def sprite(rows: list[str], side: int, colour: int = 0, times: int = 1) -> Sprite:
    """In the middle of a square, with each pixel made `times` as large."""
    rows = ["".join(letter * times for letter in row) for row in rows for _ in range(times)]
    top, left = (side - len(rows) + 1) // 2, (side - len(rows[0])) // 2
    runs = (
        (top + y, left + found.start(), bytes(paint(letter, colour) for letter in found[0]))
        for y, row in enumerate(rows)
        for found in _PAINTED.finditer(row)
    )
    return Sprite(side, tuple(runs))


def _best_fit(sizes: Collection[int], side: int) -> tuple[int, int]:
    """The picture to use, and how many times to enlarge it. Only in a wide corridor is one enlarged."""
    if side < 3:
        return 1, side
    times = max(side // 5, 1) if side < 14 else side // 7
    return max(needs for needs in sizes if needs * times <= side), times
