"""The private key by which servers know this player again, and by which this machine's servers know their owner."""

import os
import secrets
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mazerace_client import folders

_KEY_BYTES = 32


class Account(NamedTuple):
    """`player` tells apart those who share a key: copied machines, or the SSH guests of one server."""

    key: bytes
    player: str
    may_own: bool = False
    group: str = ""  # What this player has in common with those who could pass as them.

    def __repr__(self) -> str:
        return f"Account({self.player!r})"  # Without the key.


def this_account(may_own: bool = True) -> Account:
    """Where the key cannot be kept, a new one serves for this run."""
    key = secrets.token_bytes(_KEY_BYTES)
    with suppress(OSError):
        key = _kept(folders.account_key_file(), key)
    return Account(key, socket.gethostname(), may_own)


def _kept(path: Path, new_key: bytes) -> bytes:
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError), open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(new_key)
    if len(path.read_bytes()) < _KEY_BYTES:
        time.sleep(0.1)  # Another game may be writing it just now.
    if len(path.read_bytes()) < _KEY_BYTES:
        path.write_bytes(new_key)
    return path.read_bytes()
