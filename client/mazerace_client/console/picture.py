"""A maze as lines of text, with row and column numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import click

from mazerace.formats.parsed_grid import EXIT, ROUTE, START
from mazerace.formats.text.plain import SIGNS, paint
from mazerace.game.things import FLAG
from mazerace.maze import OPEN, WALL, Maze, Position
from mazerace_client.ui.drawing.board import scene
from mazerace_client.ui.drawing.board.tiles import Look, Tile, looks_for
from mazerace_client.ui.drawing.colours import Colour, nearest_in_table
from mazerace_client.ui.drawing.theme import Theme

MAX_SIDE = 200  # Nobody reads a larger maze as text, however wide the screen.


@dataclass(frozen=True)
class Picture:
    maze: Maze
    looks: Mapping[int, str]  # What is printed for each kind of square.
    square_width: int
    dim: Colour | None = None  # The colour of the numbers.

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
        return text if self.dim is None else click.style(text, fg=nearest_in_table(self.dim))


def best_picture(maze: Maze, theme: Theme, width: int) -> Picture | None:
    """The finest picture that fits in `width` columns: like the game, else spaced text, else close text."""
    if max(maze.rows, maze.cols) > MAX_SIDE:
        return None
    pictures = [Picture(maze, {kind: sign.ljust(wide) for kind, sign in SIGNS.items()}, wide) for wide in (2, 1)]
    if theme.coloured:
        looks = looks_for(theme)
        kinds = {
            OPEN: looks.ground[Tile.LIT_FLOOR],
            WALL: looks.ground[Tile.LIT_WALL],
            START: looks.things[scene.START],
            EXIT: looks.things[FLAG],
            START | EXIT: looks.things[FLAG],
            ROUTE: looks.things[scene.HINT],
        }
        styled = {kind: _styled(theme, look) for kind, look in kinds.items()}
        pictures.insert(0, Picture(maze, styled, 2, theme.palette.dim))
    return next((picture for picture in pictures if picture.width <= width), None)


def _styled(theme: Theme, look: Look) -> str:
    return click.style(theme.spell(look.text), fg=nearest_in_table(look.ink or 0), bg=nearest_in_table(look.paper or 0))
