"""Whether the player is looking at the game, as far as the terminal tells."""

from mazerace.clock import NEVER

_RECENT = 10_000


class Attention:
    def __init__(self) -> None:
        self.has_focus: bool | None = None  # None until the terminal says.
        self.pressed_at = -NEVER

    def may_be_elsewhere(self, now: int) -> bool:
        if self.has_focus is None:
            return now - self.pressed_at > _RECENT
        return not self.has_focus
