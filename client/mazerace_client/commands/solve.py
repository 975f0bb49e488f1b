"""`mazerace solve`"""

import os
import shutil
import sys
from collections.abc import Sequence

import click

from mazerace import formats
from mazerace.errors import BadInput, NoWayOut
from mazerace.maze import Maze, Position
from mazerace.solving.solvers import METHODS, solve_in_slices
from mazerace_client.commands.maze_flags import parse_position, read_file, reading_flags
from mazerace_client.commands.output_flag import output_flag
from mazerace_client.console import answer, streams
from mazerace_client.console.picture import best_picture
from mazerace_client.console.progress import with_progress
from mazerace_client.console.questions import ask_for_maze
from mazerace_client.typed_paths import from_home
from mazerace_client.ui.drawing.colours import has_full_colour
from mazerace_client.ui.drawing.theme import PALETTES, Theme

EXAMPLES = """\b
Examples:
  mazerace solve maze.txt
  mazerace solve photo.jpg --output solved.jpg
  mazerace solve maze.csv --wall 0 --start 0,0 --exit 4,7
  mazerace solve maze.txt --method dfs --animate
  mazerace generate | mazerace solve --json
  mazerace solve                 type a maze in, row by row

Exits with 0 if there is a way out, 1 if there is none, and 2 for bad input.
"""

_UNBOUNDED = 1000  # The width of a file or a pipe.
_WIDE_LANGUAGES = ("zh", "ja", "ko")  # Their terminals may draw a half block two columns wide.


@click.command(epilog=EXAMPLES)
@click.argument("file", required=False)
@click.option(
    "--method",
    type=click.Choice(tuple(METHODS), case_sensitive=False),
    default="bfs",
    show_default=True,
    help="bfs finds a shortest way, as does astar, heading for the exit. dfs backtracks, trying up, down, right, left.",
)
@reading_flags
@click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
@output_flag("Save the maze with its route, as .txt or .png. A picture gets it drawn on a copy.", on_pictures=True)
@click.option("--animate", is_flag=True, help="Watch the search.")
@click.option("--theme", type=click.Choice(tuple(PALETTES)), default="dark", help="Colours to suit your terminal.")
@click.option("--ascii", is_flag=True, help="Draw with ASCII characters only.")
def solve(
    file: str | None,
    method: str,
    start: Position | None,
    exits: Sequence[Position],
    wall: str | None,
    as_json: bool,
    output: str | None,
    animate: bool,
    theme: str,
    ascii: bool,
) -> None:
    """Find the way out of a maze of your own.

    FILE is a grid of characters, a 0/1 matrix, a list of numbers or of rows, a posts-and-walls drawing, a list of each
    cell's walls, a Moving AI map, or a picture (PNG, JPEG, GIF, BMP or WebP). Without it, or with -, the maze comes
    from standard input.
    """
    if file and output and os.path.realpath(from_home(file)) == os.path.realpath(output):
        raise BadInput(f"--output would replace {file}, the maze itself: give it another name.")
    if file is None and sys.stdin and sys.stdin.isatty():
        if output:
            formats.writer_for(output)
        reading = formats.Reading(ask_for_maze(start, exits, wall, parse_position), ())
    else:
        reading = read_file("-" if file is None else file, start, exits, wall)
    maze = reading.maze
    if output:
        formats.writer_for(output, reading.picture)
    route = with_progress("Solving", solve_in_slices(maze, method))
    if output:
        formats.save(maze, output, route, picture=reading.picture)

    width = shutil.get_terminal_size().columns if _on_terminal() else _UNBOUNDED
    # Printing gets no answer from the terminal, so it uses only symbols that every terminal draws equally wide.
    picture = best_picture(maze, _theme(theme, ascii, wide_symbols=True), width)
    if animate:
        _animate(maze, method, theme, ascii)
    if as_json:
        click.echo(answer.as_json(maze, method, route))
    elif picture:
        click.echo("\n".join(answer.in_full(picture, method, route, width)))
    else:
        click.echo("\n".join(answer.in_brief(maze, method, route, saved=bool(output))))
    if not route:
        raise _no_way_out(maze)


def _on_terminal() -> bool:
    return bool(sys.stdout and sys.stdout.isatty())


def _theme(name: str, ascii: bool, wide_symbols: bool) -> Theme:
    if not streams.enable_escapes() or os.environ.get("NO_COLOR"):
        return Theme("plain", ascii=True)
    ascii = ascii or not sys.stdout.encoding.lower().startswith("utf")
    return Theme(name, ascii, wide_symbols, full_colour=has_full_colour(os.environ.get("TERM", ""), os.environ))


def _animate(maze: Maze, method: str, theme_name: str, ascii: bool) -> None:
    from mazerace_client.console import animation

    language = os.environ.get("LC_ALL") or os.environ.get("LANG", "")
    theme = _theme(theme_name, ascii, wide_symbols=language.startswith(_WIDE_LANGUAGES))
    columns, lines = shutil.get_terminal_size()
    if not streams.enable_escapes():
        click.echo("Skipped the animation, which needs a terminal to draw on.", err=True)
    elif not animation.fits(maze, theme, columns, lines):
        click.echo("Skipped the animation: enlarge the terminal until the whole maze fits.", err=True)
    else:
        animation.animate(maze, method, theme, columns, lines)


def _no_way_out(maze: Maze) -> NoWayOut:
    row, col = maze.start
    return NoWayOut(f"There is no way out: walls cut the start at {row},{col} off from every exit.")
