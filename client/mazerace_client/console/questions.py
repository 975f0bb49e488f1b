"""Ask for a maze piece by piece, and again after each mistake."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import click

from mazerace.errors import BadInput
from mazerace.maze import Maze, Position, check_size
from mazerace.text import printable


def ask_for_maze(
    start: Position | None, exits: Sequence[Position], wall: str | None, parse_position: Callable[[str], Position]
) -> Maze:
    """Ends that are given are not asked for. Raises BadInput if they are wrong, or if the answers stop."""
    if wall not in (None, "0", "1"):
        raise BadInput("A typed maze is made of 0 and 1: give --wall 0, --wall 1, or a maze file.")
    wall = wall or "1"
    rows, cols = _ask("Size (rows and columns, such as 3 4)", _size)
    _say(f"Type each row as {cols} digits: {1 - int(wall)} is open and {wall} is wall. Rows and columns count from 0.")
    walls = b"".join(_ask(f"Row {row}", partial(_row, cols, wall)) for row in range(rows))
    while 0 not in walls:
        _say("Every square is wall, so there is nowhere to start: type the rows again.")
        walls = b"".join(_ask(f"Row {row}", partial(_row, cols, wall)) for row in range(rows))

    # A Maze checks its own ends, so any open square stands in for an end until it is known.
    stand_in = divmod(walls.index(0), cols)
    maze = Maze(rows, cols, walls, start or stand_in, tuple(exits) or (stand_in,))
    if not start:
        maze = _ask("Start (row and column)", lambda text: replace(maze, start=parse_position(text)))
    if not exits:
        maze = _ask("Exit (row and column)", lambda text: replace(maze, exits=(parse_position(text),)))
    return maze


def _ask[T](question: str, understand: Callable[[str], T]) -> T:
    while True:
        click.echo(f"{question}: ", nl=False, err=True)
        if not (answer := sys.stdin.buffer.readline()):
            _say("")
            raise BadInput("The input ended before the maze was complete: answer every question, or name a maze file.")
        try:
            return understand(answer.decode(errors="replace").strip())
        except BadInput as mistake:
            _say(str(mistake))


def _say(sentence: str) -> None:
    click.echo(printable(sentence), err=True)


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,9})(?:[\sxX×,]+(\d{1,9}))?", text)):
        raise BadInput(f"{text!r} is not a size: write the number of rows and of columns, such as 3 4.")
    rows, cols = int(match[1]), int(match[2] or match[1])
    check_size(rows, cols)
    return rows, cols


def _row(cols: int, wall: str, text: str) -> bytes:
    digits = re.sub(r"[\s,;]", "", text)
    if rest := digits.lstrip("01"):
        raise BadInput(f"{rest[0]!r} is not a square: write only 0 and 1.")
    if len(digits) != cols:
        raise BadInput(f"A row has {cols} squares, not {len(digits)}: type it again.")
    return bytes(digit == wall for digit in digits)
