"""How large a picture may be."""

import struct

from mazerace.errors import BadMaze
from mazerace.maze import MAX_SIDE

MAX_PIXELS = 40_000_000  # A page of A4 at 600 dots an inch.
MAX_PIXELS_A_SIDE = 4 * MAX_SIDE
MAX_CHUNKS = 100_000
MAX_PACKED_CHUNKS = 100

_SIGNATURE_LENGTH = 8
_CHUNK_HEAD = struct.Struct(">I4s")
_PACKED_CHUNKS = (b"iCCP", b"zTXt", b"iTXt")


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_PIXELS_A_SIDE:
        raise BadMaze(
            f"The picture is {width} by {height} pixels, too large for a maze of up to {MAX_SIDE} squares a side: "
            f"keep it within {MAX_PIXELS // 10**6} million pixels and {MAX_PIXELS_A_SIDE} a side."
        )


def check_chunks(png: bytes) -> None:
    """Pillow unpacks every colour profile and note, and each can swell to a megabyte. Raises BadMaze."""
    at, chunks, packed = _SIGNATURE_LENGTH, 0, 0
    while at + _CHUNK_HEAD.size <= len(png):
        length, kind = _CHUNK_HEAD.unpack_from(png, at)
        if kind == b"IEND":
            return
        at, chunks, packed = at + _CHUNK_HEAD.size + length + 4, chunks + 1, packed + (kind in _PACKED_CHUNKS)
        if chunks > MAX_CHUNKS or packed > MAX_PACKED_CHUNKS:
            raise BadMaze(
                f"The PNG has over {MAX_CHUNKS:,} chunks, or over {MAX_PACKED_CHUNKS} colour profiles and notes: "
                "save it again from a picture editor."
            )
