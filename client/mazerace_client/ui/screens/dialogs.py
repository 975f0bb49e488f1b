"""Small boxes over another screen: a question, a line to type, a wait."""

import asyncio
from collections.abc import Awaitable, Callable

from mazerace.errors import Cancelled, MazeraceError
from mazerace.work import Slices, Work
from mazerace_client.ui.app.context import AppContext
from mazerace_client.ui.app.keymap import is_of_another_layout, is_text
from mazerace_client.ui.app.line_editor import LineEditor
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.widgets import draw_bar, draw_box, key_hint, typed_line
from mazerace_client.ui.screens.screen import Screen

_WAIT_UNSEEN = 0.25  # seconds. A shorter wait is better not shown.


class Dialog[T](Screen[T]):
    see_through = True
    _WIDTH = 56

    def __init__(self, context: AppContext, text: str) -> None:
        super().__init__(context)
        self._text = text

    def draw_dialog(self, canvas: Canvas, keys: dict[str, str], *more: Line) -> None:
        styles, width = canvas.styles, min(self._WIDTH, canvas.area.width)
        lines = [*canvas.wrap([(self._text, styles.normal)], width - 4), *more]
        canvas.fill(canvas.area.middle(canvas.area.width, len(lines) + 2), styles.normal)
        canvas.write(draw_box(canvas, canvas.area.middle(width, len(lines) + 2)), lines)
        draw_bar(canvas, canvas.area.height - 1, [key_hint(canvas, *hint) for hint in keys.items()])


class Confirm(Dialog[bool]):
    _yes, _no = "y", "n"

    def press(self, key: str) -> None:
        keys = self.context.keys
        yes = key in ("y", "Y") or keys.means_while_typing(key, "accept")
        if yes or key in ("n", "N") or keys.means(key, "leave") or keys.means_while_typing(key, "leave"):
            self.close(yes)
        elif is_of_another_layout(key):
            self._yes, self._no = keys.shown_while_typing("accept"), keys.shown_while_typing("leave")

    def draw(self, canvas: Canvas) -> None:
        answers = [
            (self._yes, canvas.styles.accent),
            (" yes   ", canvas.styles.dim),
            (self._no, canvas.styles.accent),
            (" no", canvas.styles.dim),
        ]
        self.draw_dialog(canvas, {self._yes: "yes", self._no: "no"}, [], answers)


class Prompt(Dialog[str]):
    def __init__(
        self,
        context: AppContext,
        text: str,
        longest: int = 200,
        secret: bool = False,
        answer: str = "",
        replace: bool = False,
        complete: Callable[[str], str] | None = None,
    ) -> None:
        """With `replace`, typing takes the place of `answer`. `complete` gives what Tab adds."""
        super().__init__(context, text)
        self._replace, self._complete = replace, complete
        self._secret, self._answer = secret, LineEditor(longest, answer)
        self._longest = longest

    async def until_taken(self, take: Callable[[str], Awaitable[object]], may_be_empty: bool = False) -> None:
        """Ask until `take` accepts an answer or the player gives up. Its error is shown over what they typed."""
        prompt = self
        while (answer := await prompt.show()) is not None and (answer.strip() or may_be_empty):
            try:
                await take(answer.strip())
                return
            except Cancelled:
                question = self._text
            except MazeraceError as error:
                question = f"{error} {self._text}"
            prompt = Prompt(self.context, question, self._longest, answer=answer, complete=self._complete)

    def press(self, key: str) -> None:
        if self.context.keys.means_while_typing(key, "accept"):
            self.close(self._answer.text)
        elif self.context.keys.means_while_typing(key, "leave"):
            self.close()
        elif key == "tab" and self._complete:
            self._answer.insert(self._complete(self._answer.text[: self._answer.cursor]))
        else:
            if self._replace and is_text(key):
                self._answer.press("c-u")
            self._replace = False
            self._answer.press(key)

    def paste(self, text: str) -> None:
        self._answer.insert(text)

    def draw(self, canvas: Canvas) -> None:
        shown, text = self.context.keys.shown_while_typing, self._answer.text
        width = min(self._WIDTH, canvas.area.width) - 4
        line = typed_line(canvas, "*" * len(text) if self._secret else text, self._answer.cursor, width)
        self.draw_dialog(
            canvas,
            {shown("accept"): "done", **({"Tab": "complete"} if self._complete else {}), shown("leave"): "cancel"},
            [],
            line,
        )


class _Wait(Dialog[bool]):
    @property
    def takes_keys(self) -> bool:
        return False

    def is_cancelled_by(self, key: str) -> bool:
        return not self.closed and self.context.keys.means(key, "leave")

    def press(self, key: str) -> None:
        self.close(True)

    def draw(self, canvas: Canvas) -> None:
        self.draw_dialog(canvas, {self.context.keys.shown("leave"): "cancel"})


async def waiting[T](context: AppContext, text: str, awaitable: Awaitable[T]) -> T:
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


async def in_slices[T](work: Work[T]) -> T:
    """Do `work` without holding up keys or the link."""
    for _ in (slices := Slices(work)):
        await asyncio.sleep(0)
    return slices.result
