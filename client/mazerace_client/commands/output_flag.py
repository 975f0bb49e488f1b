"""The flag that names a maze file to write."""

from collections.abc import Callable

import click

from mazerace import formats
from mazerace.errors import BadInput
from mazerace_client.commands.flags import F
from mazerace_client.typed_paths import from_home


def output_flag(help: str) -> Callable[[F], F]:
    """Add --output. A name that cannot be used is refused before any long work."""
    return click.option("-o", "--output", type=_usable, metavar="FILE", help=help)


def _usable(name: str) -> str:
    if name in ("", "-"):
        raise BadInput("Name a file, such as maze.txt, or leave the flag out to print.")
    formats.writer_for(name)
    return from_home(name)
