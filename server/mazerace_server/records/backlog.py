"""Races that could not be put in the records yet. Each waits in a file, which any game that can will store later."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from mazerace.errors import BadReplay
from mazerace.files import write_whole
from mazerace.replays.file import from_bytes
from mazerace.replays.replay import Replay
from mazerace_server.records.facts import RoundFacts
from mazerace_server.records.saving import InMatch


class StoredRace(msgspec.Struct, frozen=True):
    """`server` is the name of the lock that keeps its maze secret, or None once it is over."""

    uid: str
    revision: int
    played: str
    server: str | None
    seed: int | None
    watched: bool
    file: bytes
    in_match: InMatch | None = None
    level: str = ""
    par: int | None = None
    stopped: bool = False
    paused: bool = False
    facts: RoundFacts | None = None
    run_by: str = ""  # The name of its server's lock, even once it is over.
    is_solo: bool = False  # Its server was one that a player runs for playing alone.

    @property
    def is_over(self) -> bool:
        return self.server is None

    @property
    def is_whole(self) -> bool:
        """Whether it was run to its end, and so has places and points."""
        return self.is_over and not self.stopped


class Backlog:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, race: StoredRace) -> None:
        """Raises OSError or BadInput."""
        self._folder.mkdir(parents=True, exist_ok=True)
        older = list(self._folder.glob(f"{race.uid}-*.race"))
        write_whole(path := self._folder / f"{race.uid}-{race.revision}.race", msgspec.msgpack.encode(race))
        for stale in set(older) - {path}:
            self.remove(stale)

    def races(self) -> Iterator[tuple[Path, StoredRace, Replay]]:
        """Oldest first. A file that cannot be read is left where it is."""
        found = []
        for path in self._folder.glob("*.race"):
            with suppress(OSError, msgspec.DecodeError):
                found.append((path, msgspec.msgpack.decode(path.read_bytes(), type=StoredRace)))
        for path, race in sorted(found, key=lambda pair: pair[1].played):
            with suppress(BadReplay):
                yield path, race, from_bytes(race.file)

    def remove(self, path: Path) -> None:
        with suppress(OSError):  # Storing it again would change nothing.
            path.unlink()
