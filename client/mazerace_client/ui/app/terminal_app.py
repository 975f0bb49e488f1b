"""The terminal: a stack of screens on one prompt_toolkit application. It keeps no global state."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, Protocol

from prompt_toolkit.application import Application
from prompt_toolkit.input import Input
from prompt_toolkit.layout import Layout
from prompt_toolkit.layout.screen import Char
from prompt_toolkit.output import ColorDepth, Output

from mazerace.clock import now
from mazerace.text import MAX_CHAT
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
_KEYS_WAITING = 4 * MAX_CHAT
_NEWS_EVERY = 0.025  # Seconds between frames that only show what others did. A key is always painted at once.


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

    def strike(self, stroke: Stroke) -> None: ...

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
    def __init__(self, input: Input, output: Output, theme: str, ascii: bool, depth: ColorDepth) -> None:
        shades = depth in (ColorDepth.DEPTH_8_BIT, ColorDepth.DEPTH_24_BIT)
        self.styles = Styles(Theme(theme if shades else "plain", ascii))
        self.screens: list[Drawable] = []
        self.repaint_key: str | None = "c-l"
        self.suspend: Callable[[], None] | None = None  # What Ctrl-Z does, where there is a shell to go back to.
        self._modes = TerminalModes(output)
        self._first_drawn_at: float | None = None
        self._frame: Canvas | None = None
        self._ending = False
        self._leaving: _Leaving | None = None
        self._paused = self._missed = False
        self._keys: deque[Stroke | Release | Paste | Click] = deque()
        self._held = HeldKeys()
        self._pressed_on: Drawable | None = None  # The screen that had the latest press, and so gets its repeats.
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = self._drawn_at = 0.0
        self._fault: BaseException | None = None
        frames = Frames(self._next_rows, lambda: self.application.renderer.last_rendered_screen, self._modes.escapes)
        self.application: Application[None] = Application(
            Layout(frames),
            full_screen=True,
            erase_when_done=True,
            input=Keyboard(input, self._take),
            output=output,
            color_depth=depth,
            include_default_pygments_style=False,
            max_render_postpone_time=None,
        )
        self.application.ttimeoutlen = 0.04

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
            if self._timer:
                self._timer.cancel()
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
            self.refresh()

    def screens_changed(self) -> None:
        """Call this when a screen comes, goes, or takes keys again."""
        if self._pressed_on and self._pressed_on not in self.screens[-1:]:
            self._pressed_on.release(None)
        asyncio.get_running_loop().call_soon(self._pass_keys)
        self.refresh()

    def refresh(self) -> None:
        self._missed = self._paused
        if not self._paused:
            self.application.invalidate()

    def pause(self, paused: bool) -> None:
        """While paused nothing is drawn, and afterwards only how things stand by then."""
        self._paused = paused
        if self._missed:
            self.refresh()

    def refresh_soon(self) -> None:
        self._refresh_at(self._drawn_at + _NEWS_EVERY)

    def frame(self, width: int, height: int) -> Canvas:
        canvas = Canvas(width, height, self.styles)
        loop = asyncio.get_running_loop()
        self._drawn_at = loop.time()
        if self._timer:
            self._timer.cancel()
            self._timer = None
        try:
            self._draw(canvas)
        except Exception as error:  # prompt_toolkit would print it over the screen and carry on.
            self.fail(error)
        if canvas.stale_in is not None:
            self._refresh_at(self._drawn_at + canvas.stale_in / 1000)
        return canvas

    def _next_rows(self, width: int, height: int) -> list[list[Char]]:
        if self.application.is_done or (self._first_drawn_at is None and not self.screens):
            return []  # The first screen is a moment away, or the last has gone.
        if self._leaving:
            return self._last_rows(width, height)
        self._modes.ask_for_releases(True)
        if self._first_drawn_at is None:
            self._first_drawn_at = asyncio.get_running_loop().time()
            self._modes.measure_symbols(self.styles.theme.ascii)
        if any(screen.closed for screen in self._showing()):
            return self._last_rows(width, height)
        if self.screens:
            self._modes.hold_mouse(self.screens[-1].holds_mouse)
        self._frame = self.frame(width, height)
        return self._frame.rows

    def _last_rows(self, width: int, height: int) -> list[list[Char]]:
        blank = Canvas(width, height, self.styles)
        return (self._frame if self._frame and self._frame.area == blank.area else blank).rows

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
        """A distant terminal reports the release of the last key before it hears to stop. The shell would type that."""
        if self._leaving:
            self._leaving = self._leaving._replace(leave=leave)
        elif self._held.hears_releases:
            timeout = asyncio.get_running_loop().call_later(_ANSWER_WITHIN, self._leave)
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
            screen.draw(canvas)

    def _refresh_at(self, when: float) -> None:
        if not self._timer or when < self._timer_due:
            if self._timer:
                self._timer.cancel()
            self._timer, self._timer_due = asyncio.get_running_loop().call_at(when, self.refresh), when

    def _take(self, heard: Decoded) -> None:
        if isinstance(heard, CursorReport) and self._modes.measuring:
            self._take_measurement(heard.column)
        elif isinstance(heard, CursorReport):
            self._leave()
        elif self._leaving:
            return
        elif isinstance(heard, str):
            self._take_key(self._held.press(heard, now()))
        elif heard is TerminalNews.REPORTS_RELEASES:
            self._held.expect_releases()
        elif heard is TerminalNews.LOST_FOCUS:
            self._forget_held_keys()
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
            self.styles = Styles(Theme(self.styles.theme.name, wide_symbols=True))
            self._repaint()
        if self._ending:
            self.quit()

    def _repaint(self) -> None:
        self.application.renderer.erase(leave_alternate_screen=False)
        self.application.output.cursor_goto(0, 0)  # Whatever spoilt the screen may have put it out of place.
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
                screen.strike(heard)
        except Exception as error:  # prompt_toolkit would print it over the screen and carry on.
            self.fail(error)
        self.refresh()
