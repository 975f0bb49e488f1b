"""Form: how a player is running against par, as speedcubers count it."""

from collections.abc import Sequence
from math import inf

RUNS = 5


def form(ratios: Sequence[float | None]) -> float | None:
    """Of the last five runs, each as time over par, the mean of the middle three. None is a run that was left."""
    middle = sorted(inf if ratio is None else ratio for ratio in ratios[-RUNS:])[1:-1]
    return sum(middle) / len(middle) if len(ratios) >= RUNS and inf not in middle else None
