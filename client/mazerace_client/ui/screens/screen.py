"""What all screens share: being shown, opening others, and keys that drive both the footer and the help."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, NamedTuple

from mazerace.clock import now
from mazerace.errors import MazeraceError
from mazerace_client.ui.app.context import AppContext
from mazerace_client.ui.app.held_keys import Stroke
from mazerace_client.ui.app.key_events import Click
from mazerace_client.ui.app.keymap import is_of_another_layout
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.kept import Kept
from mazerace_client.ui.drawing.widgets import Column, Scroll, draw_bar, draw_box, draw_table, key_hint

NOTICE_TIME = 6000


class KeyAction(NamedTuple):
    """`name` is an action of the keymap. With no label it is not listed. A label may stand for a `group` of actions."""

    name: str
    label: str
    do: Callable[[], object]
    group: tuple[str, ...] = ()
    in_footer: bool = True


class Screen[T]:
    see_through = False
    holds_mouse = True

    def __init__(self, context: AppContext) -> None:
        self.context = context
        self._result: asyncio.Future[T | None] = asyncio.get_running_loop().create_future()
        self._task: asyncio.Task[None] | None = None
        self._notice = "", 0, False
        self._footer = Kept()

    @property
    def about(self) -> Sequence[str]:
        """Paragraphs for the help."""
        return ()

    @property
    def closed(self) -> bool:
        return self._result.done()

    @property
    def takes_keys(self) -> bool:
        return not self.closed and (not self._task or self._task.done())

    @property
    def shares_a_server(self) -> bool:
        return False

    def is_cancelled_by(self, key: str) -> bool:
        return False

    async def show(self) -> T | None:
        """Stay on screen until closed. Whatever this screen opened closes with it."""
        app = self.context.app
        app.screens.append(self)
        app.screens_changed()
        try:
            return await self._result
        finally:
            if self._task and not self._task.done():
                self._task.cancel()
                await asyncio.wait([self._task])
            app.screens.remove(self)
            app.screens_changed()

    def close(self, result: T | None = None) -> None:
        if not self.closed:
            self._result.set_result(result)

    def open(self, start: Callable[[], Coroutine[Any, Any, object]]) -> None:
        """Run a task, which may show other screens. Keys wait until it ends, and its failure becomes a notice."""

        async def run() -> None:
            try:
                await start()
            except MazeraceError as error:
                self.notify(str(error))
            except Exception as fault:
                if not self.closed:
                    self._result.set_exception(fault)

        self._notice = "", 0, False
        self._task = asyncio.create_task(run())
        self._task.add_done_callback(lambda _: self.context.app.screens_changed())

    def notify(self, text: str, good: bool = False) -> None:
        self._notice = text, now() + NOTICE_TIME + 40 * len(text), good
        self.context.app.refresh()

    def actions(self) -> list[KeyAction]:
        return [self.help_action(), KeyAction("leave", "back", self.close)]

    def help_action(self) -> KeyAction:
        return KeyAction("help", "help", lambda: self.open(Help(self.context, self.about, self.actions()).show))

    def strike(self, stroke: Stroke) -> bool:
        """To most screens, a key that repeats is a key that is pressed again."""
        self.press(stroke.key)
        return True

    def release(self, key: str | None) -> None:
        """Only a race has a use for it."""

    def press(self, key: str) -> None:
        actions = self.actions()
        names = [action.name for action in actions]
        if name := self.context.keys.action_for(key, names):
            actions[names.index(name)].do()
        elif is_of_another_layout(key):
            self.notify("The arrows work. Letter keys need a Latin layout.", good=True)

    def paste(self, text: str) -> None:
        """Only a screen where text is being typed has a use for it."""

    def point(self, click: Click) -> None:
        """Only the editor has a use for the mouse."""

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def draw_header(self, canvas: Canvas, title: str, *facts: str) -> Area:
        """Returns the space between the header and the footer."""
        styles = canvas.styles
        draw_bar(canvas, 0, [[(title, styles.accent)], *([(fact, styles.normal)] for fact in facts if fact)])
        return canvas.area.trim(1, 1)

    def draw_footer(self, canvas: Canvas) -> None:
        keys, last = self.context.keys.keys, canvas.area.height - 1
        listed = [action for action in self.actions() if action.label and action.in_footer and keys[action.name]]
        self._footer.draw(
            canvas,
            canvas.area.trim(top=last),
            [(action.name, action.label, action.group) for action in listed],
            lambda: draw_bar(canvas, last, [self.hint(canvas, action) for action in listed], keep_last=2),
        )
        text, until, good = self._notice
        if now() < until:
            canvas.again_in(until - now())
            self.draw_banner(canvas, [(text, canvas.styles.good if good else canvas.styles.bad)])

    def draw_banner(self, canvas: Canvas, line: Line) -> None:
        lines = canvas.wrap(line, canvas.area.width - 2)
        area = canvas.area.trim(top=max(canvas.area.height - 1 - len(lines), 1), bottom=1)
        canvas.fill(area, canvas.styles.normal)
        canvas.write(area.trim(left=1, right=1), lines)

    def hint(self, canvas: Canvas, action: KeyAction) -> Line:
        return key_hint(canvas, self.context.keys.shown_together(*action.group or (action.name,)), action.label)


class Help(Screen[None]):
    """The keys of the screen beneath, as they are bound now."""

    see_through = True

    def __init__(self, context: AppContext, about: Sequence[str], actions: list[KeyAction]) -> None:
        super().__init__(context)
        self._about = about
        self._listed = [action for action in actions if action.label and action.name != "help"]
        self._scroll = Scroll()

    def press(self, key: str) -> None:
        keys = self.context.keys
        if by := keys.means(key, "down") - keys.means(key, "up"):
            self._scroll.by(by)
        else:
            self.close()

    def draw(self, canvas: Canvas) -> None:
        styles, width = canvas.styles, min(canvas.area.width, 64)
        keymap = self.context.keys
        keys = [keymap.shown_together(*a.group) if a.group else keymap.shown(a.name, every=True) for a in self._listed]
        keys = [canvas.theme.spell(key) for key in keys]
        indent = max(canvas.width([(key, styles.strong)]) for key in keys) + 2
        lines: list[Line] = [
            [(key.ljust(indent), styles.strong), (action.label, styles.normal)]
            for key, action in zip(keys, self._listed, strict=True)
        ]
        for paragraph in self._about:
            lines += [[], *canvas.wrap([(paragraph, styles.dim)], width - 4)]
        inside = draw_box(canvas, canvas.area.trim(bottom=1).middle(width, len(lines) + 2), "Help")
        canvas.write(inside, lines[self._scroll.first(len(lines), inside.height) :])
        scroll = [key_hint(canvas, keymap.shown_together("up", "down"), "more")] if len(lines) > inside.height else []
        draw_bar(canvas, canvas.area.height - 1, [*scroll, key_hint(canvas, "Any key", "back")])


class ListScreen[T](Screen[T]):
    """A screen with a cursor that moves through a list."""

    _cursor = 0

    @property
    def row_count(self) -> int:
        raise NotImplementedError

    @property
    def cursor(self) -> int:
        """The chosen row. The list may have shrunk since it was chosen."""
        return max(min(self._cursor, self.row_count - 1), 0)

    def cursor_actions(self, label: str = "choose") -> list[KeyAction]:
        def step(by: int) -> None:
            self._cursor = (self.cursor + by) % max(self.row_count, 1)

        up = KeyAction("up", label if self.row_count > 1 else "", lambda: step(-1), ("up", "down"))
        return [up, KeyAction("down", "", lambda: step(1))]

    def draw_list(self, canvas: Canvas, area: Area, columns: Sequence[Column], rows: Sequence[Sequence[Line]]) -> None:
        draw_table(canvas, area, columns, rows, self.cursor, 0.5)
