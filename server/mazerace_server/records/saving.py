"""What a room hands to the records, and what it gets back."""

import secrets
from collections.abc import Callable

from msgspec import Struct, field

from mazerace.protocol.messages import Verdict
from mazerace.replays.replay import Replay
from mazerace_server.records.facts import RoundFacts


def new_uid() -> str:
    return secrets.token_hex(12)


class InMatch(Struct, frozen=True):
    """`weight` is how many times over the round's points count."""

    uid: str
    round: int
    weight: int


class RecordId(Struct, eq=False):
    """Tells one race from all others, in any records file. A race is stored several times as it goes on."""

    uid: str = field(default_factory=new_uid)
    revision: int = 0
    played: str = ""
    in_match: InMatch | None = None
    level: str = ""


class SaveResult(Struct):
    """`problem` is a sentence for the players, if the race could not be put in the records just now."""

    file: bytes
    record: int | None = None
    verdicts: list[Verdict] = field(default_factory=list)
    problem: str = ""


class SaveRace(Struct, eq=False):
    """Store a race as it stands. It was `watched` if someone outside it could see the whole maze."""

    record: RecordId
    replay: Replay
    seed: int | None
    watched: bool
    over: bool
    done: Callable[[SaveResult, int], None]
    par: int | None = None
    stopped: bool = False  # It is over because the room or the server stopped.
    paused: bool = False
    facts: RoundFacts | None = None
