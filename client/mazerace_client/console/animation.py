"""Show a search as it runs: breadth first spreading out, and depth first going ahead and backing up."""

import time
from collections import deque

import click

from mazerace.formats.parsed_grid import ROUTE
from mazerace.maze import Position
from mazerace.solving.solvers import watch_search
from mazerace_client.console.picture import ABANDONED, SEARCHED, Picture

_ENTER, _LEAVE = "\x1b[?1049h\x1b[?25l\x1b[H", "\x1b[?25h\x1b[?1049l"  # The other screen, with no cursor.
_SLOWEST_STEP = 0.15
_WHOLE_SEARCH = 12.0  # Seconds, if every open square is searched.
_LAST_LOOK = 0.8
_FRONT = 6  # How many of the newest squares of a breadth-first search stand out.


def height_needed(picture: Picture) -> int:
    return len(picture.lines()) + 1


def animate(picture: Picture, method: str) -> None:
    maze, lines = picture.maze, picture.lines()
    ends = {maze.start, *maze.exits}
    pause = min(_SLOWEST_STEP, _WHOLE_SEARCH / maze.walls.count(0))

    def draw(position: Position, kind: int) -> str:
        row, col = position
        line, column = len(lines) - maze.rows + row, picture.margin + col * picture.square_width
        return "" if position in ends else _move_to(line, column) + picture.looks[kind]

    front: deque[Position] = deque()
    entered = backed_out = 0
    try:
        click.echo(_ENTER + "\n".join(lines), nl=False)
        for position, ahead in watch_search(maze, method):
            frame = draw(position, ROUTE if ahead else ABANDONED)
            entered, backed_out = entered + ahead, backed_out + (not ahead)
            if method != "dfs":
                front.append(position)
                frame += draw(front.popleft(), SEARCHED) if len(front) > _FRONT else ""
            tally = f"{method}: entered {entered}" + (f", backed out of {backed_out}" if backed_out else "")
            click.echo(f"{frame}{_move_to(len(lines), 0)}{tally}   Ctrl-C stops\x1b[K", nl=False)
            time.sleep(pause)
        time.sleep(_LAST_LOOK)
    finally:
        click.echo(_LEAVE, nl=False)


def _move_to(line: int, column: int) -> str:
    return f"\x1b[{line + 1};{column + 1}H"
