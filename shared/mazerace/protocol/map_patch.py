"""The seen part of a known map, so that what is sent grows with what a racer has seen and not with the maze."""

from typing import Self

from msgspec import Struct

from mazerace.game.packed_maze import Side, Square
from mazerace.game.terrain import TRAIL, Terrain

_STATES = bytes(range(TRAIL + 1))


class MapPatch(Struct, frozen=True, array_like=True):
    """A rectangle with `corner` at its top left, and a byte for each of its squares."""

    corner: Square
    cols: Side
    squares: bytes

    @classmethod
    def cut_from(cls, squares: bytes | bytearray, cols: int) -> Self:
        """The smallest rectangle that holds all that has been seen, which must be something."""
        # On a large maze, a search for each state is a hundred times as quick as stripping the unseen squares.
        top = min(at for at in map(squares.find, _STATES[1:]) if at >= 0) // cols
        bottom = max(map(squares.rfind, _STATES[1:])) // cols
        lines = [squares[row * cols : (row + 1) * cols] for row in range(top, bottom + 1)]
        left = cols - max(len(line.lstrip(b"\0")) for line in lines)
        right = max(len(line.rstrip(b"\0")) for line in lines)
        return cls(top * cols + left, right - left, b"".join(line[left:right] for line in lines))

    def fits(self, terrain: Terrain) -> bool:
        (top, left), (rows, spare) = terrain.position(self.corner), divmod(len(self.squares), self.cols)
        inside = top + rows <= terrain.rows and left + self.cols <= terrain.cols
        return inside and not spare and not self.squares.translate(None, _STATES)

    def paste_on(self, terrain: Terrain) -> None:
        for row, first in enumerate(range(0, len(self.squares), self.cols)):
            at = self.corner + row * terrain.cols
            terrain.squares[at : at + self.cols] = self.squares[first : first + self.cols]
