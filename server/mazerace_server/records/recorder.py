"""Use the records from the event loop, on one thread of their own, in the order asked."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from mazerace.errors import RecordsError
from mazerace.game.course import MazeSource, today
from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace.replays.file import to_bytes
from mazerace_server.records.saving import RecordId, SaveRace, SaveResult

if TYPE_CHECKING:
    from mazerace_server.records.store import Records

T = TypeVar("T")

_RENEW_EVERY = 10  # seconds, well within the records' lease

log = logging.getLogger("mazerace")


class Recorder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._thread = ThreadPoolExecutor(1, "records")
        self._records: Records | None = None
        self._racing: set[RecordId] = set()
        self._renewed_at = time.monotonic()
        self._problem = ""

    def save(self, job: SaveRace) -> asyncio.Future[SaveResult]:
        """Never fails: a race goes on without its records, and the result says why."""
        (self._racing.discard if job.over else self._racing.add)(job.record)
        return self._ask(lambda records: self._store(records, job))

    def page(self, name: str, rules: Rules, source: MazeSource) -> asyncio.Future[m.Report]:
        def read(records: "Records") -> m.Report:
            from mazerace_server.records.store import board

            try:
                page = records.page(name, board(rules, today() if source.daily else ""))
            except RecordsError as error:
                return m.Refused("records", self._report(error), command="records?")
            # A seed reaches a player only through the visibility of its own race.
            return replace(page, history=[replace(race, seed=None) for race in page.history])

        return self._ask(read)

    def renew(self) -> None:
        """Call this often. It keeps the mazes of races under way from leaving the records."""
        if self._racing and time.monotonic() - self._renewed_at >= _RENEW_EVERY:
            self._renewed_at = time.monotonic()
            races = [record.id for record in self._racing if record.id]

            def renew(records: "Records") -> None:
                with suppress(RecordsError):  # The next finish reports it.
                    records.renew(races)

            self._ask(renew)

    async def close(self) -> None:
        if self._records or self._racing:
            await self._ask(lambda records: records.close())
        self._thread.shutdown()

    def _ask(self, question: "Callable[[Records], T]") -> asyncio.Future[T]:
        asked_at = time.monotonic()

        def answer() -> T:
            from mazerace_server.records.store import (
                LOCK_TIMEOUT,
                Records,
            )  # sqlite3 loads here, not before the first frame.

            self._records = self._records or Records(self._path)
            # Time spent in the queue counts, or a locked file would hold each race longer than the one before.
            self._records.lock_timeout = max(LOCK_TIMEOUT - (time.monotonic() - asked_at), 0.05)
            return question(self._records)

        return asyncio.get_running_loop().run_in_executor(self._thread, answer)

    def _store(self, records: "Records", job: SaveRace) -> SaveResult:
        file = to_bytes(job.replay)
        try:
            verdicts = records.store(job.record, job.replay, file, job.over)
        except RecordsError as error:
            return SaveResult(file, problem=self._report(error))
        self._problem = ""
        return SaveResult(file, job.record.id, verdicts)

    def _report(self, error: RecordsError) -> str:
        """Log the whole error once, and return its cause without the host's paths."""
        if str(error) != self._problem:
            self._problem = str(error)
            log.error("%s", error)
        return error.public
