"""What a built-in bot makes of posts, plates and shifting walls. Its pathfinder knows of portals."""

from mazerace.game.fixtures import PLATE, POST
from mazerace.game.terrain import KNOWN_WALL, TRAIL, UNSEEN
from mazerace.maze import Direction
from mazerace.protocol.race_view import RaceView

_BRANCH_SEEN = 12  # steps. A branch with nothing unseen this near is known to be of no use.
_PLATE_DETOUR = 12  # steps
_AGAINST_A_POST = 60  # steps


def toll(view: RaceView, square: int, direction: Direction, onward: int, walked: int) -> int:
    """In steps: a great deal for going against a post, and for a shifting wall the wait that there will be."""
    known = view.known
    if (post := known.fixtures.get(square)) and post.points not in (None, direction):
        return _AGAINST_A_POST
    if onward not in known.shifters:
        return 0
    every, step_time = view.terms.shift_every, max(view.time - view.handicap.wait, 1) / max(view.steps, 1)
    arrival = view.time + walked * step_time
    has_moved = (arrival // every - view.time // every) % 2 == 1
    is_shut = (known.squares[onward] == KNOWN_WALL) != has_moved
    return round((every - arrival % every) / step_time) if is_shut else 0


def is_worth_reading(view: RaceView) -> bool:
    """Whether the racer stands on an unlit post, with more than one way on from it."""
    known, here = view.known, view.square
    post = known.fixtures.get(here)
    if not post or post.kind != POST or post.is_on:
        return False
    untried = [square for _, square in known.ways(here) if known.squares[square] != TRAIL]
    return sum(_leads_into_fog(view, square) for square in untried) > 1


def _leads_into_fog(view: RaceView, first: int) -> bool:
    found, ring = {view.square, first}, [first]
    for _ in range(_BRANCH_SEEN):
        if any(view.known.squares[square] == UNSEEN for square in ring):
            return True
        ring = [square for near in ring for _, square in view.known.ways(near) if square not in found]
        found.update(ring)
    return bool(ring)


class GateUse:
    """A gate leads nearer the flag from its plate's side, so a bot goes through each one that it comes near, once."""

    def __init__(self) -> None:
        self._plate: int | None = None
        self._passed: set[int] = set()

    def errand(self, view: RaceView) -> int | None:
        """The plate or the gate to make for, if any."""
        known, here = view.known, view.square
        self._passed.add(here)
        plates = {
            square: plate
            for square, plate in known.fixtures.items()
            if plate.kind == PLATE and plate.to not in self._passed
        }
        if plates and self._plate not in plates:
            near = known.distances([here], _PLATE_DETOUR, through_fog=False)
            self._plate = next((square for square in near if square in plates), None)
        if self._plate is None or not (plate := plates.get(self._plate)):
            return None
        if plate.is_on:
            return plate.to
        return None if plate.square == here else plate.square  # It has to step off, and on again.
