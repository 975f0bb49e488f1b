"""What can be asked of the generator, and what it assumes."""

import re
from typing import Literal

from mazerace.errors import BadInput
from mazerace.maze import MAX_RACE_SIDE

MazeStyle = Literal["wilson", "backtracker", "prim", "scatter"]

MIN_SIDE = 5
MAX_SEED = 2**64 - 1
DEFAULT_SIZE = 19, 37
DEFAULT_STYLE: MazeStyle = "wilson"
DEFAULT_LOOPS = 0.05


def parse_size(text: str, largest: int = MAX_RACE_SIDE) -> tuple[int, int]:
    """Read `N` or `ROWSxCOLS`. Raises BadInput."""
    match = re.fullmatch(r"\s*(\d{1,9})(?:\s*[xX×]\s*(\d{1,9}))?\s*", text)
    if not match:
        raise BadInput(f"{text!r} is not a size: write N or ROWSxCOLS, such as 19x37.")
    return checked_size(int(match[1]), int(match[2] or match[1]), largest)


def checked_size(rows: int, cols: int, largest: int) -> tuple[int, int]:
    """Raises BadInput."""
    if not (MIN_SIDE <= rows <= largest and MIN_SIDE <= cols <= largest):
        raise BadInput(f"The size {rows}x{cols} is out of range: each side must be {MIN_SIDE} to {largest} squares.")
    return rows, cols
