"""Read the records that are kept on this machine."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar

from mazerace_client import folders

if TYPE_CHECKING:
    from mazerace_server.records.store import Records

T = TypeVar("T")


def read_records(question: "Callable[[Records], T]") -> T:
    """Raises RecordsError."""
    from mazerace_server.records.store import Records

    with closing(Records(folders.records_file())) as store:
        return question(store)
