"""The maze of a race that is over, with its trails, and the fog lifting off it."""

from collections.abc import Iterable

from mazerace.game.packed_maze import unpack_bits
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.theme import Tile


def with_trails(view: RaceView, racers: Iterable[int]) -> bytes:
    """Tiles for the maze, then each of these racers' trails in turn, then the shortest way."""
    assert view.open_maze and view.results
    count, picture = len(view.open_maze), int.from_bytes(view.open_maze)
    for racer in racers:
        # As one long number, a trail of 0 and 1 bytes masks and paints every square at once.
        trail = int.from_bytes(unpack_bits(view.results.racers[racer].trail, count))
        picture = picture & ~(trail * 0xFF) | trail * (Tile.TRACK + view.entrants[racer].slot)
    tiles = bytearray(picture.to_bytes(count))
    for square in view.known.follow(view.start, view.results.way):
        tiles[square] = Tile.HINT
    return bytes(tiles)


def lifting(tiles: bytes, rows: int, cols: int, share: float) -> bytes:
    """The fog rolls back from the bottom right, where most exits are."""
    fogged = (max(min(int((1 - share) * (rows + cols)) - row, cols), 0) for row in range(rows))
    return b"".join(bytes(n) + tiles[row * cols + n : (row + 1) * cols] for row, n in enumerate(fogged))
