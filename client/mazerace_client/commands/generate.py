"""`mazerace generate`"""

from typing import Any

import click

from mazerace import formats
from mazerace.formats.text import plain
from mazerace.generation.generators import fresh_seed, generate_in_slices
from mazerace.maze import MAX_SIDE
from mazerace_client.commands.output_flag import output_flag
from mazerace_client.commands.rule_flags import rule_flag, seed_flag
from mazerace_client.console.progress import with_progress

EXAMPLES = """\b
Examples:
  mazerace generate --seed 7                       the maze of play --seed 7
  mazerace generate --size 41 --output maze.png    a page to print
  mazerace generate --style backtracker --loops 0  one long way through
"""


@click.command(epilog=EXAMPLES)
@rule_flag("size", MAX_SIDE)
@rule_flag("style")
@rule_flag("loops")
@seed_flag
@output_flag("Save the maze as .txt or .png, in place of printing it.")
def generate(seed: int | None, output: str | None, **rules: Any) -> None:
    """Make a maze, as text or as a PNG to print."""
    given = {name: value for name, value in rules.items() if value is not None}
    used = fresh_seed() if seed is None else seed
    maze = with_progress("Generating", generate_in_slices(seed=used, **given))
    if output:
        formats.save(maze, output)
    else:
        click.echo(plain.write(maze), nl=False)
    if seed is None:
        click.echo(f"For this maze again, add --seed {used}.", err=True)
