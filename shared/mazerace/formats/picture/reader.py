"""Claim picture files. Pillow is slow to import, so the work on pixels waits until a file calls for it."""

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import ParsedGrid
from mazerace.formats.picture.kinds import kind_of
from mazerace.formats.source import Source


def read(source: Source) -> ParsedGrid | None:
    if not (kind := kind_of(source.data)):
        return None
    if source.wall:
        raise BadMaze(f"A {kind.name} has no characters for --wall to name: leave the flag out.")
    kind.check(source.data)

    from mazerace.formats.picture.recognition import read_picture

    return read_picture(source.data, kind)
