"""The records file, which several games may share."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from mazerace.errors import RecordsError
from mazerace_server.records import schema

LOCK_TIMEOUT = 3.0  # seconds to wait for another game that is writing


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock_timeout = LOCK_TIMEOUT
        self._db: sqlite3.Connection | None = None
        self._file: os.stat_result | None = None

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Raises RecordsError if the file cannot be used, and leaves such a file as it is."""
        try:
            db = self._connection(write)
            db.row_factory = sqlite3.Row
            db.execute(f"PRAGMA busy_timeout = {int(self.lock_timeout * 1000)}")
            with db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                schema.version_of(db)  # A newer game may have upgraded it meanwhile.
                yield db
        except (sqlite3.Error, OSError, ValueError, TypeError, KeyError) as error:
            self.close()
            cause = error.strerror if isinstance(error, OSError) else error
            trouble = f"The records cannot be used ({cause})"
            raise RecordsError(f"{trouble}: see to {self.path}, or move it aside.", f"{trouble}.") from error

    def _connection(self, write: bool) -> sqlite3.Connection:
        """A file that has been moved aside is let go of."""
        if self._db and self._file and self.path.exists() and os.path.samestat(self._file, self.path.stat()):
            return self._db
        self.close()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        db = self._db = sqlite3.connect(self.path, timeout=self.lock_timeout, isolation_level=None)
        db.execute("PRAGMA cache_size = 64")  # pages. A write touches few, and a server runs for months.
        self._file = self.path.stat()
        try:
            schema.upgrade(db)
        except sqlite3.OperationalError:
            if write:
                raise
            # An old file that cannot be written, as on a backup disk, is read through an upgraded copy.
            with closing(db) as original:
                db = self._db = sqlite3.connect("", isolation_level=None)
                schema.version_of(original)
                original.backup(db)
            schema.upgrade(db)
            db.execute("PRAGMA query_only = ON")
        return db
