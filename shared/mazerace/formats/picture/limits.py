"""How large a picture may be. Each check reads only the file's structure, and raises BadMaze."""

import re
import struct

from mazerace.errors import BadMaze
from mazerace.maze import MAX_SIDE

MAX_PIXELS = 40_000_000  # A page of A4 at 600 dots an inch.
MAX_PIXELS_A_SIDE = 4 * MAX_SIDE
MAX_CHUNKS = 100_000
MAX_PACKED_CHUNKS = 100
MAX_SEGMENTS = 10_000
MAX_SCANS = 100
MAX_RUN_LENGTH_PIXELS = 4_000_000

_SIGNATURE_LENGTH = 8
_CHUNK_HEAD = struct.Struct(">I4s")
_PACKED_CHUNKS = (b"iCCP", b"zTXt", b"iTXt")
_JPEG_SEGMENT = re.compile(rb"\xff([\xc0-\xc7\xc9-\xcf\xd9-\xef\xfe])")
_JPEG_END, _JPEG_SCAN = b"\xd9", b"\xda"
_GIF_MARK = re.compile(rb"[!,;]")


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_PIXELS_A_SIDE:
        raise BadMaze(
            f"The picture is {width} by {height} pixels, too large for a maze of up to {MAX_SIDE} squares a side: "
            f"keep it within {MAX_PIXELS // 10**6} million pixels and {MAX_PIXELS_A_SIDE} a side."
        )


def check_png(png: bytes) -> None:
    """Pillow unpacks every colour profile and note, and each can swell to a megabyte."""
    if png[12:16] == b"IHDR":
        check_pixels(int.from_bytes(png[16:20]), int.from_bytes(png[20:24]))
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


def check_jpeg(jpeg: bytes) -> None:
    """A scan of a few bytes makes the decoder pass over the whole picture again."""
    at = segments = scans = 0
    while (segment := _JPEG_SEGMENT.search(jpeg, at)) and not (scans and segment[1] == _JPEG_END):
        at = segment.end()
        if segment[1] != _JPEG_END:
            at += int.from_bytes(jpeg[at : at + 2])
        segments, scans = segments + 1, scans + (segment[1] == _JPEG_SCAN)
        if segments > MAX_SEGMENTS or scans > MAX_SCANS:
            raise _too_many("JPEG", f"segments, or over {MAX_SCANS} scans")


def check_gif(gif: bytes) -> None:
    """Only the first frame is read, but Pillow joins up all the notes before it."""
    check_pixels(_little(gif, 6, 2), _little(gif, 8, 2))
    flags = _little(gif, 10, 1)
    at, in_note = 13 + (6 << (flags & 7) if flags & 0x80 else 0), False
    for _ in range(MAX_SEGMENTS + 1):
        if in_note:
            length = _little(gif, at, 1)
            at, in_note = at + 1 + length, length > 0
        elif not (mark := _GIF_MARK.search(gif, at)) or mark[0] == b";":
            return
        elif mark[0] == b"!":
            at, in_note = mark.end() + 1, True
        else:
            left, top, width, height = (_little(gif, mark.end() + offset, 2) for offset in (0, 2, 4, 6))
            check_pixels(left + width, top + height)
            return
    raise _too_many("GIF", "blocks before its first frame")


def check_bmp(bmp: bytes) -> None:
    """Pillow unpacks run lengths a pixel at a time, and two bytes can stand for a whole row."""
    width, height = (abs(int.from_bytes(bmp[at : at + 4], "little", signed=True)) for at in (18, 22))
    if _little(bmp, 14, 4) >= 40 and _little(bmp, 30, 4) in (1, 2) and width * height > MAX_RUN_LENGTH_PIXELS:
        raise BadMaze(f"The BMP is compressed and has over {MAX_RUN_LENGTH_PIXELS:,} pixels: save it as PNG.")


def check_webp(webp: bytes) -> None:
    """The decoder sets the whole canvas aside and lists every chunk as it opens the file."""
    if webp[12:16] == b"VP8X":
        check_pixels(_little(webp, 24, 3) + 1, _little(webp, 27, 3) + 1)
    at = 12
    for _ in range(MAX_SEGMENTS + 1):
        if at >= len(webp):
            return
        length = _little(webp, at + 4, 4)
        at += 8 + length + length % 2
    raise _too_many("WebP", "chunks")


def _little(data: bytes, at: int, length: int) -> int:
    return int.from_bytes(data[at : at + length], "little")


def _too_many(kind: str, parts: str) -> BadMaze:
    return BadMaze(f"The {kind} has over {MAX_SEGMENTS:,} {parts}: save it again from a picture editor.")
