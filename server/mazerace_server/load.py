"""How hard the server is working, and so how much it holds back. It is told the time, in milliseconds."""

from enum import IntEnum

from mazerace_server import limits


class Load(IntEnum):
    QUIET = 0  # Every report is sent at once.
    BUSY = 1  # What rivals do rides on the next report.
    PRESSED = 2  # So does the answer to a move that shows nothing new.
    FULL = 3  # Newcomers are refused.


# The share of a core at which each level begins, and that at which it ends. A level saves work, so the two lie apart.
_SHARES = {Load.BUSY: (0.4, 0.15), Load.PRESSED: (0.8, 0.45), Load.FULL: (limits.FULL_AT / 100, 0.8)}
LATE = 25  # A timer that is this late shows that the loop is behind.


class LoadGauge:
    """It takes two readings to get to FULL, so one slow moment turns nobody away."""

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
        reached = max((load for load, (begins, _) in _SHARES.items() if share >= begins), default=Load.QUIET)
        if reached > self.load:
            self.load = reached if self.load >= Load.PRESSED else min(reached, Load.PRESSED)
        elif self.load > Load.QUIET and share < _SHARES[self.load][1]:
            self.load = Load(self.load - 1)
