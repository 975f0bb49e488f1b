"""The games that can be played in a maze, one a module."""

from typing import Any

from msgspec.structs import replace

from mazerace.errors import BadInput
from mazerace.game.modes.first_to_flag import FirstToFlag
from mazerace.game.modes.hunt import Hunt
from mazerace.game.modes.keys import Keys
from mazerace.game.modes.mode import LARGEST_CHANGING, Mode
from mazerace.game.modes.treasure import Treasure
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.rules import DEFAULT, ModeName, Rules
from mazerace.game.terms import LANTERN_REACH, SMOKE_REACH, Terms, hint_terms

SMALLEST_TWISTED = 11  # a side

MODES: dict[ModeName, type[Mode]] = {"race": FirstToFlag, "keys": Keys, "treasure": Treasure, "hunt": Hunt}


def terms_for(rules: Rules, alone: bool) -> Terms:
    mode = MODES[rules.mode]
    return replace(
        hint_terms(rules, alone),
        grace=mode.grace,
        opens_at=mode.opens_at,
        time_limit=mode.time_limit,
        latest=mode.latest,
        banking=mode.banking,
        smoke_reach=SMOKE_REACH if rules.items else 0,
        lantern_reach=LANTERN_REACH if mode.is_timed and not alone else 0,
    )


def changed(rules: Rules, **changes: Any) -> Rules:
    """With a new mode come its own size and loops, unless those have been chosen."""
    old, new = MODES[rules.mode], MODES[changes.get("mode", rules.mode)]
    own = {name: getattr(new, name) for name in ("size", "loops") if getattr(rules, name) == getattr(old, name)}
    return replace(rules, **own | changes)


def check_rules(rules: Rules, own_maze: PackedMaze | None = None) -> None:
    """Raises BadInput for rules that make no sense together."""
    mode, size = MODES[rules.mode], (own_maze.rows, own_maze.cols) if own_maze else rules.size
    if rules.party and own_maze:
        raise BadInput("A party makes its own mazes, so it cannot have a maze file.")
    if rules.teams == 1:
        raise BadInput("One team would have nobody to beat: choose 2 to 4 teams, or 0 for none.")
    if rules.teams and not mode.allows_teams:
        raise BadInput(f"In {rules.mode} the sides are part of the game, so it cannot have teams.")
    if rules.ends == "random" and mode.places_ends:
        raise BadInput(f"{rules.mode.capitalize()} chooses its own start and flag, so it cannot have random ends.")
    if max(size) > mode.largest or (not own_maze and min(size) < mode.smallest):
        raise BadInput(f"{rules.mode.capitalize()} needs a maze of {mode.smallest} to {mode.largest} squares a side.")
    if rules.items and max(size) > LARGEST_CHANGING:
        raise BadInput(f"Items need a maze of at most {LARGEST_CHANGING} squares a side.")
    if rules.twist in mode.unsuited_twists:
        raise BadInput(f"The twist {rules.twist} does not suit {rules.mode}: choose another twist or game.")
    is_too_small = not own_maze and min(size) < SMALLEST_TWISTED
    if rules.twist != DEFAULT.twist and (is_too_small or max(size) > LARGEST_CHANGING):
        raise BadInput(f"A twist needs a maze of {SMALLEST_TWISTED} to {LARGEST_CHANGING} squares a side.")
