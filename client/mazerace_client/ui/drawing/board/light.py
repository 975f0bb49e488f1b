"""The light round a racer, which falls off with distance and only on what is in sight."""

from functools import lru_cache
from math import hypot

from mazerace_client.ui.drawing.board.ground import PaintedGround, number
from mazerace_client.ui.drawing.board.paints import LEVELS


def lit_pixels(ground: PaintedGround, centre: tuple[int, int] | None, radius: int, is_all_lit: bool) -> bytes:
    least = 0 if is_all_lit else 1  # With no fog there is nothing to tell apart, and the scenery keeps its colours.
    levels = bytearray([least]) * ground.size
    if centre:
        x, y = centre[0] - radius, centre[1] - radius
        first, last = max(-x, 0), min(2 * radius + 1, ground.width - x)
        for start, row in zip(
            range(y * ground.width + x, ground.size, ground.width), _glow(radius, least), strict=False
        ):
            if first < last and 0 <= start + first <= ground.size - (last - first):
                levels[start + first : start + last] = row[first:last]
    return (ground.pixels + (number(levels) & ground.lit)).to_bytes(ground.size, "little")


@lru_cache(16)
def _glow(radius: int, least: int) -> list[bytes]:
    def level(distance: float) -> int:
        return min(least + int((LEVELS + 1 - least) * max(1 - distance / radius, 0)), LEVELS - 1)

    quarter = [bytes(level(hypot(down, right)) for right in range(radius + 1)) for down in range(radius + 1)]
    half = [row[:0:-1] + row for row in quarter]
    return half[:0:-1] + half
