"""The rules of a race. Each is declared once, here: flags, menus, settings and the server's checks all follow."""

import re
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from msgspec import Meta, Struct

from mazerace.errors import BadInput

MIN_SIDE = 5
MAX_RACE_SIDE = 501
MAX_RACERS = 16
MAX_SEED = 2**64 - 1

Style = Literal["wilson", "backtracker", "prim", "scatter"]
Fog = Literal["hard", "medium", "easy", "torch", "off"]
Hints = Literal["steps", "map", "off"]
BotLevel = Literal["easy", "medium", "hard"]
Side = Annotated[int, Meta(ge=MIN_SIDE, le=MAX_RACE_SIDE)]


class Rules(Struct, frozen=True, forbid_unknown_fields=True):
    """What everyone in a room may know. The seed is no rule, because it gives the maze away."""

    size: Annotated[tuple[Side, Side], Meta(description="Squares a side: N or ROWSxCOLS.")] = (19, 37)
    style: Annotated[Style, Meta(description="No bias, long corridors, many dead ends, or random walls.")] = "wilson"
    loops: Annotated[float, Meta(ge=0, le=1, description="Share of dead ends opened, for more ways through.")] = 0.05
    fog: Annotated[Fog, Meta(description="You see your own square, 3x3, 5x5, a line of sight, or all.")] = "easy"
    memory: Annotated[bool, Meta(description="Squares once seen stay on screen.")] = True
    hints: Annotated[Hints, Meta(description="A hint lights the next steps, or shows the whole map.")] = "steps"
    pace: Annotated[int, Meta(ge=4, le=30, description="Moves a second that a racer may make.")] = 10
    rounds: Annotated[int, Meta(ge=1, le=25, description="Races in a match.")] = 1
    bots: Annotated[int, Meta(ge=0, le=MAX_RACERS - 1, description="Bots that join the race.")] = 0
    bot_level: Annotated[BotLevel, Meta(description="Bots wander, head for the exit, or plan ahead.")] = "medium"
    open_view: Annotated[bool, Meta(description="Watchers see the whole maze during a race.")] = False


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
    return Rule(name, meta.description, default, type(default), choices, meta.ge, meta.le)


RULES = {name: _describe(name, Rules.__annotations__[name]) for name in Rules.__struct_fields__}


def parse_size(text: str, largest: int = MAX_RACE_SIDE) -> tuple[int, int]:
    """Read `N` or `ROWSxCOLS`. Raises BadInput."""
    match = re.fullmatch(r"\s*(\d{1,9})(?:\s*[xX×]\s*(\d{1,9}))?\s*", text)
    if not match:
        raise BadInput(f"{text!r} is not a size: write N or ROWSxCOLS, such as 19x37.")
    return checked_size(int(match[1]), int(match[2] or match[1]), largest)


def checked_size(rows: int, cols: int, largest: int) -> tuple[int, int]:
    """Raises BadInput."""
    if not (MIN_SIDE <= rows <= largest and MIN_SIDE <= cols <= largest):
        raise BadInput(f"The size {rows}x{cols} is out of range: each side must be {MIN_SIDE} to {largest} squares.")
    return rows, cols
