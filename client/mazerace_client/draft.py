"""A maze that is being drawn, with its undo. Every change leaves a whole maze, with a start and an exit."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from mazerace.errors import BadMaze
from mazerace.game.placing import apart
from mazerace.generation.options import DEFAULT_SIZE
from mazerace.maze import MAX_RACE_SIDE, OPEN, Maze, Position

UNDO_STEPS = 200


def blank(rows: int, cols: int) -> Maze:
    return Maze(rows, cols, bytes(rows * cols), (0, 0), ((rows - 1, cols - 1),))


class Draft:
    """`path` is the file that it was opened from or last saved in. Raises BadMaze for a maze that is too large."""

    def __init__(self, maze: Maze | None = None, path: str = "") -> None:
        self.maze = self._saved = maze or blank(*DEFAULT_SIZE)
        if max(self.maze.rows, self.maze.cols) > MAX_RACE_SIDE:
            raise BadMaze(f"The editor takes mazes of up to {MAX_RACE_SIDE} squares a side, as races do.")
        self.path, self.was_saved = path, False
        self.was_opened = maze is not None
        self._before: deque[Maze] = deque(maxlen=UNDO_STEPS)
        self._after: list[Maze] = []
        self._in_stroke = False

    @property
    def is_unsaved(self) -> bool:
        return self.maze != self._saved

    def note_saved(self, maze: Maze, path: str) -> None:
        self._saved, self.path, self.was_saved = maze, path, True

    def as_text(self) -> str:
        from mazerace.formats.text import plain  # The readers are slow to import, and most games need none.

        return plain.write(self.maze, ()).decode()

    def end_stroke(self) -> None:
        self._in_stroke = False

    def paint(self, squares: Iterable[int], kind: int) -> None:
        """All that is painted until `end_stroke` is undone as one. The start and the exits stay open."""
        walls, ends = bytearray(self.maze.walls), set(map(self.maze.square, (self.maze.start, *self.maze.exits)))
        for square in set(squares) - ends:
            walls[square] = kind
        if walls != self.maze.walls:
            self.change(replace(self.maze, walls=bytes(walls)), self._in_stroke)
            self._in_stroke = True

    def move_start(self, position: Position) -> None:
        if position not in self.maze.exits:
            self._with_ends(self.maze, position, self.maze.exits)

    def move_exit(self, position: Position) -> None:
        """The nearest exit comes here. One that is here already goes, unless it is the last."""
        maze = self.maze
        nearest = min(maze.exits, key=lambda exit: apart(maze.cols, maze.square(exit), maze.square(position)))
        others = [exit for exit in maze.exits if exit != nearest]
        if position != maze.start:
            self._with_ends(maze, maze.start, others if others and nearest == position else [*others, position])

    def add_exit(self, position: Position) -> None:
        if position != self.maze.start:
            self._with_ends(self.maze, self.maze.start, [*self.maze.exits, position])

    def resize(self, rows: int, cols: int) -> None:
        """From the top left. An end that would be cut off moves to the new edge."""
        old = self.maze
        kept = (old.walls[row * old.cols : (row + 1) * old.cols][:cols].ljust(cols, b"\0") for row in range(rows))
        start, *exits = ((min(row, rows - 1), min(col, cols - 1)) for row, col in (old.start, *old.exits))
        exits = [exit for exit in exits if exit != start] or [(0, 0) if any(start) else (rows - 1, cols - 1)]
        self._with_ends(blank(rows, cols), start, exits, b"".join(kept))

    def change(self, maze: Maze, goes_on: bool = False) -> None:
        if maze != self.maze:
            self._before.extend([] if goes_on else [self.maze])
            self.maze, self._after, self._in_stroke = maze, [], False

    def undo(self) -> None:
        if self._before:
            self._after.append(self.maze)
            self.maze, self._in_stroke = self._before.pop(), False

    def redo(self) -> None:
        if self._after:
            self._before.append(self.maze)
            self.maze = self._after.pop()

    def _with_ends(self, maze: Maze, start: Position, exits: Iterable[Position], walls: bytes = b"") -> None:
        opened, exits = bytearray(walls or maze.walls), tuple(sorted(set(exits)))
        for end in (start, *exits):
            opened[maze.square(end)] = OPEN
        self.change(Maze(maze.rows, maze.cols, bytes(opened), start, exits))
