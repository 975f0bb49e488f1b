"""How hard the server is working, and so how much it holds back. It is told the time, in milliseconds."""

from enum import IntEnum

from mazerace_server import limits


class Load(IntEnum):
    QUIET = 0  # Every report is sent at once.
    BUSY = 1  # What rivals do rides on the next report.
    STRETCHED = 2  # Work that nobody is waiting for is put off.
    PRESSED = 3  # The answer to a move that shows nothing new rides on the next report too.
    FULL = 4  # Newcomers are refused.


# The share of a core at which each level begins, and that at which it ends. A level saves work, so the two lie apart.
_SHARES = {
    Load.BUSY: (0.4, 0.15),
    Load.STRETCHED: (0.7, 0.45),
    Load.PRESSED: (0.88, 0.7),
    Load.FULL: (limits.FULL_AT / 100, 0.8),
}
LATE = 25  # A timer that is this late shows that the loop is behind.
_SURGE_MOVES, _SURGE_WITHIN = 250, 50


class LoadGauge:
    """Past STRETCHED it rises a level at a reading, so that each saving is tried before the next."""

    def __init__(self) -> None:
        self.load = Load.QUIET
        self._moves = 0  # Since the last reading.
        self._counted_from = 0

    def count_move(self, now: int) -> None:
        """A surge cannot wait for the next reading: by then, moves would have piled up too fast for the pace."""
        self._moves += 1
        if self._moves % _SURGE_MOVES == 1:
            self._counted_from = now
        elif not self._moves % _SURGE_MOVES and not self.load and now - self._counted_from < _SURGE_WITHIN:
            self.load = Load.STRETCHED

    def read(self, elapsed: int, worked: float, late: int) -> None:
        """In the last `elapsed` ms the loop used `worked` ms of a core, and this reading is `late` ms overdue."""
        moves, self._moves = self._moves, 0
        # A server that has to share its core never uses all of one, but it runs late.
        share = 1.0 if late >= LATE else worked / max(elapsed, 1)
        if moves * 1000 < limits.FEW_MOVES * elapsed:
            share = 0.0  # Whatever keeps it busy, it is not the racers.
        reached = max((load for load, (begins, _) in _SHARES.items() if share >= begins), default=Load.QUIET)
        if reached > self.load:
            self.load = min(reached, Load(max(self.load + 1, Load.STRETCHED)))
        elif self.load > Load.QUIET and share < _SHARES[self.load][1]:
            self.load = Load(self.load - 1)
