"""The rules of a race. Each is declared once, here: flags, menus, settings and the server's checks all follow."""

from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from msgspec import Meta, Struct, ValidationError, convert
from msgspec.structs import asdict, force_setattr, replace

from mazerace.generation.options import DEFAULT_LOOPS, DEFAULT_SIZE, DEFAULT_STYLE, MIN_SIDE, MazeStyle
from mazerace.maze import MAX_RACE_SIDE

MAX_RACERS = 48
MAX_TEAMS = 4

ModeName = Literal["race", "keys", "treasure", "hunt"]
TwistName = Literal["none", "signposts", "portals", "gates", "shifting"]
Ends = Literal["corners", "random"]
Fog = Literal["hard", "medium", "easy", "torch", "off"]
Hints = Literal["steps", "map", "off"]
BotLevel = Literal["easy", "medium", "hard"]
Side = Annotated[int, Meta(ge=MIN_SIDE, le=MAX_RACE_SIDE)]
Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class Rules(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What everyone in a room may know. The seed is no rule, because it gives the maze away.

    The wire and replays leave out a rule that is at its default. So a new rule troubles an older Mazerace only in a
    race that uses it, and a default must never change.
    """

    mode: Annotated[ModeName, Meta(description="The game: a plain race, keys to fetch, treasure, or a hunt.")] = "race"
    size: Annotated[tuple[Side, Side], Meta(description="Squares a side: N or ROWSxCOLS.")] = DEFAULT_SIZE
    style: Annotated[MazeStyle, Meta(description="No bias, long corridors, many dead ends, or random walls.")] = (
        DEFAULT_STYLE
    )
    loops: Annotated[float, Meta(ge=0, le=1, description="Share of dead ends opened, for more ways through.")] = (
        DEFAULT_LOOPS
    )
    ends: Annotated[Ends, Meta(description="Where the start and the exit are.")] = "corners"
    fog: Annotated[Fog, Meta(description="You see your own square, 3x3, 5x5, a line of sight, or all.")] = "easy"
    memory: Annotated[bool, Meta(description="Squares once seen stay on screen.")] = True
    hints: Annotated[Hints, Meta(description="A hint lights the next steps, or shows the whole map.")] = "steps"
    items: Annotated[bool, Meta(description="Boxes hold flares, drills and smoke.")] = False
    teams: Annotated[int, Meta(ge=0, le=MAX_TEAMS, description="Teams that share a map and a score; 0 is none.")] = 0
    pace: Annotated[int, Meta(ge=4, le=30, description="Moves a second that a racer may make.")] = 10
    rounds: Annotated[int, Meta(ge=1, le=25, description="Races in a match.")] = 1
    party: Annotated[bool, Meta(description="A ten-minute match in which every round is a different game.")] = False
    bots: Annotated[int, Meta(ge=0, le=MAX_RACERS - 1, description="Bots that join the race.")] = 0
    bot_level: Annotated[BotLevel, Meta(description="Bots wander, head for the exit, or plan ahead.")] = "medium"
    open_view: Annotated[bool, Meta(description="Watchers see the whole maze during a race.")] = False
    twist: Annotated[TwistName, Meta(description="Posts that point, portals, gates, or walls that move.")] = "none"
    handicap: Annotated[bool, Meta(description="Those who have been slower get a head start.")] = False

    def __post_init__(self) -> None:
        # msgspec leaves out only the default object itself, and not a value that is equal to it.
        for name, default in zip(self.__struct_fields__, self.__struct_defaults__, strict=True):
            if getattr(self, name) == default:
                force_setattr(self, name, default)


SHAPE = ("size", "style", "loops")  # The rules that say how a maze is made, and so do not apply to a file.
DEFAULT = Rules()
CLASSIC = Rules(size=(16, 16), style="scatter", loops=0.0, memory=False, hints="map")


class Rule(NamedTuple):
    """One field of Rules, as flags and menus need it. `kind` is tuple, str, bool, int or float."""

    name: str
    help: str
    default: Any
    kind: type
    choices: tuple[str, ...]
    low: Any
    high: Any


def _describe(name: str, annotation: Any) -> Rule:
    base, meta = get_args(annotation)
    choices = get_args(base) if get_origin(base) is Literal else ()
    default = getattr(DEFAULT, name)
    return Rule(
        name=name,
        help=meta.description,
        default=default,
        kind=type(default),
        choices=choices,
        low=meta.ge,
        high=meta.le,
    )


RULES = {name: _describe(name, Rules.__annotations__[name]) for name in Rules.__struct_fields__}


def are_new_rules(rules: object) -> bool:
    """Whether this is a map of rules with a name or a value that only a newer Mazerace could know."""
    try:
        convert(rules, Rules)
    except ValidationError:
        return isinstance(rules, dict)
    return False


def for_one(rules: Rules) -> Rules:
    """The same game, as a single race with nobody else in it."""
    return replace(rules, bots=0, rounds=1, teams=0, party=False, handicap=False)


def in_full(rules: Rules) -> dict[str, Any]:
    """Every rule by name, the defaults included."""
    return asdict(rules)
