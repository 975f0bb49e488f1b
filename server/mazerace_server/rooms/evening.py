"""The score across all the matches of a room, kept for those who leave and come back too."""

from collections import Counter
from collections.abc import Mapping

from mazerace_server.rooms.seating import Seat

_MOST_KEPT = 500


def _key(seat: Seat) -> tuple[str, str]:
    return (seat.person.identity or seat.person.token if seat.person else ""), seat.name


class Evening:
    def __init__(self) -> None:
        self._points: Counter[tuple[str, str]] = Counter()
        self._wins: Counter[tuple[str, str]] = Counter()

    def add_match(self, points: Mapping[Seat, int]) -> None:
        for seat, own in points.items():
            self._points[_key(seat)] += own
            self._wins[_key(seat)] += len(points) > 1 and own == max(points.values())
        for key in list(self._points)[:-_MOST_KEPT]:
            del self._points[key], self._wins[key]

    def score(self, seat: Seat) -> tuple[int, int]:
        """Points, and matches won."""
        return self._points[_key(seat)], self._wins[_key(seat)]

    def rename(self, seat: Seat, old_name: str) -> None:
        for counts in (self._points, self._wins):
            if (old := (_key(seat)[0], old_name)) in counts:
                counts[_key(seat)] = counts.pop(old)
