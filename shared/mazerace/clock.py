"""The clock. Only code that does I/O reads it: the rest is told the time."""

import time
from datetime import date

NEVER = 2**62


def now() -> int:
    """Milliseconds, from no particular moment."""
    return time.monotonic_ns() // 1_000_000


def today() -> str:
    """The date on this machine, such as 2027-01-31."""
    return date.today().isoformat()
