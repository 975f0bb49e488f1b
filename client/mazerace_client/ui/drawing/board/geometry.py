"""Where squares fall among pixels.

Each square has a small core. Between cores lie gaps, and a gap is wall only if all the squares round it are. So the
floor spreads up to the walls' cores, which leaves walls thin and corridors wide without knowing which is which.
"""

from functools import cache
from typing import NamedTuple


class Geometry(NamedTuple):
    pitch: int  # Pixels for two squares: a corridor and its wall.
    core: int

    @property
    def corridor(self) -> int:
        return self.pitch - self.core

    def core_start(self, index: int) -> int:
        """For a row or a column, counted from the maze's edge, which is -1."""
        return (index + 1) * self.pitch // 2

    def corridor_start(self, index: int) -> int:
        return index * self.pitch // 2 + self.core

    def index_at(self, pixel: float) -> int:
        """The row or column whose core is nearest."""
        return round((pixel - self.core / 2) * 2 / self.pitch) - 1

    def extent(self, squares: int) -> int:
        """With the edge on both sides."""
        return self.core_start(squares) + self.core

    def spread(self, cols: int, cores: bytes, across: bytes, down: bytes, corners: bytes) -> bytes:
        """Pixels, from a paint for each square's core and for the gaps to its right, below it, and between those.

        The first row and column must be odd, and there must be an even number of each.
        """
        width = cols // 2 * self.pitch
        level, between = self._widen(cores, across), self._widen(down, corners)
        rows: list[bytearray] = []
        for start in range(0, len(level), 2 * width):
            middle, end = start + width, start + 2 * width
            four = level[start:middle], between[start:middle], level[middle:end], between[middle:end]
            rows += [four[part] for part in _parts(self)]
        return b"".join(rows)

    def _widen(self, cores: bytes, gaps: bytes) -> bytearray:
        wide, four = bytearray(len(cores) // 2 * self.pitch), (cores[::2], gaps[::2], cores[1::2], gaps[1::2])
        for x, part in enumerate(_parts(self)):
            wide[x :: self.pitch] = four[part]
        return wide


@cache
def _parts(geometry: Geometry) -> list[int]:
    """For each pixel of a pitch, which of four parts it is in: a core, a gap, the next core, or the next gap."""
    first, core = geometry.pitch // 2, geometry.core
    return [0] * core + [1] * (first - core) + [2] * core + [3] * (geometry.pitch - first - core)


def geometry_for(pitch: int, is_lattice: bool) -> Geometry:
    """Without a lattice a wall may stand alone, and so needs some body."""
    if pitch < 4:
        return Geometry(pitch, 1)
    if is_lattice:
        return Geometry(pitch, (pitch + 3) // 5)
    if pitch < 6:
        return Geometry(4, 2)  # A pitch of 5 would lack every other gap, and the floor would leak through corners.
    return Geometry(pitch, (pitch + 1) // 3)
