"""How large a picture may be."""

from mazerace.errors import BadMaze
from mazerace.maze import MAX_SIDE

MAX_PIXELS = 40_000_000  # A page of A4 at 600 dots an inch.
MAX_PIXELS_A_SIDE = 4 * MAX_SIDE


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_PIXELS_A_SIDE:
        raise BadMaze(
            f"The picture is {width} by {height} pixels, too large for a maze of up to {MAX_SIDE} squares a side: "
            f"keep it within {MAX_PIXELS // 10**6} million pixels and {MAX_PIXELS_A_SIDE} a side."
        )
