"""Use the records from the event loop, on one thread of their own, in the order asked."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from mazerace.clock import today
from mazerace.errors import RecordsError
from mazerace.game.course import MazeSource
from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace.replays.file import to_bytes
from mazerace_server.records.ranking import board
from mazerace_server.records.saving import SaveRace, SaveResult

if TYPE_CHECKING:
    from mazerace_server.records.store import Records


_RETRY_EVERY = 1  # seconds
_SHORTEST_WAIT = 0.05

log = logging.getLogger("mazerace")


class Recorder:
    def __init__(self, path: Path, is_solo: bool = False) -> None:
        self._path, self._is_solo = path, is_solo
        self._thread = ThreadPoolExecutor(1, "records")
        self._records: Records | None = None
        self._retry: asyncio.TimerHandle | None = None
        self._used = self._closing = False
        self._problem = ""

    def save(self, job: SaveRace) -> asyncio.Future[SaveResult]:
        """Never fails. A race that cannot be stored now is stored when it can be, and the result says so."""
        saving = self._ask(lambda records: self._store(records, job))
        saving.add_done_callback(self._retry_if_behind)
        return saving

    def page(self, name: str, rules: Rules, source: MazeSource) -> asyncio.Future[m.Report]:
        custom = (source.maze.rows, source.maze.cols) if source.maze else None

        def read(records: Records) -> m.Report:
            try:
                page = records.page(name, board(rules, today() if source.daily else "", custom))
            except RecordsError as error:
                return m.Refused("records", self._report(error), command="records?")
            # A seed reaches a player only through the visibility of its own race.
            return replace(page, history=[replace(race, seed=None) for race in page.history])

        return self._ask(read)

    async def close(self, ended_evening: str = "") -> None:
        def finish(records: Records) -> None:
            if self._problem:
                self._catch_up(records)
            if ended_evening:
                with suppress(RecordsError):
                    records.end_evening(ended_evening)
            records.close()

        self._closing = True
        if self._retry:
            self._retry.cancel()
        if self._used or ended_evening:
            await self._ask(finish)
        self._thread.shutdown()

    def _retry_if_behind(self, _: object) -> None:
        def retry() -> None:
            self._retry = None
            self._ask(self._catch_up).add_done_callback(self._retry_if_behind)

        if self._problem and not self._retry and not self._closing:
            self._retry = asyncio.get_running_loop().call_later(_RETRY_EVERY, retry)

    def _ask[T](self, question: Callable[[Records], T]) -> asyncio.Future[T]:
        asked_at, self._used = time.monotonic(), True

        def answer() -> T:

            from mazerace_server.records import database, store  # sqlite3 loads here, not before the first frame.

            self._records = self._records or store.Records(self._path, self._is_solo)
            # Time spent in the queue counts, or a locked file would hold each race longer than the one before.
            left = database.LOCK_TIMEOUT - (time.monotonic() - asked_at)
            self._records.database.lock_timeout = max(left, _SHORTEST_WAIT)
            return question(self._records)

        return asyncio.get_running_loop().run_in_executor(self._thread, answer)

    # On the thread

    def _store(self, records: Records, job: SaveRace) -> SaveResult:
        try:
            saved = records.store(job)
        except RecordsError as error:
            return SaveResult(
                to_bytes(job.replay), problem=f"{self._report(error)} This race will be added when they can."
            )
        self._problem = ""
        return saved

    def _catch_up(self, records: Records) -> None:
        records.database.lock_timeout = _SHORTEST_WAIT
        with suppress(RecordsError):
            records.catch_up()
            self._problem = ""

    def _report(self, error: RecordsError) -> str:
        """Log the whole error once, and return its cause without the host's paths."""
        if str(error) != self._problem:
            self._problem = str(error)
            log.error("%s", error)
        return error.public
