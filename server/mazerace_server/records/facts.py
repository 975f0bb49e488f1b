"""What each person did in a round. A room's scores are worked out from these, and outlast its server through them."""

from msgspec import Struct, field

from mazerace.game.awards import Feat
from mazerace.game.course import MazeSource
from mazerace.game.rules import Rules
from mazerace.protocol.messages import Ending, SeatKind


class RoundPlace(Struct, frozen=True):
    """Where a round belongs. `rules` and `source` are its match's, and `weight` is how many times over it counts."""

    evening: str  # Empty for one that is not to outlast its server.
    match: str
    round: int
    weight: int
    rules: Rules
    source: MazeSource


class Entry(Struct, kw_only=True):
    """`member` stands for one person, or bot, all evening. They are known again by `identity` and a name."""

    member: str
    name: str
    kind: SeatKind
    slot: int
    team: int | None
    points: int
    ending: Ending
    had_special_part: bool
    identity: str
    first_name: str
    has_name_from_owner: bool = False
    speed: float | None = None  # In useful steps a second, if the round showed it.


class RoundFacts(Struct, frozen=True):
    """`played` is the round's own rules. `entries` are in the order of its racers."""

    place: RoundPlace
    played: Rules
    entries: list[Entry]
    feats: list[Feat] = field(default_factory=list)
