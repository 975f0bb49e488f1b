"""How hard the server is working, and so how much it holds back. It is told the time, in milliseconds."""

from enum import IntEnum

from mazerace_server import limits


class Load(IntEnum):
    QUIET = 0  # Every report is sent at once.
    BUSY = 1  # What rivals do rides on the next report.
    FULL = 2  # Newcomers are refused, and par waits until its race is over.


# The share of a core at which each level begins, and that at which it ends. A level saves work, so the two lie apart.
_BEGINS = {Load.BUSY: 0.4, Load.FULL: limits.FULL_AT / 100}
_ENDS = {Load.BUSY: 0.15, Load.FULL: 0.8}
LATE = 25  # A timer that is this late shows that the loop is behind.


class LoadGauge:
    """It moves a level at a reading, so nobody is refused until sending less has been tried."""

    def __init__(self) -> None:
        self.load = Load.QUIET
        self.moves = 0  # Since the last reading.

    def read(self, elapsed: int, worked: float, late: int) -> None:
        """In the last `elapsed` ms the loop used `worked` ms of a core, and this reading is `late` ms overdue."""
        moves, self.moves = self.moves, 0
        # A server that has to share its core never uses all of one, but it runs late.
        share = 1.0 if late >= LATE else worked / max(elapsed, 1)
        if moves * 1000 < limits.FEW_MOVES * elapsed:
            share = 0.0  # Whatever keeps it busy, it is not the racers.
        if self.load < Load.FULL and share >= _BEGINS[Load(self.load + 1)]:
            self.load = Load(self.load + 1)
        elif self.load > Load.QUIET and share < _ENDS[self.load]:
            self.load = Load(self.load - 1)
