"""Small boxes over another screen: a question, a line to type, a wait."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from mazerace.errors import Cancelled
from mazerace.work import Slices, Work
from mazerace_client.ui.app.context import AppContext
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.widgets import draw_bar, draw_box
from mazerace_client.ui.screens.screen import Screen

T = TypeVar("T")

_WAIT_UNSEEN = 0.25  # seconds. A shorter wait is better not shown.


def edited(text: str, key: str, longest: int) -> str:
    """`text` after one key of typing."""
    if key == "backspace":
        return text[:-1]
    if key == "c-w":
        return text[: text.rstrip().rfind(" ") + 1]
    if key == "c-u":
        return ""
    letter = " " if key == "space" else key
    return text + letter if len(letter) == 1 and len(text) < longest else text


def typed_line(canvas: Canvas, text: str, width: int) -> Line:
    """The end of what is being typed, and a cursor."""
    while text and canvas.width([(text, canvas.styles.normal)]) >= width:
        text = text[1:]
    return [(text, canvas.styles.strong), ("_", canvas.styles.accent)]


class Dialog(Screen[T]):
    see_through = True
    _WIDTH = 56

    def __init__(self, context: AppContext, text: str) -> None:
        super().__init__(context)
        self._text = text

    def draw_dialog(self, canvas: Canvas, keys: dict[str, str], *more: Line) -> None:
        styles, width = canvas.styles, min(self._WIDTH, canvas.area.width)
        lines = [*canvas.wrap([(self._text, styles.normal)], width - 4), *more]
        canvas.write(draw_box(canvas, canvas.area.middle(width, len(lines) + 2)), lines)
        hints = [[(key, styles.strong), (f" {label}", styles.dim)] for key, label in keys.items()]
        draw_bar(canvas, canvas.area.height - 1, hints)


class Confirm(Dialog[bool]):
    def press(self, key: str) -> None:
        if key in ("y", "Y", "enter", "n", "N", "escape"):
            self.close(key in ("y", "Y", "enter"))

    def draw(self, canvas: Canvas) -> None:
        answers = [
            ("y", canvas.styles.accent),
            (" yes   ", canvas.styles.dim),
            ("n", canvas.styles.accent),
            (" no", canvas.styles.dim),
        ]
        self.draw_dialog(canvas, {"y": "yes", "n": "no"}, [], answers)


class Prompt(Dialog[str]):
    def __init__(
        self, context: AppContext, text: str, longest: int = 200, secret: bool = False, answer: str = ""
    ) -> None:
        super().__init__(context, text)
        self._longest, self._secret, self._answer = longest, secret, answer

    def press(self, key: str) -> None:
        if key in ("enter", "escape"):
            self.close(self._answer if key == "enter" else None)
        self._answer = edited(self._answer, key, self._longest)

    def draw(self, canvas: Canvas) -> None:
        shown = "*" * len(self._answer) if self._secret else self._answer
        line = typed_line(canvas, shown, min(self._WIDTH, canvas.area.width) - 4)
        self.draw_dialog(canvas, {"Enter": "done", "Esc": "cancel"}, [], line)


class _Wait(Dialog[bool]):
    @property
    def takes_keys(self) -> bool:
        return False

    def is_cancelled_by(self, key: str) -> bool:
        return not self.closed and self.context.keys.means(key, "leave")

    def press(self, key: str) -> None:
        self.close(True)

    def draw(self, canvas: Canvas) -> None:
        self.draw_dialog(canvas, {"Esc": "cancel"})


async def waiting(context: AppContext, text: str, awaitable: Awaitable[T]) -> T:
    """Await `awaitable`, saying so if it takes long. Raises Cancelled if the player gives up on it."""
    task, wait = asyncio.ensure_future(awaitable), _Wait(context, text)
    task.add_done_callback(lambda _: wait.close())
    try:
        await asyncio.wait([task], timeout=_WAIT_UNSEEN)
        if not task.done() and await wait.show():
            raise Cancelled("Cancelled.")
        return task.result()
    finally:
        if task.cancel():
            await asyncio.wait([task])


async def in_slices(work: Work[T]) -> T:
    """Do `work` without holding up keys or the link."""
    for _ in (slices := Slices(work)):
        await asyncio.sleep(0)
    return slices.result
