"""Long work, cut into slices, so that a command can show progress and a server can serve others meanwhile."""

from collections.abc import Callable, Generator
from typing import TypeVar

T = TypeVar("T")

# Yields the share done, from 0 to 1, after each slice, and returns the result.
Work = Generator[float, None, T]


def finish(work: Work[T], progress: Callable[[float], object] | None = None) -> T:
    """Run `work` to its end."""
    while True:
        try:
            share = next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
        if progress:
            progress(share)
