"""Make a finisher's keys into moves of their lantern. Nothing blocks one, so it is always where it is predicted."""

from collections.abc import Iterator

from mazerace.game.pace import Pace
from mazerace.game.terrain import Terrain, all_known
from mazerace.protocol import messages as m
from mazerace.protocol.race_view import RaceView
from mazerace_client.net.intent import Ground, Intent


class Flying:
    """Times are the race's, passed in."""

    def __init__(self, view: RaceView, numbers: Iterator[int]) -> None:
        assert view.you is not None
        rows, cols = view.known.rows, view.known.cols
        self.square = view.lanterns.get(view.you, view.square)
        self._view = view
        self._numbers = numbers
        self._sky = Terrain(rows, cols, all_known(bytes(rows * cols)))
        self._pace = Pace(view.rules.pace)
        self.intent = Intent(self._pace.interval)

    @property
    def settled(self) -> bool:
        return self.intent.is_idle

    def next_at(self, now: int) -> int:
        """When there may be something to send, if no key comes first."""
        return self._pace.due if self._pace.due > now else self.intent.next_change(now)

    def next_command(self, now: int) -> m.Command | None:
        if not self._view.can_fly:
            self.intent.stop()
        if now < self._pace.due:
            return None
        ground = Ground(self._sky, self.square, is_certain=True, awaits_answers=False, sees_forks=True, remembers=True)
        if not (step := self.intent.next_step(ground, now)):
            return None
        self._pace.spend(now, self._pace.interval)
        self.square, _ = self._sky.step(self.square, step.direction)
        return m.Move(next(self._numbers), step.direction.value, fly=True)
