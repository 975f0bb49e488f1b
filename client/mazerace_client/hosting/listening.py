"""Where a server listens, and whom it lets in."""

from typing import NamedTuple

from mazerace.protocol.messages import DEFAULT_PORT


class Listening(NamedTuple):
    host: str = ""
    port: int = DEFAULT_PORT
    password: str = ""
    ssh_port: int | None = None
    behind_proxy: bool = False
