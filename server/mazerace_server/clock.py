"""The server's clock. Only the parts that do I/O read it: the rest are told the time."""

import time

NEVER = 2**62


def now() -> int:
    return time.monotonic_ns() // 1_000_000
