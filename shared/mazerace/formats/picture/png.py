"""PNG pictures. Pillow is slow to import, so the work on pixels waits in `pixels` until a file calls for it."""

import struct
from collections.abc import Sequence

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import ParsedGrid
from mazerace.formats.picture.limits import check_chunks, check_pixels
from mazerace.formats.source import Source
from mazerace.maze import Maze, Position

_OPENING = b"\x89PNG\r\n\x1a\n"
_HEADER = struct.Struct(">12x4sII")


def read(source: Source) -> ParsedGrid | None:
    if not source.data.startswith(_OPENING):
        return None
    if source.wall:
        raise BadMaze("A PNG has no characters for --wall to name: leave the flag out, and dark is wall.")
    if len(source.data) >= _HEADER.size and (header := _HEADER.unpack_from(source.data))[0] == b"IHDR":
        check_pixels(*header[1:])
    check_chunks(source.data)

    from mazerace.formats.picture.pixels import read_pixels

    return read_pixels(source.data)


def write(maze: Maze, route: Sequence[Position] = ()) -> bytes:
    from mazerace.formats.picture.png_writer import draw_png

    return draw_png(maze, route)
