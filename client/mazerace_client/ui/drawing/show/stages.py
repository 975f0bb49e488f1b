"""When each part of the results is shown: the playback, the counting of points, and at a match's end the podium."""

from mazerace.clock import NEVER
from mazerace_client.ui.drawing.show.podium import REVEALED_AFTER
from mazerace_client.ui.drawing.show.round_show import RoundShow

_COUNT_AFTER, _COUNT_TIME = 500, 1200  # How long the table stands as it was, and how long its points take to count.
_LAST_TABLE_TIME = 4500


class Stages:
    """Without `motion`, the points are counted and the podium is revealed at once."""

    def __init__(self, playback: RoundShow, motion: bool) -> None:
        self._playback, self._motion = playback, motion
        self._chosen_time: int | None = None  # When the podium began, if a key has had a say in it.

    def counted_share(self, time: int) -> float:
        share = (time - self._playback.ends_at - _COUNT_AFTER) / _COUNT_TIME
        return min(max(share, 0), 1) if self._motion else 1

    def since_podium(self, time: int) -> int:
        """Negative while the last round's table is shown."""
        began = self._playback.ends_at + _LAST_TABLE_TIME if self._chosen_time is None else self._chosen_time
        return time - began if time < began or self._motion else time - began + REVEALED_AFTER

    def podium_in(self, time: int) -> int | None:
        """How long it is until the podium comes by itself, if it will."""
        since = self.since_podium(time)
        return -since if since < 0 and self._chosen_time is None else None

    def is_revealed(self, time: int) -> bool:
        return self.since_podium(time) >= REVEALED_AFTER

    def hurry(self, time: int) -> bool:
        """On to the podium, and then to the end of its reveal. Returns whether there was anything left to hurry."""
        if self.podium_in(time):
            self._chosen_time = time
        elif self.since_podium(time) >= 0 and not self.is_revealed(time):
            self._chosen_time = time - REVEALED_AFTER
        else:
            return False
        return True

    def turn_page(self, time: int) -> None:
        """Between the podium and the last round's table."""
        self._chosen_time = NEVER if self.since_podium(time) >= 0 else time - REVEALED_AFTER
