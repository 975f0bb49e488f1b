"""The terminal: a stack of screens on one prompt_toolkit application. It keeps no global state."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Coroutine
from typing import Any, Protocol, TypeVar

from prompt_toolkit.application import Application
from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.output import ColorDepth, Output

from mazerace.text import MAX_CHAT
from mazerace_client.ui.app.keymap import key_name
from mazerace_client.ui.drawing.canvas import Canvas
from mazerace_client.ui.drawing.styles import Styles
from mazerace_client.ui.drawing.theme import Theme

T = TypeVar("T")

SMALLEST = (40, 12)
_NOT_KEYS = (Keys.Ignore, Keys.CPRResponse, Keys.Vt100MouseEvent, Keys.WindowsMouseEvent)
_KEYS_WAITING = 4 * MAX_CHAT
_NEWS_EVERY = 0.025  # Seconds between frames that only show what others did. A key is always painted at once.


class Drawable(Protocol):
    see_through: bool

    @property
    def takes_keys(self) -> bool:
        """False while the screen is closing, or is opening another. Keys then wait for whichever comes next."""

    def is_cancelled_by(self, key: str) -> bool:
        """Whether this key ends the wait that the screen stands for."""

    def draw(self, canvas: Canvas) -> None: ...

    def press(self, key: str) -> None: ...


class TerminalApp:
    def __init__(self, input: Input, output: Output, theme: str, ascii: bool, depth: ColorDepth) -> None:
        shades = depth in (ColorDepth.DEPTH_8_BIT, ColorDepth.DEPTH_24_BIT)
        self.styles = Styles(Theme(theme if shades else "plain", ascii))
        self.screens: list[Drawable] = []
        self._paused = self._missed = False
        self._keys: deque[str] = deque()
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = self._drawn_at = 0.0
        self._fault: Exception | None = None
        bindings = KeyBindings()
        bindings.add(Keys.Any, eager=True)(self._take_key)
        bindings.add(Keys.BracketedPaste)(self._take_key)
        self.application: Application[None] = Application(
            Layout(_Frames(self)),
            key_bindings=bindings,
            full_screen=True,
            erase_when_done=True,
            input=input,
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
            task.add_done_callback(lambda _: self.quit())
            asyncio.get_running_loop().call_later(0.05, self._warm_up)

        try:
            await self.application.run_async(started, set_exception_handler=False, handle_sigint=False)
        except EOFError:
            pass  # The terminal has gone.
        finally:
            self._keys.clear()
            task.cancel()
            await asyncio.wait([task])
            if self._timer:
                self._timer.cancel()
        if error := self._fault or (None if task.cancelled() else task.exception()):
            raise error

    def quit(self) -> None:
        if self.application.is_running and not self.application.is_done:
            self.application.exit()

    def screens_changed(self) -> None:
        """Call this when a screen comes, goes, or takes keys again."""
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
            self._fail(error)
        if canvas.stale_in is not None:
            self._refresh_at(self._drawn_at + canvas.stale_in / 1000)
        return canvas

    def _fail(self, error: Exception) -> None:
        self._fault = self._fault or error
        asyncio.get_running_loop().call_soon(self.quit)

    def _draw(self, canvas: Canvas) -> None:
        area = canvas.area
        if area.width < SMALLEST[0] or area.height < SMALLEST[1]:
            sentence = "This terminal is too small: make it at least {}x{}, or press Ctrl-C to quit.".format(*SMALLEST)
            canvas.write(area, canvas.wrap([(sentence, self.styles.normal)], area.width))
            return
        solid = max((depth for depth, screen in enumerate(self.screens) if not screen.see_through), default=0)
        for screen in self.screens[solid:]:
            screen.draw(canvas)

    def _refresh_at(self, when: float) -> None:
        if not self._timer or when < self._timer_due:
            if self._timer:
                self._timer.cancel()
            self._timer, self._timer_due = asyncio.get_running_loop().call_at(when, self.refresh), when

    def _warm_up(self) -> None:
        """prompt_toolkit takes 10 ms to merge its bindings at the first key, so let that key not be the player's."""
        if self.application.is_running:
            self.application.key_processor.feed(KeyPress(Keys.Ignore))
            self.application.key_processor.process_keys()

    def _take_key(self, event: KeyPressEvent) -> object:
        key = event.key_sequence[0].key
        if key == Keys.ControlC:
            self.quit()
        pasted = "".join(filter(str.isprintable, event.data[:_KEYS_WAITING])) if key == Keys.BracketedPaste else None
        for name in map(key_name, [key] if pasted is None else pasted):
            if self.screens and self.screens[-1].is_cancelled_by(name):
                self._keys.clear()  # They were typed for a screen that will not come now.
                self._press(name)
            elif key not in _NOT_KEYS and len(self._keys) < _KEYS_WAITING:
                self._keys.append(name)
        self._pass_keys()
        return NotImplemented  # Nothing to draw until a screen has had the key.

    def _pass_keys(self) -> None:
        while self._keys and self.screens and self.screens[-1].takes_keys:
            self._press(self._keys.popleft())

    def _press(self, key: str) -> None:
        try:
            self.screens[-1].press(key)
        except Exception as error:  # prompt_toolkit would print it over the screen and carry on.
            self._fail(error)
        self.refresh()


class _Frames(Window):
    """Hands prompt_toolkit only the rows that changed, since it compares all that it is given cell by cell."""

    def __init__(self, app: TerminalApp) -> None:
        super().__init__()
        self._app = app
        self._rows: list[list[Char]] = []

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        if not self._app.screens and not self._rows:
            return  # The first screen is a moment away.
        rows = self._app.frame(write_position.width, write_position.height).rows
        last = self._app.application.renderer.last_rendered_screen if self._rows else None
        if last:
            last.data_buffer.clear()
        for y, row in enumerate(rows):
            if not last or row != self._rows[y]:
                screen.data_buffer[y] = defaultdict(Char, enumerate(row))
                if last:
                    last.data_buffer[y] = defaultdict(Char, enumerate(self._rows[y]))
        self._rows = rows
        screen.height = len(rows)
