"""Mazerace's own text: `#`, `.`, `S`, `E` and `X`, bare as it is saved or numbered as `solve` prints it."""

import re
from collections.abc import Sequence
from itertools import takewhile

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import EXIT, ROUTE, START, Legend, ParsedGrid, fill
from mazerace.formats.source import Source
from mazerace.formats.text import characters
from mazerace.maze import OPEN, WALL, Maze, Position, check_size

SIGNS = {OPEN: ".", WALL: "#", START: "S", EXIT: "E", ROUTE: "X", START | EXIT: "E"}

_EXITS_NAMED = 4
_CAPTION = re.compile(r"\s*+Maze of (\d{1,9})x(\d{1,9}) squares, start (\d{1,9}),(\d{1,9}), exits? \d")
_RULER = re.compile(r"[\d ]++")
_FIRST_NUMBERED = re.compile(r" *+0 ++[#.SEX][#.SEX ]*+")
_PREFACE = 20  # Lines in which the caption or the first numbered row must come.


def paint(maze: Maze, route: Sequence[Position] = ()) -> bytearray:
    """The squares of `maze`, with its route and ends."""
    squares, cols = bytearray(maze.walls), maze.cols
    for row, col in route:
        if not (0 <= row < maze.rows and 0 <= col < cols) or maze.walls[row * cols + col]:
            raise BadMaze(f"The route leaves the open squares of the maze at {row},{col}.")
        squares[row * cols + col] = ROUTE
    for position in maze.exits:
        squares[maze.square(position)] = EXIT
    squares[maze.square(maze.start)] = START | EXIT if maze.start in maze.exits else START
    return squares


def caption(maze: Maze) -> str:
    named = " ".join(f"{row},{col}" for row, col in maze.exits[:_EXITS_NAMED])
    more = f" and {len(maze.exits) - _EXITS_NAMED} more" if maze.exits[_EXITS_NAMED:] else ""
    exits = "exits" if maze.exits[1:] else "exit"
    return f"Maze of {maze.rows}x{maze.cols} squares, start {maze.start[0]},{maze.start[1]}, {exits} {named}{more}"


def write(maze: Maze, route: Sequence[Position] = ()) -> bytes:
    squares = paint(maze, route)
    signs = squares.translate(bytes(ord(SIGNS.get(square, "?")) for square in range(256)))
    grid = b"".join(signs[at : at + maze.cols] + b"\n" for at in range(0, len(signs), maze.cols))
    return grid if _reads_back(grid, squares) else f"{caption(maze)}\n".encode() + grid


def _reads_back(text: bytes, squares: bytearray) -> bool:
    """A grid with no caption is misread if its walls fall in pairs, or if its start is also an exit."""
    try:
        grid = characters.read_usual(Source(text))
    except BadMaze:
        return False
    return grid is not None and grid.squares == squares


def read(source: Source) -> ParsedGrid | None:
    head = source.text[:20_000].split("\n")[:_PREFACE]
    for index, line in enumerate(head):
        if stated := _CAPTION.match(line):
            return _read_captioned(source, index + 1, *map(int, stated.groups()))
        if index and _FIRST_NUMBERED.fullmatch(line) and _RULER.fullmatch(head[index - 1]):
            return _read_rows(source, index)
    return None


def _read_captioned(source: Source, line: int, rows: int, cols: int, start_row: int, start_col: int) -> ParsedGrid:
    grid = _read_rows(source, line)
    if (grid.rows, grid.cols) != (rows, cols):
        raise BadMaze(
            f"Line {line} gives the size as {rows}x{cols}, but the maze below it is {grid.rows}x{grid.cols}: "
            "correct the maze, or remove that line."
        )
    grid.start = start_row, start_col
    return grid


def _read_rows(source: Source, first: int) -> ParsedGrid:
    """The first picture from `source.lines[first]` on."""
    lines = source.lines
    while first < len(lines) and (not lines[first].strip() or _RULER.fullmatch(lines[first])):
        first += 1
    rows = [
        "".join(line.split()).removeprefix(str(row)) for row, line in enumerate(takewhile(str.strip, lines[first:]))
    ]
    if not rows:
        raise BadMaze("The file describes a maze but holds no picture of it: save the maze with --output.")
    check_size(len(rows), max(map(len, rows)))
    legend = Legend(source.wall, walls="#", floor=".X")
    numbers = range(first + 1, first + 1 + len(rows))
    for row, number in zip(rows, numbers, strict=True):
        if len(row) != len(rows[0]):
            raise BadMaze(
                f"Line {number} has {len(row)} squares, but line {first + 1} has {len(rows[0])}: "
                "write every square as #, ., S or E."
            )
    return fill([legend.read(row, number) for row, number in zip(rows, numbers, strict=True)], numbers)
