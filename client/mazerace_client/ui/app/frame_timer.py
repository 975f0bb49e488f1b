"""When the next frame is drawn: at once for a key, soon for anything else, and never while the terminal is behind."""

import asyncio
import time
from collections.abc import Callable
from typing import NamedTuple

from mazerace_client.ui.app.backlog import Backlog
from mazerace_client.ui.drawing.canvas import FRAME

_ANSWER_WITHIN = 3  # seconds. After that the answers are taken to be lost.
_KEY_SLACK = 0.003  # seconds. At the usual pace a key comes every third frame, and its frame then serves for both.


class Shares(NamedTuple):
    """Of a process's time, where it has other work. Frames for keys have their own, and never wait behind the rest."""

    for_keys: float
    for_the_rest: float


class FrameTimer:
    """`draw` is told whether only the clock needs it. With `shares`, drawing rests after each frame."""

    def __init__(self, draw: Callable[[bool], None]) -> None:
        self.backlog = Backlog()
        self.shares: Callable[[], Shares] | None = None
        self._draw = draw
        self._is_for_key = False
        self._keys_rest_until = self._others_rest_until = 0.0
        self._is_paused = self._missed = False
        self._frame: asyncio.Handle | None = None
        self._tick: asyncio.Handle | None = None
        self._giving_up: asyncio.Handle | None = None
        self._drawn_at = self._due = 0.0

    def now(self) -> None:
        """Once whatever else is waiting has been dealt with, such as the rest of a burst of keys."""
        if self._frame and self._is_for_key:
            return
        _cancel(self._frame)
        loop = asyncio.get_running_loop()
        self._is_for_key, self._due = True, self._keys_rest_until
        is_resting = self._due > loop.time()
        self._frame = loop.call_at(self._due, self._draw_frame) if is_resting else loop.call_soon(self._draw_frame)

    def after(self, milliseconds: int = FRAME) -> None:
        """Counted from the last frame. If another is due sooner, that one will do."""
        due = max(self._drawn_at + max(milliseconds, FRAME) / 1000, self._others_rest_until)
        if not (self._frame and (self._is_for_key or self._due <= due)):
            self._draw_at(due)

    def tick_after(self, milliseconds: int) -> None:
        _cancel(self._tick)
        self._tick = asyncio.get_running_loop().call_later(milliseconds / 1000, self._draw_clock)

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
        for timer in (self._frame, self._tick, self._giving_up):
            _cancel(timer)

    def _draw_frame(self) -> None:
        self._frame = None
        if self._may_draw():
            _cancel(self._tick)
            now, used, is_for_key = asyncio.get_running_loop().time(), time.process_time(), self._is_for_key
            is_on_time = not is_for_key and 0 <= now - self._due < FRAME / 2000
            self._drawn_at = self._due if is_on_time else now + _KEY_SLACK  # So that lateness does not add up.
            self._draw(False)
            # Windows counts a process's time in ticks that are longer than a frame takes.
            cost = min(time.process_time() - used, asyncio.get_running_loop().time() - now)
            if self.shares and is_for_key:
                self._keys_rest_until = now + cost / self.shares().for_keys
            elif self.shares:
                self._others_rest_until = now + cost / self.shares().for_the_rest
                # This frame asked for the next before its cost was known.
                if self._frame and not self._is_for_key and self._due < self._others_rest_until:
                    self._draw_at(self._others_rest_until)

    def _draw_at(self, due: float) -> None:
        _cancel(self._frame)
        self._is_for_key = False
        self._frame, self._due = asyncio.get_running_loop().call_at(due, self._draw_frame), due

    def _draw_clock(self) -> None:
        is_frame_near = self._frame and self._due - asyncio.get_running_loop().time() < 2 * FRAME / 1000
        if not (is_frame_near or self._missed) and self._may_draw():
            self._draw(True)

    def _may_draw(self) -> bool:
        self._missed = self._is_paused or self.backlog.is_full
        if self.backlog.is_full and not self._giving_up:
            self._giving_up = asyncio.get_running_loop().call_later(_ANSWER_WITHIN, self.forget_backlog)
        return not self._missed

    def _go_on(self) -> None:
        _cancel(self._giving_up)
        self._giving_up = None
        if self._missed:
            self.now()


def _cancel(timer: asyncio.Handle | None) -> None:
    if timer:
        timer.cancel()
