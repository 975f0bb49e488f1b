"""The clock. Only code that does I/O reads it: the rest is told the time."""

import time

NEVER = 2**62


def now() -> int:
    """Milliseconds, from no particular moment."""
    return time.monotonic_ns() // 1_000_000
