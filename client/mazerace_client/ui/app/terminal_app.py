"""The terminal: a stack of screens on one prompt_toolkit application. It keeps no global state."""

import asyncio
import sys
from collections import deque
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, Protocol

from prompt_toolkit.application import Application
from prompt_toolkit.input import Input
from prompt_toolkit.layout import Layout, Window
from prompt_toolkit.output import ColorDepth, Output

from mazerace.clock import now
from mazerace.text import MAX_CHAT
from mazerace_client.ui.app.attention import Attention
from mazerace_client.ui.app.frame_timer import FrameTimer, Shares
from mazerace_client.ui.app.frames import Frames
from mazerace_client.ui.app.held_keys import HeldKeys, Stroke
from mazerace_client.ui.app.key_events import Click, CursorReport, Decoded, Paste, Release, TerminalNews
from mazerace_client.ui.app.keyboard import Keyboard
from mazerace_client.ui.app.terminal_modes import TerminalModes
from mazerace_client.ui.drawing.canvas import Canvas
from mazerace_client.ui.drawing.styles import Styles
from mazerace_client.ui.drawing.theme import Theme

SMALLEST = (40, 12)
DUMB_TERMINAL = "TERM is dumb, which says that this terminal cannot draw: use another, or set TERM=xterm-256color."
_ANSWER_WITHIN = 0.5  # seconds
_CATCH_UP_WITHIN = 3
_KEYS_WAITING = 4 * MAX_CHAT


class Drawable(Protocol):
    see_through: bool
    holds_mouse: bool

    @property
    def closed(self) -> bool:
        """It is about to go, and what it showed may have gone already."""

    @property
    def shares_a_server(self) -> bool:
        """Whether suspending the game would leave others waiting, or lose the player's seat."""

    @property
    def takes_keys(self) -> bool:
        """False while the screen is closing, or is opening another. Keys then wait for whichever comes next."""

    def is_cancelled_by(self, key: str) -> bool:
        """Whether this key ends the wait that the screen stands for."""

    def draw(self, canvas: Canvas) -> None: ...

    def strike(self, stroke: Stroke) -> bool:
        """Returns whether there may be something new to show."""

    def release(self, key: str | None) -> None:
        """A key has come up. None means any that were down, since the screen will not hear when they do."""

    def paste(self, text: str) -> None: ...

    def point(self, click: Click) -> None: ...

    def notify(self, text: str) -> None: ...


class _Leaving(NamedTuple):
    """The game is waiting for the terminal's last reports, before it ends or is suspended."""

    leave: Callable[[], None]
    timeout: asyncio.TimerHandle


class TerminalApp:
    def __init__(
        self, input: Input, output: Output, theme: str, ascii: bool, depth: ColorDepth, motion: bool = True
    ) -> None:
        name = theme if depth in (ColorDepth.DEPTH_8_BIT, ColorDepth.DEPTH_24_BIT) else "plain"
        self.styles = Styles(Theme(name, ascii, full_colour=depth is ColorDepth.DEPTH_24_BIT, motion=motion))
        self.screens: list[Drawable] = []
        self.repaint_key: str | None = "c-l"
        self.suspend: Callable[[], None] | None = None  # What Ctrl-Z does, where there is a shell to go back to.
        self._modes = TerminalModes(output)
        self._first_drawn_at: float | None = None
        self._ending = self._only_clock = False
        self._leaving: _Leaving | None = None
        self._attention = Attention()
        self._keys: deque[Stroke | Release | Paste | Click] = deque()
        self._held = HeldKeys()
        self._pressed_on: Drawable | None = None  # The screen that had the latest press, and so gets its repeats.
        self._fault: BaseException | None = None
        self.application: Application[None] = Application(
            Layout(Window()),
            full_screen=True,
            erase_when_done=True,
            input=Keyboard(input, self._take),
            output=output,
            color_depth=depth,
            include_default_pygments_style=False,
            terminal_size_polling_interval=0.5 if sys.platform == "win32" else None,  # Elsewhere a resize is told.
        )
        self.application.ttimeoutlen = 0.04
        self._timer = FrameTimer(self._render)
        self.application.renderer = Frames(output, self._next_frame, self._timer.backlog)

    async def run(self, flow: Coroutine[Any, Any, object]) -> None:
        """Show screens until `flow` ends or Ctrl-C is pressed. The terminal is restored before any error is raised."""
        task = asyncio.create_task(flow)

        def started() -> None:
            task.add_done_callback(lambda _: self._end())

        try:
            await self.application.run_async(started, set_exception_handler=False, handle_sigint=False)
        except EOFError, OSError:
            pass  # The terminal has gone.
        finally:
            with suppress(OSError):
                self._modes.restore()
            self._keys.clear()
            task.cancel()
            await asyncio.wait([task])
            self._timer.stop()
            if self._leaving:
                self._leaving.timeout.cancel()
        if error := self._fault or (None if task.cancelled() else task.exception()):
            raise error

    def quit(self) -> None:
        if self.application.is_running and not self.application.is_done:
            self._after_the_last_report(self._exit)

    def fail(self, error: BaseException) -> None:
        """End the game, and have `run` raise this."""
        self._fault = self._fault or error
        asyncio.get_running_loop().call_soon(self.quit)

    def start_task(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run what nobody awaits. If it fails, so does the game."""

        def ended(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and (error := task.exception()):
                self.fail(error)

        task = asyncio.create_task(work)
        task.add_done_callback(ended)
        return task

    @contextmanager
    def terminal_given_back(self) -> Iterator[None]:
        """The terminal is the shell's for the length of this block."""
        self._forget_held_keys()
        self._modes.restore()
        self.application.renderer.erase()
        with self.application.input.cooked_mode():
            yield
        self.take_terminal_again()

    def take_terminal_again(self) -> None:
        """While the game was stopped, the shell may have changed the terminal's modes and written on it."""
        if self.application.is_running:
            self.application.input.raw_mode().__enter__()  # Never left: prompt_toolkit restores the first modes.
            self._modes.restore()
            self.application.renderer.reset()
            self._timer.forget_backlog()
            self.refresh()

    def screens_changed(self) -> None:
        """Call this when a screen comes, goes, or takes keys again."""
        if self._pressed_on and self._pressed_on not in self.screens[-1:]:
            self._pressed_on.release(None)
        asyncio.get_running_loop().call_soon(self._pass_keys)
        self.refresh()

    def refresh(self) -> None:
        self._timer.now()

    def refresh_soon(self) -> None:
        """For what others did, which can share a frame. A key is always painted at once."""
        self._timer.after()

    def pause(self, paused: bool) -> None:
        self._timer.pause(paused)

    def keep_to(self, shares: Callable[[], Shares]) -> None:
        self._timer.shares = shares

    def copy(self, text: str) -> None:
        self._modes.copy(text)

    def call_player(self) -> None:
        """Ring the bell, unless the player is known to be looking."""
        if self._attention.may_be_elsewhere(now()):
            with suppress(OSError):
                self.application.output.bell()

    def frame(self, width: int, height: int) -> Canvas:
        return self._drawn(Canvas(width, height, self.styles), self._draw)

    def _drawn(self, canvas: Canvas, draw: Callable[[Canvas], None]) -> Canvas:
        try:
            draw(canvas)
        except Exception as error:  # prompt_toolkit would print it over the screen and carry on.
            self.fail(error)
        if canvas.stale_in is not None:
            self._timer.after(canvas.stale_in)
        if canvas.tick:
            self._timer.tick_after(canvas.tick.milliseconds)
        return canvas

    def _render(self, only_clock: bool) -> None:
        """Asking prompt_toolkit for a frame would cost three more turns of the event loop."""
        application = self.application
        if application.is_running:
            self._only_clock = only_clock
            with suppress(OSError):  # The terminal has gone, which reading from it will show.
                application.renderer.render(application, application.layout)

    def _next_frame(self, width: int, height: int, shown: Canvas | None) -> Canvas | None:
        only_clock, self._only_clock = self._only_clock, False
        if self.application.is_done or self._leaving or (self._first_drawn_at is None and not self.screens):
            return None  # The first screen is a moment away, or the last has gone.
        self._modes.ask_for_releases(True)
        if self._first_drawn_at is None:
            self._first_drawn_at = asyncio.get_running_loop().time()
            self._modes.measure_symbols(self.styles.theme.ascii)
        if any(screen.closed for screen in self._showing()):
            return None
        if self.screens:
            self._modes.hold_mouse(self.screens[-1].holds_mouse)
        if only_clock and shown and shown.tick:
            return self._drawn(shown.for_tick(), shown.tick.draw)
        return self.frame(width, height)

    def _showing(self) -> list[Drawable]:
        solid = max((depth for depth, screen in enumerate(self.screens) if not screen.see_through), default=0)
        return self.screens[solid:]

    def _end(self) -> None:
        """An answer from the terminal that came after the game had ended would be typed into the shell."""
        self._ending = True
        if self._modes.measuring and self._first_drawn_at is not None:
            asyncio.get_running_loop().call_at(self._first_drawn_at + _ANSWER_WITHIN, self.quit)
        else:
            self.quit()

    def _after_the_last_report(self, leave: Callable[[], None]) -> None:
        """A distant terminal goes on reporting for a while, a key's release for one. The shell would type that."""
        if self._leaving:
            self._leaving = self._leaving._replace(leave=leave)
        elif self._held.hears_releases or self._timer.backlog.awaits_answers:
            patience = _CATCH_UP_WITHIN if self._timer.backlog.is_full else _ANSWER_WITHIN
            timeout = asyncio.get_running_loop().call_later(patience, self._leave)
            self._leaving = _Leaving(leave=leave, timeout=timeout)
            with suppress(OSError):
                self._modes.restore()
                self._modes.ask_for_an_answer()
        else:
            leave()

    def _leave(self) -> None:
        leaving, self._leaving = self._leaving, None
        if leaving:
            leaving.timeout.cancel()
            leaving.leave()

    def _exit(self) -> None:
        if self.application.is_running and not self.application.is_done:
            with suppress(OSError):
                self._modes.restore()
            self.application.exit()

    def _draw(self, canvas: Canvas) -> None:
        area = canvas.area
        if area.width < SMALLEST[0] or area.height < SMALLEST[1]:
            sentence = "This terminal is too small: make it at least {}x{}, or press Ctrl-C to quit.".format(*SMALLEST)
            canvas.write(area, canvas.wrap([(sentence, self.styles.normal)], area.width))
            return
        for screen in self._showing():
            if canvas.tick:  # This screen may cover the clock of the one beneath.
                canvas.again_in(canvas.tick.milliseconds)
            canvas.cursor = canvas.tick = None
            screen.draw(canvas)
        if canvas.theme.has_pixels:
            canvas.cursor = None

    def _take(self, heard: Decoded) -> None:
        if isinstance(heard, CursorReport) and self._modes.measuring:
            self._take_measurement(heard.column)
        elif isinstance(heard, CursorReport):
            self._leave()
        elif heard is TerminalNews.CAUGHT_UP:
            self._timer.hear_answer()
        elif self._leaving:
            return
        elif isinstance(heard, str):
            self._attention.pressed_at = now()
            self._take_key(self._held.press(heard, now()))
        elif heard is TerminalNews.REPORTS_RELEASES:
            self._held.expect_releases()
        elif heard is TerminalNews.LOST_FOCUS:
            self._attention.has_focus = False
            self._forget_held_keys()
        elif heard is TerminalNews.GAINED_FOCUS:
            self._attention.has_focus = True
        elif not isinstance(heard, Release):
            self._queue(heard)
        elif key := self._held.release(heard.key):
            self._queue(Release(key))

    def _take_key(self, stroke: Stroke) -> None:
        if stroke.key == "c-c":
            self.quit()
        elif stroke.key == "c-z" and self.suspend:
            if sharing := [screen for screen in self.screens if screen.shares_a_server]:
                sharing[-1].notify("Ctrl-Z is off on a shared server, where it would lose your seat.")
            else:
                self._after_the_last_report(self.suspend)
        elif stroke.key == self.repaint_key:
            self._repaint()
        elif self.screens and self.screens[-1].is_cancelled_by(stroke.key) and not stroke.is_repeat:
            self._keys.clear()  # They were typed for a screen that will not come now.
            self._pass(stroke)
        else:
            self._queue(stroke)

    def _take_measurement(self, column: int) -> None:
        if self._modes.are_symbols_wide(column):
            self.styles = Styles(self.styles.theme.with_wide_symbols())
            self._repaint()
        if self._ending:
            self.quit()

    def _repaint(self) -> None:
        self.application.renderer.erase(leave_alternate_screen=False)
        self.refresh()

    def _forget_held_keys(self) -> None:
        self._held.forget()
        if self._pressed_on:
            self._pressed_on.release(None)

    def _queue(self, heard: Stroke | Release | Paste | Click) -> None:
        if len(self._keys) < _KEYS_WAITING:
            self._keys.append(heard)
            self._pass_keys()

    def _pass_keys(self) -> None:
        while self._keys and self.screens and self.screens[-1].takes_keys:
            self._pass(self._keys.popleft())

    def _pass(self, heard: Stroke | Release | Paste | Click) -> None:
        screen = self.screens[-1]
        try:
            if isinstance(heard, Release):
                screen.release(heard.key)
                return
            if isinstance(heard, Paste):
                screen.paste(heard.text)
            elif isinstance(heard, Click):
                screen.point(heard)
            elif not heard.is_repeat or screen is self._pressed_on:
                self._pressed_on = screen
                if not screen.strike(heard):
                    self.refresh_soon()
                    return
        except Exception as error:  # prompt_toolkit would print it over the screen and carry on.
            self.fail(error)
        self.refresh()
