"""When the next frame is drawn: at once for a key, soon for anything else, and never while the terminal is behind."""

import asyncio
from collections.abc import Callable

from mazerace_client.ui.app.backlog import Backlog
from mazerace_client.ui.drawing.canvas import FRAME

_ANSWER_WITHIN = 3  # seconds. After that the answers are taken to be lost.


class FrameTimer:
    def __init__(self, ask_for_frame: Callable[[], None]) -> None:
        self.backlog = Backlog()
        self._ask_for_frame = ask_for_frame
        self._is_paused = self._missed = False
        self._timer: asyncio.TimerHandle | None = None
        self._giving_up: asyncio.TimerHandle | None = None
        self._drawn_at = self._due = 0.0

    def now(self) -> None:
        self._missed = self._is_paused or self.backlog.is_full
        if not self._missed:
            self._ask_for_frame()
        elif self.backlog.is_full and not self._giving_up:
            self._giving_up = asyncio.get_running_loop().call_later(_ANSWER_WITHIN, self.forget_backlog)

    def soon(self) -> None:
        self.after(FRAME)

    def after(self, milliseconds: int) -> None:
        """Counted from the last frame. If another is due sooner, that one will do."""
        due = self._drawn_at + milliseconds / 1000
        if self._timer and self._due <= due:
            return
        if self._timer:
            self._timer.cancel()
        self._timer, self._due = asyncio.get_running_loop().call_at(due, self.now), due

    def begin_frame(self) -> None:
        now = asyncio.get_running_loop().time()
        is_on_time = self._timer and 0 <= now - self._due < FRAME / 2000
        self._drawn_at = self._due if is_on_time else now  # So that a timer's lateness does not add up.
        self.stop()

    def pause(self, paused: bool) -> None:
        """While paused nothing is drawn, and afterwards only how things stand by then."""
        self._is_paused = paused
        if self._missed:
            self.now()

    def hear_answer(self) -> None:
        self.backlog.hear_answer()
        self._go_on()

    def forget_backlog(self) -> None:
        self.backlog.forget()
        self._go_on()

    def stop(self) -> None:
        for timer in (self._timer, self._giving_up):
            if timer:
                timer.cancel()
        self._timer = self._giving_up = None

    def _go_on(self) -> None:
        if self._giving_up:
            self._giving_up.cancel()
            self._giving_up = None
        if self._missed:
            self.now()
