"""Put frames on the terminal, in place of prompt_toolkit's renderer, which would go through every cell of each."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

from prompt_toolkit.application import Application
from prompt_toolkit.layout import Layout
from prompt_toolkit.output import ColorDepth, Output
from prompt_toolkit.renderer import Renderer
from prompt_toolkit.styles import DEFAULT_ATTRS, DummyStyle

from mazerace_client.ui.app.backlog import QUESTION, Backlog
from mazerace_client.ui.app.terminal_modes import takes_escapes
from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.changes import as_escapes, changed_stretches


class Frames(Renderer):
    """`draw` is given the width, the height and what is on the terminal. It returns None if there is nothing new."""

    def __init__(
        self, output: Output, draw: Callable[[int, int, Canvas | None], Canvas | None], backlog: Backlog
    ) -> None:
        self._draw, self._backlog = draw, backlog
        self._takes_escapes = takes_escapes(output)
        self._shown: Canvas | None = None
        self._has_screen = False
        super().__init__(DummyStyle(), output, full_screen=True)

    def render(self, app: Application[Any], layout: Layout, is_done: bool = False) -> None:
        output = self.output
        if not self._has_screen:
            self._has_screen = True
            output.enter_alternate_screen()
            output.enable_bracketed_paste()
            output.reset_cursor_key_mode()
            output.disable_autowrap()
            output.hide_cursor()
        size = output.get_size()
        if self._shown and self._shown.area != Area(0, 0, size.columns, size.rows):
            self._shown = None
        if canvas := self._draw(size.columns, size.rows, self._shown):
            self._show(canvas)
        output.flush()

    def erase(self, leave_alternate_screen: bool = True) -> None:
        if self._has_screen:
            self.output.reset_attributes()
            self.output.erase_screen()
        self.reset(leave_alternate_screen=leave_alternate_screen)

    def reset(self, _scroll: bool = False, leave_alternate_screen: bool = True) -> None:
        """The next frame is written whole."""
        self._shown = None
        if self._has_screen and leave_alternate_screen:
            self._has_screen = False
            self.output.enable_autowrap()
            self.output.quit_alternate_screen()
            self.output.disable_bracketed_paste()
        super().reset(_scroll, leave_alternate_screen)

    def _show(self, canvas: Canvas) -> None:
        before, self._shown = self._shown, canvas
        if not before or bool(before.cursor) != bool(canvas.cursor):
            (self.output.show_cursor if canvas.cursor else self.output.hide_cursor)()
        if not self._takes_escapes:
            self._show_by_calls(before, canvas)
            return
        text = as_escapes(before, canvas)
        self.output.write_raw(text + QUESTION if self._backlog.add(len(text)) else text)

    def _show_by_calls(self, before: Canvas | None, canvas: Canvas) -> None:
        """For the older Windows console, which is given the plain theme."""
        output = self.output
        for x, y, cells in changed_stretches(before, canvas):
            output.cursor_goto(y, x)
            for style, run in groupby(cells, lambda cell: cell.style):
                attributes = DEFAULT_ATTRS._replace(bold=style.bold, reverse=style.reverse)
                output.set_attributes(attributes, ColorDepth.DEPTH_4_BIT)
                output.write("".join(cell.char for cell in run))
        output.reset_attributes()
        x, y = canvas.cursor or (0, 0)
        output.cursor_goto(y, x)
