"""The flag that names a maze file to write."""

from pathlib import Path

import click

from mazerace import formats
from mazerace.errors import BadInput
from mazerace.formats.picture.kinds import BY_ENDING
from mazerace_client.commands.flags import Flag
from mazerace_client.typed_paths import from_home


def output_flag(help: str, *, on_pictures: bool = False) -> Flag:
    """Add --output. A name that cannot be used is refused before any long work.

    With `on_pictures`, any picture's ending passes, and the command checks it once it knows what it read.
    """
    return click.option("-o", "--output", type=lambda name: _usable(name, on_pictures), metavar="FILE", help=help)


def _usable(name: str, on_pictures: bool) -> str:
    if name in ("", "-"):
        raise BadInput("Name a file, such as maze.txt, or leave the flag out to print.")
    if not (on_pictures and Path(name).suffix.lower() in BY_ENDING):
        formats.writer_for(name)
    return from_home(name)
