"""Read the records that are kept on this machine."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import TYPE_CHECKING, Literal

from mazerace.errors import BadInput, RecordsError
from mazerace_client import folders
from mazerace_server.records.facts import RoundFacts
from mazerace_server.rooms.scoreboard import is_worth_keeping

if TYPE_CHECKING:
    from mazerace_server.records.store import Records, Wanted


@contextmanager
def open_records() -> Iterator[Records]:
    """With any races that were waiting to be stored. Its methods raise RecordsError."""
    from mazerace_server.records.store import Records

    with closing(Records(folders.records_file())) as records:
        with suppress(RecordsError):  # They go on waiting, and what is stored may still be readable.
            records.catch_up()
        yield records


def read_records[T](question: Callable[[Records], T]) -> T:
    """Raises RecordsError."""
    with open_records() as records:
        return question(records)


def interrupted_evening() -> list[RoundFacts]:
    """The rounds of an evening that is worth carrying on. Records that cannot be read keep nobody from hosting."""
    with suppress(RecordsError), open_records() as records:
        if is_worth_keeping(rounds := records.interrupted_evening()):
            return rounds
    return []


def end_interrupted_evening() -> None:
    with suppress(RecordsError), open_records() as records:
        while rounds := records.interrupted_evening():
            records.end_evening(rounds[0].place.evening)


def races_wanted(records: Records, match: int | Literal["last"] | None, day: date | None) -> Wanted:
    """A day is this machine's, and not UTC's. Raises BadInput if there is no such match."""
    from mazerace_server.records.store import Wanted

    if match == "last":
        match = next((past.id for past in records.page(races=0).matches), -1)
    if match is not None and not any(records.history(1, Wanted(match=match))):
        raise BadInput("There is no such match in the records: `mazerace records` lists the latest.")
    if day is None:
        return Wanted(match=match)
    since, until = (datetime.combine(day + timedelta(days), time()).astimezone(UTC).isoformat() for days in (0, 1))
    return Wanted(match=match, since=since, until=until)
