"""Where a server listens, and whom it lets in."""

from typing import NamedTuple

from mazerace.protocol.messages import DEFAULT_PORT

SSH_PORT = 2222  # For the menu, which does not ask.
NEEDS_SSH_EXTRA = 'SSH needs the ssh extra: run `pip install ".[ssh]"` in the Mazerace folder.'


class Listening(NamedTuple):
    host: str = ""
    port: int = DEFAULT_PORT
    password: str = ""
    ssh_port: int | None = None
    behind_proxy: bool = False
