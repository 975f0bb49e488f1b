"""Read the records that are kept on this machine."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from mazerace.errors import RecordsError
from mazerace_client import folders

if TYPE_CHECKING:
    from mazerace_server.records.store import Records

T = TypeVar("T")


@contextmanager
def open_records() -> "Iterator[Records]":
    """With any races that were waiting to be stored. Its methods raise RecordsError."""
    from mazerace_server.records.store import Records

    with closing(Records(folders.records_file())) as records:
        with suppress(RecordsError):  # They go on waiting, and what is stored may still be readable.
            records.catch_up()
        yield records


def read_records(question: "Callable[[Records], T]") -> T:
    """Raises RecordsError."""
    with open_records() as records:
        return question(records)
