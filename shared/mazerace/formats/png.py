"""PNG pictures. Pillow is slow to import, so the work on pixels waits in `pixels` until a file calls for it."""

import struct
from collections.abc import Sequence

from mazerace.errors import BadMaze
from mazerace.formats.sketch import Sketch
from mazerace.formats.source import Source
from mazerace.maze import MAX_SIDE, Maze, Position

MAX_PIXELS = 40_000_000  # A page of A4 at 600 dots an inch.
MAX_PIXELS_A_SIDE = 4 * MAX_SIDE

_OPENING = b"\x89PNG\r\n\x1a\n"
_HEADER = struct.Struct(">12x4sII")


def read(source: Source) -> Sketch | None:
    if not source.data.startswith(_OPENING):
        return None
    if source.wall:
        raise BadMaze("A PNG has no characters for --wall to name: leave the flag out, and dark is wall.")
    if len(source.data) >= _HEADER.size and (header := _HEADER.unpack_from(source.data))[0] == b"IHDR":
        check_pixels(*header[1:])

    from mazerace.formats.pixels import read_pixels

    return read_pixels(source.data)


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_PIXELS_A_SIDE:
        raise BadMaze(
            f"The picture is {width} by {height} pixels, too large for a maze of up to {MAX_SIDE} squares a side: "
            f"keep it within {MAX_PIXELS // 10**6} million pixels and {MAX_PIXELS_A_SIDE} a side."
        )


def write(maze: Maze, route: Sequence[Position] = ()) -> bytes:
    from mazerace.formats.page import draw_page

    return draw_page(maze, route)
