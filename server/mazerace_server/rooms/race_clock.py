"""A race's clock, which reads 0 at the start. It is told the server's time."""


class RaceClock:
    def __init__(self) -> None:
        self.zero: int | None = None  # When it reads 0. None until it is started.
        self._paused_at: int | None = None

    @property
    def is_started(self) -> bool:
        return self.zero is not None

    @property
    def is_paused(self) -> bool:
        return self._paused_at is not None

    def read(self, now: int) -> int:
        if self.zero is None:
            return 0
        return (now if self._paused_at is None else self._paused_at) - self.zero

    def when(self, time: int) -> int:
        """The server's time at which a running clock reads `time`."""
        assert self.zero is not None
        return self.zero + time

    def set(self, time: int, now: int) -> None:
        """Make it read `time` now, and run on from there."""
        self.zero, self._paused_at = now - time, None

    def pause(self, paused: bool, now: int) -> None:
        self.set(self.read(now), now)
        if paused:
            self._paused_at = now
