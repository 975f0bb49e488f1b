"""What a room hands to the records, and what it gets back."""

from collections.abc import Callable

from msgspec import Struct, field

from mazerace.protocol.messages import Verdict
from mazerace.replays.replay import Replay


class RecordId(Struct, eq=False):
    """One race's place in the records, filled in when it is first stored."""

    id: int | None = None
    repeats: list[bool] = field(default_factory=list)
    former_bests: list[int | None] = field(default_factory=list)


class SaveResult(Struct):
    file: bytes
    record: int | None = None
    verdicts: list[Verdict] = field(default_factory=list)
    problem: str = ""


class SaveRace(Struct, eq=False):
    """Store a race as it stands."""

    record: RecordId
    replay: Replay
    over: bool
    done: Callable[[SaveResult, int], None]
