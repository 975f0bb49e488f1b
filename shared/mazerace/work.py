"""Long work, cut into slices, so that a command can show progress and a server can serve others meanwhile."""

from collections.abc import Callable, Generator, Iterator

# Yields the share done, from 0 to 1, after each slice, and returns the result.
type Work[T] = Generator[float, None, T]


class Slices[T]:
    """Lets a `for` loop step through work. When the loop has ended, `result` is there."""

    result: T

    def __init__(self, work: Work[T]) -> None:
        self._work = work

    def __iter__(self) -> Iterator[float]:
        self.result = yield from self._work


def finish[T](work: Work[T], progress: Callable[[float], object] | None = None) -> T:
    """Run `work` to its end."""
    for share in (slices := Slices(work)):
        if progress:
            progress(share)
    return slices.result
