"""A replay as bytes: in the records, and in a file to give to a friend."""

import zlib
from pathlib import Path

import msgspec

from mazerace.errors import BadReplay
from mazerace.game.actions import FLIGHTS
from mazerace.game.rules import are_new_rules
from mazerace.replays.replay import Replay
from mazerace.replays.version_1 import Replay1

MAGIC = b"MAZERACE"
VERSION = 4
MAX_BYTES = 40 * 2**20  # Packed or unpacked. The longest race of a full room is 37 MB.

_NEWER = "This replay was saved by a newer Mazerace: upgrade to watch it."


class _RulesAlone(msgspec.Struct):
    rules: object


def to_bytes(replay: Replay) -> bytes:
    return MAGIC + bytes([_oldest_version_for(replay)]) + zlib.compress(msgspec.msgpack.encode(replay))


def _oldest_version_for(replay: Replay) -> int:
    """The older it is, the more friends can open it. New rules need no version, since they are noticed by name."""
    terms = replay.terms
    if terms.banking or terms.smoke_reach or any(flight in replay.log.actions for flight in FLIGHTS):
        return 4
    return 3 if replay.log.lateness else 2


def from_bytes(data: bytes) -> Replay:
    """Raises BadReplay. `verify_replay` checks that the moves give the results."""
    header = len(MAGIC) + 1
    if not data.startswith(MAGIC) or len(data) < header:
        raise BadReplay("This is not a Mazerace replay: save one from the results screen.")
    if data[header - 1] > VERSION:
        raise BadReplay(_NEWER)
    inflater = zlib.decompressobj()
    try:
        packed = inflater.decompress(data[header:], MAX_BYTES + 1)
        if max(len(data), len(packed)) > MAX_BYTES:
            raise BadReplay(f"This replay is too large: the limit is {MAX_BYTES // 2**20} MB.")
        if not inflater.eof:
            raise BadReplay("This replay is damaged: it is cut short, so ask for another copy.")
        if data[header - 1] == 1:
            return msgspec.msgpack.decode(packed, type=Replay1).upgraded()
        if are_new_rules(msgspec.msgpack.decode(packed, type=_RulesAlone).rules):
            raise BadReplay(_NEWER)
        return msgspec.msgpack.decode(packed, type=Replay)
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadReplay("This replay is damaged: its contents cannot be read, so ask for another copy.") from error


def read_file(path: Path) -> bytes:
    """As much of a file as `from_bytes` needs to take it or refuse it. Raises BadReplay."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadReplay(f"Cannot read {path}: {error.strerror}.") from error
