"""Show a search as it runs: breadth first spreading out, and depth first going ahead and backing up."""

import time
from collections import deque
from collections.abc import Iterator
from itertools import batched

import click

from mazerace.game.terrain import all_known
from mazerace.game.things import FLAG
from mazerace.maze import OPEN, Maze
from mazerace.solving.solvers import watch_search
from mazerace_client.ui.drawing.board.board import Board
from mazerace_client.ui.drawing.board.scene import START, WAY, Scene, is_lattice
from mazerace_client.ui.drawing.canvas import FRAME, Area, Canvas
from mazerace_client.ui.drawing.changes import as_escapes
from mazerace_client.ui.drawing.styles import Styles
from mazerace_client.ui.drawing.theme import Theme

# The other screen, with no cursor and no wrapping.
_ENTER, _LEAVE = "\x1b[?1049h\x1b[?25l\x1b[?7l", "\x1b[?7h\x1b[?25h\x1b[?1049l"
_SLOWEST_STEP = 0.15
_WHOLE_SEARCH = 12.0  # Seconds, if every open square is searched.
_LAST_LOOK = 0.8
_FRONT = 6  # How many of the newest squares of a breadth-first search stand out.
_SEARCHED = 1  # In a track: the first racer's colour.


def fits(maze: Maze, theme: Theme, columns: int, lines: int) -> bool:
    painter = Board().painter(theme)
    return painter.fits(Scene(maze.rows, maze.cols, b""), painter.sizes[0], Area(0, 0, columns, lines - 1))


def animate(maze: Maze, method: str, theme: Theme, columns: int, lines: int) -> None:
    pause = min(_SLOWEST_STEP, _WHOLE_SEARCH / maze.walls.count(OPEN))
    steps_a_frame = max(round(FRAME / 1000 / pause), 1)
    tiles, track, styles, board = all_known(maze.walls), bytearray(len(maze.walls)), Styles(theme), Board()
    things = {maze.square(maze.start): START} | dict.fromkeys(map(maze.square, maze.exits), FLAG)
    scene = Scene(maze.rows, maze.cols, tiles, things=things, tracks=[track], is_lattice=is_lattice(tiles, maze.cols))
    area, shown = Area(0, 0, columns, lines - 1), None
    size = board.painter(theme).largest_size(scene, area)
    try:
        click.echo(_ENTER, nl=False)
        for tallies in batched(_search(maze, method, track), steps_a_frame, strict=False):
            canvas = Canvas(columns, lines, styles)
            board.draw(canvas, area, scene, time=0, size=size)
            canvas.write(canvas.area.trim(top=lines - 1), [[(f"{tallies[-1]}   Ctrl-C stops", styles.normal)]], 0.5)
            click.echo(as_escapes(shown, canvas), nl=False)
            shown = canvas
            time.sleep(pause * steps_a_frame)
        time.sleep(_LAST_LOOK)
    finally:
        click.echo(_LEAVE, nl=False)


def _search(maze: Maze, method: str, track: bytearray) -> Iterator[str]:
    """Mark each step on `track`, and say how far the search has got."""
    front: deque[int] = deque()
    entered = backed_out = 0
    for position, ahead in watch_search(maze, method):
        square = maze.square(position)
        track[square] = WAY if ahead else _SEARCHED
        entered, backed_out = entered + ahead, backed_out + (not ahead)
        if method != "dfs":
            front.append(square)
            if len(front) > _FRONT:
                track[front.popleft()] = _SEARCHED
        yield f"{method}: entered {entered}" + (f", backed out of {backed_out}" if backed_out else "")
