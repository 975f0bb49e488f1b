"""How the server's clock stands to this machine's. Times are passed in, in milliseconds."""

from collections import deque
from typing import NamedTuple

_PINGS_KEPT = 30


class _Bounds(NamedTuple):
    """The server's clock is at least `least` ahead of ours, and at most `most`."""

    least: int
    most: int


class ServerClock:
    """The server read its clock at some time between a ping and its answer.

    So each ping bounds the difference, and one that was held up, in either direction, only gives looser bounds.
    """

    def __init__(self) -> None:
        self.round_trip = 0  # The quickest way there, and the quickest way back.
        self._ahead = 0
        self._pings: deque[_Bounds] = deque(maxlen=_PINGS_KEPT)

    def hear(self, sent: int, server_time: int, answered: int) -> None:
        self._pings.append(_Bounds(least=server_time - max(answered, sent), most=server_time - sent))
        while (least := max(ping.least for ping in self._pings)) > (most := min(ping.most for ping in self._pings)):
            self._pings.popleft()  # They disagree, so a clock has drifted or a machine has slept.
        self._ahead, self.round_trip = (least + most) // 2, most - least

    def as_ours(self, server_time: int) -> int:
        return server_time - self._ahead
