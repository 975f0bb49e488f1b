"""What a reader makes of a file: squares and marks, before the ends are settled.

A square is one byte: OPEN, WALL, or the bits below. For speed, squares are handled as whole byte strings.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from mazerace.errors import BadMaze
from mazerace.maze import OPEN, WALL, Position

START, EXIT, ROUTE, UNKNOWN = 2, 4, 8, 16

START_LETTERS = "SAPsap"
EXIT_LETTERS = "EGBFTegbft"
MARKS = START_LETTERS + EXIT_LETTERS
ROUTE_SIGNS = "Xxo+:·•<>^v←↑↓→"


@dataclass(frozen=True)
class Picture:
    """A person's picture of a maze, and where the squares lie in it, as fractions of its width and height."""

    data: bytes = field(repr=False)
    xs: Sequence[float]  # The middle of each column of squares.
    ys: Sequence[float]
    corridor: float  # How wide one is, against the picture's width.
    colours: tuple[tuple[int, ...], ...]  # Those of wall and floor.


@dataclass
class ParsedGrid:
    rows: int
    cols: int
    squares: bytes
    lines: Sequence[int] = ()  # The line of the file that each row came from.
    start: Position | None = None  # Ends that the form states, for want of marks.
    exit: Position | None = None
    assumed: list[str] = field(default_factory=list)
    doubt: str = ""  # Why the ends may not be assumed, if there is a reason.
    may_be_inverted: bool = False  # Whether only custom says that 1 is wall, and not 0.
    picture: Picture | None = None


class Legend(dict[int, int]):
    """What each character stands for. The user's `wall` replaces `walls`, and makes all that is unknown open."""

    def __init__(self, wall: str | None, *, walls: str, floor: str, route: str = "", marks: bool = True) -> None:
        self._otherwise = OPEN if wall else UNKNOWN
        if marks:
            self.add(START_LETTERS, START)
            self.add(EXIT_LETTERS, EXIT)
        self.add(floor, OPEN)
        self.add("" if wall else route, ROUTE)
        self.add(wall or walls, WALL)

    def __missing__(self, code: int) -> int:
        return self._otherwise

    def add(self, characters: str, meaning: int) -> None:
        self.update(dict.fromkeys(map(ord, characters), meaning))

    def read(self, row: str, line: int) -> bytes:
        """The squares of `row`. Raises BadMaze, naming `line`, for a character that stands for nothing."""
        squares = row.translate(self).encode("ascii")
        if (column := squares.find(UNKNOWN)) >= 0:
            raise stray(line, row[column])
        return squares


def stray(line: int, found: str) -> BadMaze:
    return BadMaze(
        f"Line {line} holds {quoted(found)}, which is no known wall, floor or mark: "
        "correct it, or name the wall characters with --wall."
    )


def quoted(text: str) -> str:
    """A piece of the file, short and safe enough for a message."""
    return repr(text if len(text) <= 30 else text[:27] + "...")


def name_lines(numbers: Sequence[int]) -> str:
    return f"line {numbers[0]}" + (f" and {len(numbers) - 1} more" if numbers[1:] else "")


def having(squares: bytes, bits: int) -> bytes:
    """1 for each square with any of `bits`, and 0 for the rest."""
    return squares.translate(bytes(bool(square & bits) for square in range(256)))


def overlay(layers: Iterable[bytes], length: int) -> bytes:
    """The bits of all `layers`, square by square."""
    return reduce(or_, (int.from_bytes(layer, "little") for layer in layers)).to_bytes(length, "little")


def fill(rows: Sequence[bytes], lines: Sequence[int]) -> ParsedGrid:
    """The grid of `rows`, with short ones filled with wall."""
    cols = max(map(len, rows))
    grid = ParsedGrid(len(rows), cols, b"".join(row.ljust(cols, bytes([WALL])) for row in rows), lines)
    if short := [line for line, row in zip(lines, rows, strict=True) if len(row) < cols]:
        grid.assumed.append(f"Filled {name_lines(short)} with wall, to the {cols} squares of the longest row.")
    return grid
