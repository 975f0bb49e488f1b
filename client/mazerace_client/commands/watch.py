"""`mazerace watch`"""

from typing import Any

import click

from mazerace_client.commands.join import join_flags, join_or_watch

EXAMPLES = """\b
Examples:
  mazerace watch
  mazerace watch 192.168.1.20 --room K7PX
"""


@click.command(epilog=EXAMPLES)
@join_flags
def watch(**flags: Any) -> None:
    """Watch a game without racing."""
    join_or_watch(flags, watch=True)
