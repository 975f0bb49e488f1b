"""The maze of a race that is over, with its trails, and the fog lifting off it."""

import re
from collections.abc import Iterable
from itertools import accumulate

from mazerace.maze import OFFSETS
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.marks import track_tile
from mazerace_client.ui.drawing.theme import Tile

_TRODDEN = re.compile(b"[^\0]")
_BITS = [[bit for bit in range(8) if byte & 0x80 >> bit] for byte in range(256)]


def with_trails(view: RaceView, racers: Iterable[int]) -> bytes:
    """Tiles for the maze, then each of these racers' trails in turn, then the shortest way."""
    assert view.open_maze and view.results
    tiles = view.open_maze.copy()
    for racer in racers:
        tile, trail = track_tile(view.entrants[racer].slot), view.results.racers[racer].trail
        for eight in _TRODDEN.finditer(trail):
            for bit in _BITS[eight[0][0]]:
                if (square := 8 * eight.start() + bit) < len(tiles):
                    tiles[square] = tile
    strides = [down * view.known.cols + right for down, right in OFFSETS]
    for square in accumulate((strides[step % len(strides)] for step in view.results.way), initial=view.start):
        tiles[square % len(tiles)] = Tile.HINT
    return bytes(tiles)


def lifting(tiles: bytes, rows: int, cols: int, share: float) -> bytes:
    """The fog rolls back from the bottom right, where most exits are."""
    fogged = (max(min(int((1 - share) * (rows + cols)) - row, cols), 0) for row in range(rows))
    return b"".join(bytes(n) + tiles[row * cols + n : (row + 1) * cols] for row, n in enumerate(fogged))
