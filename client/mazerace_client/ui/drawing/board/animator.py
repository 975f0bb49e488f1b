"""Where figures are between squares, and which effects are playing. It is told the time, and changes no game."""

from collections import deque
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from mazerace.clock import NEVER
from mazerace.game.fixtures import PORTAL
from mazerace.game.placing import apart
from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, TRAIL
from mazerace.game.things import FLAG
from mazerace.maze import DIRECTIONS, OFFSETS, Direction, neighbour
from mazerace_client.ui.drawing.board.effects import CATCH, DOOR, DRILL, FINISH, LEAP, PICK_UPS, Effect
from mazerace_client.ui.drawing.board.scene import SHUT_FLAG, Figure, Scene
from mazerace_client.ui.drawing.canvas import FRAME

_OWN_GLIDE = 100  # Milliseconds at most. Any longer and a key would feel late.
_RIVAL_GLIDE = 200
_LONGEST_GLIDE = 2  # squares. A figure that has gone further has jumped.
_TAIL_TIME = 400
_TAIL_SQUARES = 5
_MOST_TAILS = 12  # In a larger crowd they would only be a tangle, and you alone have one.
_ALARM_TIME = 400  # The edge stays red, or not, for at least this long, so that it cannot flash.
_MOST_EFFECTS = 12
_FACINGS = dict(zip(OFFSETS, DIRECTIONS, strict=True))


class Pose(NamedTuple):
    """`share` is how far the figure has come from `origin` to its square. `tail` is where it was, latest first."""

    figure: Figure
    origin: int
    share: float = 1
    facing: Direction = Direction.DOWN
    stride: int = 0  # 0 standing, or 1 or 2 for the foot that is up.
    tail: tuple[int, ...] = ()


class Playing(NamedTuple):
    effect: Effect
    square: int
    colour: int
    share: float


class Moment(NamedTuple):
    poses: list[Pose]
    effects: list[Playing]
    is_alarmed: bool
    stale_in: int | None


class _Walk:
    """One figure's latest steps."""

    def __init__(self, figure: Figure) -> None:
        self.pose = Pose(figure, figure.square)
        self.passed: deque[tuple[int, int]] = deque(maxlen=_TAIL_SQUARES)  # Each square, and when it was left.
        self._stepped_at = -NEVER
        self._glide = FRAME
        self._steps = 0

    def follow(self, figure: Figure, cols: int, time: int) -> None:
        before, facing = self.pose.figure.square, self.pose.facing
        if figure.square == before:
            if figure != self.pose.figure:
                self.pose = self.pose._replace(figure=figure)
            return
        down, right = figure.square // cols - before // cols, figure.square % cols - before % cols
        distance = abs(down) + abs(right)
        if (down and right) or distance > _LONGEST_GLIDE:
            self.passed.clear()
            self.pose = Pose(figure, figure.square, facing=facing)
            return
        self._glide = min(max(time - self._stepped_at, FRAME), _OWN_GLIDE if figure.is_you else _RIVAL_GLIDE)
        self._stepped_at, self._steps = time, self._steps + 1
        self.passed.appendleft((before, time))
        self.pose = Pose(figure, before, share=0, facing=_FACINGS[down // distance, right // distance])

    def advance(self, time: int, has_tail: bool) -> Pose:
        """A glide begins one frame in, so that a key shows in the very next frame."""
        pose = self.pose
        if pose.share < 1 or pose.stride or pose.tail:
            share = min((time - self._stepped_at + FRAME) / self._glide, 1)
            passed = self.passed if has_tail or pose.figure.is_you else ()
            tail = tuple([square for square, left_at in passed if time - left_at < _TAIL_TIME])
            stride = 1 + self._steps % 2 if time - self._stepped_at < self._glide + FRAME else 0
            self.pose = Pose(pose.figure, pose.origin, share, pose.facing, stride, tail)
        return self.pose

    def has_been_on(self, square: int) -> bool:
        return square == self.pose.figure.square or any(square == passed for passed, _ in self.passed)


class Animator:
    """It learns what has happened by comparing each scene with the one before."""

    def __init__(self) -> None:
        self._scene: Scene | None = None
        self._walks: dict[Hashable, _Walk] = {}
        self._effects: deque[tuple[int, Playing]] = deque(maxlen=_MOST_EFFECTS)  # With when each began.
        self._is_alarmed, self._alarm_changed_at = False, -NEVER

    def advance(self, scene: Scene, time: int, moves: bool = True) -> Moment:
        """Unless it `moves`, figures go straight to their squares and there are no effects."""
        before, earlier = self._scene, [walk.pose.figure for walk in self._walks.values()]
        self._scene = scene._replace(tiles=bytes(scene.tiles))  # The game changes its own in place.
        self._follow(scene, time)
        if moves and before and len(before.tiles) == len(scene.tiles):
            self._effects.extend((time, playing) for playing in self._what_happened(before, earlier, scene))
        has_tails = len(self._walks) <= _MOST_TAILS
        poses = [walk.advance(time if moves else time + _TAIL_TIME, has_tails) for walk in self._walks.values()]
        effects = [
            playing._replace(share=(time - began) / playing.effect.lasts)
            for began, playing in self._effects
            if time - began < playing.effect.lasts
        ]
        stale_in = self._set_alarm(scene.is_in_danger, time)
        if effects or any(pose.share < 1 or pose.stride or pose.tail for pose in poses):
            stale_in = FRAME
        return Moment(poses, effects, self._is_alarmed, stale_in)

    def _follow(self, scene: Scene, time: int) -> None:
        walks: dict[Hashable, _Walk] = {}
        for figure in scene.figures:
            walk = walks[figure.identity] = self._walks.get(figure.identity) or _Walk(figure)
            walk.follow(figure, scene.cols, time)
            if figure.is_you and scene.bumped is not None:
                (row, col), (wall_row, wall_col) = divmod(figure.square, scene.cols), divmod(scene.bumped, scene.cols)
                walk.pose = walk.pose._replace(facing=_FACINGS.get((wall_row - row, wall_col - col), walk.pose.facing))
        self._walks = walks

    def _set_alarm(self, is_in_danger: bool, time: int) -> int | None:
        """Returns how long it is until the alarm may change, if it has to."""
        if is_in_danger == self._is_alarmed:
            return None
        if (wait := self._alarm_changed_at + _ALARM_TIME - time) > 0:
            return wait
        self._is_alarmed, self._alarm_changed_at = is_in_danger, time
        return None

    def _what_happened(self, before: Scene, earlier: list[Figure], scene: Scene) -> Iterator[Playing]:
        if before.things != scene.things:
            yield from self._changes_of_things(before, scene)
        if before.tiles != scene.tiles:
            yield from _drilled_walls(before, scene)
        for figure in earlier:
            now = walk.pose.figure if (walk := self._walks.get(figure.identity)) else figure
            if now.part == "hunter" and figure.part != "hunter":
                yield Playing(CATCH, now.square, now.colour, 0)
            mark = scene.fixtures.get(now.square)
            if mark and mark.kind == PORTAL and now.square != figure.square and now.part != "lantern":
                yield Playing(LEAP, now.square, now.colour, 0)
            if figure.racer in scene.finished and figure.racer not in before.finished:
                yield from _finishes(scene, now)

    def _changes_of_things(self, before: Scene, scene: Scene) -> Iterator[Playing]:
        for square, kind in before.things.items() - scene.things.items():
            if kind == SHUT_FLAG and scene.things.get(square) == FLAG:
                yield Playing(DOOR, square, 0, 0)
            elif kind in PICK_UPS and any(walk.has_been_on(square) for walk in self._walks.values()):
                yield Playing(PICK_UPS[kind], square, 0, 0)


def _finishes(scene: Scene, figure: Figure) -> Iterator[Playing]:
    """A rival who is home is no longer drawn, so it may last have been seen a step short of the flag."""
    for square, kind in scene.things.items():
        if kind == FLAG and apart(scene.cols, square, figure.square) <= _LONGEST_GLIDE:
            yield Playing(FINISH, square, figure.colour, 0)
            return


def _drilled_walls(before: Scene, scene: Scene) -> Iterator[Playing]:
    beside = {neighbour(f.square, direction, scene.rows, scene.cols) for f in scene.figures for direction in DIRECTIONS}
    for square in beside:
        if square is not None and before.tiles[square] == KNOWN_WALL and scene.tiles[square] in (KNOWN_FLOOR, TRAIL):
            yield Playing(DRILL, square, 0, 0)
