"""A maze as lines of text, with row and column numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import click

from mazerace.formats.parsed_grid import EXIT, ROUTE, START
from mazerace.formats.text.plain import SIGNS, paint
from mazerace.maze import OPEN, WALL, Maze, Position
from mazerace_client.ui.drawing.theme import Theme, Tile

# Two more kinds of square, which only a search in progress has.
SEARCHED, ABANDONED = 32, 64

MAX_SIDE = 200  # Nobody reads a larger maze as text, however wide the screen.

_SIGNS = SIGNS | {SEARCHED: "o", ABANDONED: "-"}
_TILES = {
    OPEN: Tile.FLOOR_LIT,
    WALL: Tile.WALL_LIT,
    START: Tile.START,
    EXIT: Tile.EXIT,
    START | EXIT: Tile.EXIT,
    ROUTE: Tile.HINT,
    SEARCHED: Tile.TRAIL,
    ABANDONED: Tile.TRAIL,
}


@dataclass(frozen=True)
class Picture:
    maze: Maze
    looks: Mapping[int, str]  # What is printed for each kind of square.
    square_width: int
    dim: int | None = None  # The colour of the numbers.

    @property
    def margin(self) -> int:
        """The columns to the left of the first square."""
        return len(str(self.maze.rows - 1)) + 2

    @property
    def width(self) -> int:
        return self.margin + self.maze.cols * self.square_width

    def lines(self, route: Sequence[Position] = ()) -> list[str]:
        squares, cols = paint(self.maze, route), self.maze.cols
        rows = (
            self._dimmed(f"{row:>{self.margin - 2}}  ") + "".join(map(self.looks.__getitem__, squares[at : at + cols]))
            for row, at in enumerate(range(0, len(squares), cols))
        )
        return [line.rstrip() for line in (*self._ruler(), *rows)]

    def _ruler(self) -> list[str]:
        """Column numbers, each read downwards."""
        height = len(str(self.maze.cols - 1))
        numbers = [f"{col:>{height}}" for col in range(self.maze.cols)]
        gap = " " * (self.square_width - 1)
        return [self._dimmed(" " * self.margin + gap.join(digits)) for digits in zip(*numbers, strict=True)]

    def _dimmed(self, text: str) -> str:
        return text if self.dim is None else click.style(text, fg=self.dim)


def best_picture(maze: Maze, theme: Theme, width: int) -> Picture | None:
    """The finest picture that fits in `width` columns: like the game, else spaced text, else close text."""
    if max(maze.rows, maze.cols) > MAX_SIDE:
        return None
    pictures = [Picture(maze, {kind: sign.ljust(wide) for kind, sign in _SIGNS.items()}, wide) for wide in (2, 1)]
    if theme.coloured:
        looks = {kind: theme.tiles[tile] for kind, tile in _TILES.items()}
        styled = {kind: click.style(look.text, fg=look.foreground, bg=look.background) for kind, look in looks.items()}
        pictures.insert(0, Picture(maze, styled, 2, theme.palette.dim))
    return next((picture for picture in pictures if picture.width <= width), None)
