"""A file on its way to the readers: its bytes, its text and its lines, each within limits."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from mazerace.errors import BadMaze
from mazerace.maze import MAX_SIDE

MAX_BYTES = 100_000_000  # The largest maze, drawn two blocks to a square.
MAX_LINES = 3 * MAX_SIDE  # Room for double spacing and a preface.
MAX_LINE = 32 * MAX_SIDE  # Room for numpy's way of saving a square: 1.000000000000000000e+00

_ENCODINGS = ["utf_8", "utf_16", "gb18030"]

# What editors, word processors and input methods put in place of the plain character.
_PLAIN = {
    **dict.fromkeys(("\r\n", "\r", "\x85", "\u2028"), "\n"),
    **dict.fromkeys("\xa0\u3000", " "),
    **dict.fromkeys("\ufeff\u200b\x1a\ufe0f\ufe0e", ""),
    **dict(zip("０１，；", "01,;", strict=True)),
}
_FENCE = re.compile(r"^ *+```.*", re.MULTILINE)


def fetch(file: str | os.PathLike[str] | BinaryIO) -> bytes:
    """All the bytes of a path or an open file. Raises BadMaze."""
    try:
        if not isinstance(file, str | os.PathLike):
            return _drain(file)
        with Path(file).open("rb") as stream:
            _check_length(os.fstat(stream.fileno()).st_size)
            return _drain(stream)
    except OSError as error:
        raise BadMaze(f"Cannot read {error.filename or 'the maze'}: {error.strerror}.") from error


def _drain(stream: BinaryIO) -> bytes:
    pieces, length = [], 0
    while piece := stream.read(1 << 20):
        length += len(piece)
        _check_length(length)
        pieces.append(piece)
    return b"".join(pieces)


def _check_length(length: int) -> None:
    if length > MAX_BYTES:
        raise BadMaze(f"The file is too large: a maze file holds at most {MAX_BYTES // 10**6} MB.")


class Source:
    """`wall` is the characters that the user called wall, if any."""

    def __init__(self, data: bytes, wall: str | None = None) -> None:
        if wall == "":
            raise BadMaze("--wall needs at least one character, such as --wall '#'.")
        self.data = data
        self.wall = wall and (wall.replace("\ufe0f", "") or wall)

    @cached_property
    def text(self) -> str:
        """The text, with plain line ends and spaces. Raises BadMaze if there is none."""
        from charset_normalizer import from_bytes

        matches = from_bytes(self.data, cp_isolation=_ENCODINGS, threshold=1.0)
        # Not `best()`, which ranks by likeness to prose and so takes UTF-8 pairs of blocks for Chinese.
        match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        if match is None or "\0" in (text := str(match)):
            raise BadMaze("The file is neither a known picture nor text in a known encoding: save it as PNG or UTF-8.")
        for typed, plain in _PLAIN.items():
            if typed[0] in text:
                text = text.replace(typed, plain)
        if "`" in text:
            text = _FENCE.sub("", text)
        if not text or text.isspace():
            raise BadMaze("The file is empty: it needs at least one row of squares.")
        return text

    @cached_property
    def lines(self) -> list[str]:
        """Raises BadMaze if they are too many or too long for any maze."""
        *lines, rest = self.text.split("\n", MAX_LINES)
        if "\n" in rest.rstrip():
            raise BadMaze(f"The file has over {MAX_LINES} lines, but a maze has at most {MAX_SIDE} rows.")
        lines.append(rest.partition("\n")[0])
        for number, line in enumerate(lines, 1):
            if len(line) > MAX_LINE:
                raise BadMaze(f"Line {number} is too long: a maze has at most {MAX_SIDE} columns.")
        return lines

    def line_at(self, index: int) -> int:
        """The number of the line that holds `text[index]`."""
        return self.text.count("\n", 0, index) + 1
