"""Which servers are alive. Each holds a lock on a file, which the system frees the moment that its process ends.

A lock needs no clock, so it holds through sleep and through a change of the time. SQLite's locks work on every system.
"""

import secrets
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

_NEW_FOR = 3600  # seconds


class ServerLocks:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._held: sqlite3.Connection | None = None
        self.own_name = f"server-{secrets.token_hex(8)}"

    def hold(self) -> None:
        """Raises OSError or sqlite3.Error."""
        path = self._folder / self.own_name
        if self._held and path.exists():
            return
        self.release()
        self._folder.mkdir(parents=True, exist_ok=True)
        self._remove_those_of_crashed_servers()
        self._held = sqlite3.connect(path, isolation_level=None)
        self._held.execute("PRAGMA journal_mode = OFF")
        self._held.execute("BEGIN EXCLUSIVE")

    def release(self) -> None:
        if self._held:
            self._held.close()
            self._held = None
            with suppress(OSError):
                (self._folder / self.own_name).unlink()

    def alive(self) -> list[str]:
        return [path.name for path in self._folder.glob("server-*") if _is_locked(path)]

    def _remove_those_of_crashed_servers(self) -> None:
        for path in self._folder.glob("server-*"):
            # A new file is spared, because its server may be just about to lock it.
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _NEW_FOR and not _is_locked(path):
                    path.unlink()


def read_only_uri(path: Path) -> str:
    """SQLite refuses a URI with a host, so the server of a Windows share goes into the path."""
    uri = urlsplit(path.as_uri())
    share = f"//{uri.netloc}" if uri.netloc else ""
    return f"file://{share}{uri.path}?mode=ro"


def _is_locked(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(read_only_uri(path.absolute()), uri=True, timeout=0)) as db:
            db.execute("PRAGMA schema_version")
    except sqlite3.Error:
        return path.exists()
    return False
