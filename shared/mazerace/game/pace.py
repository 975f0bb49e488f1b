"""The pace: how soon a racer may move again. The server enforces it, and a client keeps it with the same sums."""

# How early a move may arrive, in milliseconds, since a network bunches up moves that were sent evenly.
ALLOWANCE = 150


class Pace:
    def __init__(self, moves_a_second: int, starts_at: int = 0) -> None:
        self.interval = -(-1000 // moves_a_second)
        self.due = starts_at

    def allows(self, now: int) -> bool:
        return now >= 0 and now >= self.due - ALLOWANCE

    def spend(self, now: int, cost: int) -> int:
        """Take `cost` milliseconds, and return when they began. An early move counts from when it was due."""
        began = max(now, self.due)
        self.due = began + cost
        return began
