"""The flat buffers that generators and solvers work on.

A grid holds a byte for each square, with a margin, so that a hot loop can look two squares away with no test of
bounds. The margin follows each row and the last row. It serves the left and the top too, because an index just before a
row falls in the margin of the row above, and a negative one counts from the end. So a square's place in the grid is
`row * width + col`.
"""

import mmap
import sys
from array import array
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

from mazerace.maze import OFFSETS, Maze, Position

MARGIN = 2

# A square is OPEN or WALL, as in a Maze, or one of these.
OUTSIDE = 2
# An arrow points from a square to one beside it. The four come in the order of Direction.
ARROW_UP = 3
ARROW_DOWN = 4
ARROW_RIGHT = 5
ARROW_LEFT = 6
# Where the arrows of a search lead back to.
SOURCE = 7

# From this many bytes on, a buffer is better asked of the system, which zeroes only the pages that get used.
LARGE_BUFFER = 2**23


def zeros(size: int) -> memoryview:
    """A buffer of `size` bytes."""
    if size < LARGE_BUFFER:
        return memoryview(bytearray(size))
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    if sys.platform == "linux":
        # Faulting small pages in takes longer than a compiled search does. Not every system has large ones.
        with suppress(OSError):
            pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages)


def integers(count: int) -> memoryview:
    """A buffer of zeros, each wide enough for a place or a distance."""
    return zeros(4 * count).cast("i")


class Grid:
    def __init__(self, rows: int, cols: int, lines: Iterable[bytes | memoryview]) -> None:
        self.rows = rows
        self.cols = cols
        self.area = rows * cols
        self.width = cols + MARGIN
        # The change of place that each arrow stands for.
        self.steps = array("i", [0] * ARROW_UP + [down * self.width + right for down, right in OFFSETS])
        self.squares = bytearray([OUTSIDE] * MARGIN).join([*lines, bytes([OUTSIDE]) * (MARGIN * self.width)])

    @classmethod
    def filled(cls, rows: int, cols: int, value: int) -> Self:
        return cls(rows, cols, [bytes([value]) * cols] * rows)

    @classmethod
    def of(cls, maze: Maze) -> Self:
        walls = memoryview(maze.walls)
        return cls(maze.rows, maze.cols, (walls[at : at + maze.cols] for at in range(0, len(walls), maze.cols)))

    def place(self, position: Position) -> int:
        return position[0] * self.width + position[1]

    def lines(self) -> list[memoryview]:
        """Each row, without its margin."""
        squares = memoryview(self.squares)
        return [squares[at : at + self.cols] for at in range(0, self.rows * self.width, self.width)]
