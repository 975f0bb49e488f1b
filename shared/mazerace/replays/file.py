"""A race as it is kept: in the records, and in a file to give to a friend."""

import struct
import zlib
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from mazerace.errors import BadReplay
from mazerace.game.course import Origin, Seed
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.race import MOST_ACTIONS, Count, HintTerms, Race, Racer
from mazerace.game.rules import MAX_RACERS, Rules
from mazerace.text import MAX_NAME

MAGIC = b"MAZERACE"
VERSION = 1
MAX_BYTES = 10 * 2**20  # Packed or unpacked. The longest race of a full room is 8 MB.

Kind = Literal["person", "bot", "ghost"]
Name = Annotated[str, Meta(max_length=2 * MAX_NAME)]  # Room for a number or "ghost" after a full name.
Slot = Annotated[int, Meta(ge=0, lt=MAX_RACERS)]


class Entrant(Struct, frozen=True, forbid_unknown_fields=True):
    """Who raced. The slot gives a racer its colour and glyph."""

    name: Name
    kind: Kind
    slot: Slot


class Outcome(Struct, frozen=True, forbid_unknown_fields=True):
    """`time` is in milliseconds, and None for a racer who did not finish. `left` is the true distance to go."""

    place: Count
    time: Count | None
    steps: Count
    hints: Count
    left: Count


class Run(Struct, frozen=True, forbid_unknown_fields=True):
    """One racer's part: a byte for each action, and for each its time as a little-endian 32-bit number."""

    entrant: Entrant
    outcome: Outcome
    actions: Annotated[bytes, Meta(max_length=MOST_ACTIONS)]
    times: bytes

    def __post_init__(self) -> None:
        if len(self.times) != 4 * len(self.actions):
            raise ValueError("a run needs one time for each action")

    def timed_actions(self) -> list[tuple[int, int]]:
        return list(zip(struct.unpack(f"<{len(self.actions)}I", self.times), self.actions, strict=True))


class Replay(Struct, frozen=True, forbid_unknown_fields=True):
    rules: Rules
    terms: HintTerms
    maze: PackedMaze
    origin: Origin
    seed: Seed | None
    day: Annotated[str, Meta(max_length=10)]
    runs: Annotated[list[Run], Meta(min_length=1, max_length=MAX_RACERS)]


def outcome(race: Race, racer: Racer) -> Outcome:
    return Outcome(race.place(racer), racer.time, racer.steps, racer.hints, race.distance_left(racer))


def record(race: Race, rules: Rules, entrants: list[Entrant]) -> Replay:
    """The race as it stands."""
    runs = [
        Run(entrant, outcome(race, racer), bytes(racer.actions), struct.pack(f"<{len(racer.times)}I", *racer.times))
        for entrant, racer in zip(entrants, race.racers, strict=True)
    ]
    course = race.course
    return Replay(rules, race.terms, course.packed, course.origin, course.seed, course.day, runs)


def to_bytes(replay: Replay) -> bytes:
    return MAGIC + bytes([VERSION]) + zlib.compress(msgspec.msgpack.encode(replay))


def from_bytes(data: bytes) -> Replay:
    """Raises BadReplay. `playback.Playback` checks that the moves give the results."""
    header = len(MAGIC) + 1
    if not data.startswith(MAGIC) or len(data) < header:
        raise BadReplay("This is not a Mazerace replay: save one with v on the results screen.")
    if data[header - 1] > VERSION:
        raise BadReplay("This replay was saved by a newer Mazerace: upgrade to watch it.")
    inflater = zlib.decompressobj()
    try:
        packed = inflater.decompress(data[header:], MAX_BYTES + 1)
        if max(len(data), len(packed)) > MAX_BYTES:
            raise BadReplay(f"This replay is too large: the limit is {MAX_BYTES // 2**20} MB.")
        if not inflater.eof:
            raise BadReplay("This replay is damaged: it is cut short, so ask for another copy.")
        return msgspec.msgpack.decode(packed, type=Replay)
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadReplay("This replay is damaged: its contents cannot be read, so ask for another copy.") from error


def read_file(path: Path) -> bytes:
    """As much of a file as `from_bytes` needs to take it or refuse it. Raises BadReplay."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadReplay(f"Cannot read {path}: {error.strerror}.") from error
