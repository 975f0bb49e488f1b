"""Watch a replay: the engine runs it again, and one viewer hears the reports that it would have heard live."""

from collections.abc import Iterator

from mazerace.game.actions import Action
from mazerace.game.events import Event, Stepped
from mazerace.protocol.race_view import RaceViewer
from mazerace.protocol.visibility import Visibility
from mazerace.replays.verify import VerifiedReplay

_SLICE = 256


class Playback:
    """Through the fog of the racer with index `viewpoint`, or with the whole maze open if that is None.

    `steps` holds every step so far, in order.
    """

    _time: int
    _entries: Iterator[tuple[int, int, int, int]]
    _next: tuple[int, int, int, int] | None

    def __init__(self, verified: VerifiedReplay, viewpoint: int | None = None) -> None:
        self._verified = verified
        self._viewpoint = viewpoint
        self.viewer = RaceViewer()
        self._rewind()

    def seek(self, time: int) -> Iterator[None]:
        """Go to `time`, in slices. Going back starts again from the beginning. It is safe to stop after any slice."""
        if time < self._time:
            self._rewind()
        while self._next and self._next[0] <= time:
            (self._time, index, action, late), self._next = self._next, next(self._entries, None)
            self._show(self.race.advance(self._time))
            self._show(self.race.apply(self.race.racers[index], action, self._time, late))
            if action >= Action.HINT or len(self.race.log.actions) % _SLICE == 0:
                yield
        self._time = time
        self._show(self.race.advance(time))

    def _rewind(self) -> None:
        replay = self._verified.replay
        self.race = self._verified.new_race()
        self.steps: list[Stepped] = []
        self._time = 0
        self._entries = replay.log.entries()
        self._next = next(self._entries, None)
        self._visibility = visibility = Visibility(self.race)
        if self._viewpoint is None:
            visibility.catch_up(visibility.add_watcher(self.viewer.hear, sees_all=True))
        else:
            visibility.catch_up(visibility.add_racer(self.race.racers[self._viewpoint], self.viewer.hear))

    def _show(self, events: list[Event]) -> None:
        self._visibility.show(events)
        self.steps += [event for event in events if isinstance(event, Stepped)]
