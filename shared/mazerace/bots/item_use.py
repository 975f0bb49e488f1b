"""When a built-in bot uses what it holds."""

from mazerace.game.actions import Action
from mazerace.game.placing import apart
from mazerace.game.terrain import KNOWN_FLOOR
from mazerace.maze import DIRECTIONS
from mazerace.protocol.race_view import RaceView

_SHORT_WAY_ROUND = 8


def item_action(view: RaceView, target: int) -> Action | None:
    """A drill waits for a wall that is in the way, and the rest are used at once."""
    if view.item != "drill":
        return Action.use(0)
    known, here = view.known, view.square
    for direction in DIRECTIONS:
        _, wall = known.step(here, direction)
        if wall is None or wall in known.fixtures:
            continue
        beyond, _ = known.step(wall, direction)
        is_nearer = apart(known.cols, beyond, target) < apart(known.cols, here, target)
        worth_it = beyond != wall and is_nearer and known.squares[beyond] <= KNOWN_FLOOR
        if worth_it and beyond not in known.distances([here], _SHORT_WAY_ROUND, through_fog=False):
            return Action.use(direction)
    return None
