"""Get away from those who are to be avoided."""

from collections.abc import Collection

from mazerace.game.terrain import UNSEEN
from mazerace.maze import Direction
from mazerace.protocol.race_view import RaceView

_WAY_OUT = 100


def flee(view: RaceView, threats: Collection[int], lookahead: int) -> Direction | None:
    """The first step towards the safest square that can be reached before any threat. None if there is no hurry."""
    known, here = view.known, view.square
    reach = 2 * lookahead + 4
    theirs = known.distances(threats, reach)
    if theirs.get(here, reach) > lookahead + 3:
        return None
    best, best_worth, seen = None, -1.0, {here}
    ring = known.ways(here)
    for steps in range(1, lookahead + 1):
        ring = [(first, square) for first, square in ring if theirs.get(square, reach) > steps and square not in seen]
        for first, square in ring:
            seen.add(square)
            # The longer a run stays ahead of them the better, and a run into the fog may end at a wall.
            worth = steps + theirs.get(square, reach) / reach
            if view.task.ends_on(square):
                worth += _WAY_OUT / steps
            if worth > best_worth:
                best, best_worth = first, worth
        ring = [
            (first, onward)
            for first, square in ring
            if known.squares[square] != UNSEEN
            for _, onward in known.ways(square)
        ]
    return best
