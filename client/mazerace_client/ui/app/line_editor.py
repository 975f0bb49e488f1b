"""A line of text that is being typed."""

from collections.abc import Callable

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document

from mazerace_client.ui.app.keymap import is_text


def _to_word_start(buffer: Buffer) -> int:
    return buffer.document.find_start_of_previous_word(WORD=True) or -buffer.cursor_position


def _to_word_end(buffer: Buffer) -> int:
    return buffer.document.find_next_word_ending(include_current_position=True, WORD=True) or len(buffer.text)


_EDITS: dict[tuple[str, ...], Callable[[Buffer], object]] = {
    ("left", "c-b"): Buffer.cursor_left,
    ("right", "c-f"): Buffer.cursor_right,
    ("c-left",): lambda buffer: buffer.cursor_left(-_to_word_start(buffer)),
    ("c-right",): lambda buffer: buffer.cursor_right(_to_word_end(buffer)),
    ("home", "c-a"): lambda buffer: buffer.cursor_left(len(buffer.text)),
    ("end", "c-e"): lambda buffer: buffer.cursor_right(len(buffer.text)),
    ("backspace",): Buffer.delete_before_cursor,
    ("delete", "c-d"): Buffer.delete,
    ("c-w",): lambda buffer: buffer.delete_before_cursor(-_to_word_start(buffer)),
    ("c-u",): lambda buffer: buffer.delete_before_cursor(buffer.cursor_position),
    ("c-k",): lambda buffer: buffer.delete(len(buffer.text)),
}


class LineEditor:
    def __init__(self, longest: int, text: str = "") -> None:
        self._longest = longest
        self._buffer = Buffer(document=Document(text), multiline=False)

    @property
    def text(self) -> str:
        return self._buffer.text

    @property
    def cursor(self) -> int:
        return self._buffer.cursor_position

    def press(self, key: str) -> None:
        if is_text(key):
            self.insert(" " if key == "space" else key)
        for keys, edit in _EDITS.items():
            if key in keys:
                edit(self._buffer)

    def insert(self, text: str) -> None:
        self._buffer.insert_text(text[: max(self._longest - len(self.text), 0)])
