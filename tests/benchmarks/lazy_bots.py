"""Ways to play that take no thought. The games are tuned so that each of them loses."""

from mazerace.bots import Action, Direction
from mazerace.bots.built_in import Hard, Medium
from mazerace.game.placing import apart
from mazerace.game.things import FLAG, FOOTPRINT, WORTH

CLOCKWISE = (Direction.UP, Direction.RIGHT, Direction.DOWN, Direction.LEFT)


def step_towards(view, squares):
    """Over known ground. None if there is no such way, and WAIT on arriving."""
    away = view.known.distances(squares, 200, through_fog=False)
    if view.square not in away:
        return None
    nearer = (way for way, square in view.known.ways(view.square) if away.get(square, 999) < away[view.square])
    return next(nearer, Action.WAIT)


class WallFollower:
    def __init__(self, seed):
        self.heading = 1

    def choose(self, view):
        ways = view.ways()
        self.heading = next(h for turn in (1, 0, -1, 2) if CLOCKWISE[h := (self.heading + turn) % 4] in ways)
        return CLOCKWISE[self.heading]


class Follower(Medium):
    """Goes to the freshest footprint that it knows of, and finds its own way only when it has none."""

    def choose(self, view):
        own = super().choose(view)
        prints = [p for p in view.traces.get(FOOTPRINT, {}).values() if p.until > view.time]
        freshest = max(prints, key=lambda footprint: footprint.until, default=None)
        if freshest is None or freshest.until <= getattr(self, "reached", 0):
            return own
        step = step_towards(view, [freshest.square])
        if step is Action.WAIT:
            self.reached = freshest.until
        return step if isinstance(step, Direction) else own


class DoorWaiter(Medium):
    """Goes straight to the flag and stands there. As a hunter it plays on as usual."""

    def choose(self, view):
        if view.task.chase:
            return super().choose(view)
        if view.square in view.task.goals:
            return Action.WAIT
        self._is_due_home = True
        return super().choose(view)


class Hider(Medium):
    """Runs to a dead end, and stays there until the doors open."""

    def choose(self, view):
        hidden = view.steps > 12 and len(view.ways()) == 1 and view.task.avoid and not view.task.finishes
        return Action.WAIT if hidden else super().choose(view)


class Camper(Medium):
    """As a hunter, stands on the first exit that it knows of."""

    def choose(self, view):
        flags = [square for square, kind in view.known.things.items() if kind == FLAG]
        step = step_towards(view, flags) if view.task.chase else None
        return super().choose(view) if step is None else step


class Robber(Medium):
    """Hangs about near the flag, runs into whoever comes by, and takes what lies near."""

    def _best_prize(self, view):
        cols, flag = view.known.cols, view.task.goals[0]
        prizes = [square for square, kind in view.known.things.items() if kind in WORTH]
        near = [s for s in (*prizes, *view.rivals.values()) if s != view.square and 2 < apart(cols, s, flag) < 10]
        return min(near, key=lambda square: apart(cols, square, view.square), default=view.start + 3)


class HintTaker(Hard):
    """Takes both hints as soon as it can, and follows them."""

    way = ()

    def choose(self, view):
        own = super().choose(view)
        if view.square == view.hint_from:
            self.way = list(view.hint)
        if self.way:
            return step_towards(view, [self.way.pop(0)])
        return Action.HINT if view.hints < view.terms.allowed else own
