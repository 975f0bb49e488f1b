"""`mazerace watch`"""

from typing import Any

import click

from mazerace_client.commands.join import visit, visit_flags

EXAMPLES = """\b
Examples:
  mazerace watch
  mazerace watch 192.168.1.20 --room K7PX
"""


@click.command(epilog=EXAMPLES)
@visit_flags
def watch(**flags: Any) -> None:
    """Watch a game without racing."""
    visit(flags, watch=True)
