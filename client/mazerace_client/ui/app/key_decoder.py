"""Turn what prompt_toolkit reads into whole keys.

It reports a sequence that it does not know as Esc and then its letters, and on Windows an emoji as two halves.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from mazerace_client.ui.app.backlog import ANSWER
from mazerace_client.ui.app.key_events import Click, CursorReport, Decoded, Paste, TerminalNews
from mazerace_client.ui.app.keymap import key_name
from mazerace_client.ui.app.kitty_keys import read_kitty
from mazerace_client.ui.app.windows_keys import WindowsKeys, as_text

_ESC = "\x1b"
_NOT_KEYS = (Keys.Ignore, Keys.Vt100MouseEvent, Keys.WindowsMouseEvent, Keys.ScrollUp, Keys.ScrollDown)
_CLICK = re.compile(r"\x1b\[<(0|2|32|34);(\d{1,5});(\d{1,5})M")
_LONGEST_PASTE = 2000
_MORE_KEYS: dict[str, Decoded] = {
    # The number pad in application mode.
    **{f"{_ESC}O{letter}": key for letter, key in zip("pqrstuvwxyjklmnoX", "0123456789*+,-./=", strict=True)},
    # rxvt's arrows with Shift, and the two with Ctrl that prompt_toolkit lacks.
    **{f"{_ESC}[{letter}": f"s-{way}" for letter, way in zip("abcd", ("up", "down", "right", "left"), strict=True)},
    f"{_ESC}Oa": "c-up",
    f"{_ESC}Ob": "c-down",
    f"{_ESC}[O": TerminalNews.LOST_FOCUS,
    f"{_ESC}[I": TerminalNews.GAINED_FOCUS,
    ANSWER: TerminalNews.CAUGHT_UP,
}
_UNFINISHED = re.compile(
    r"""\x1b+ (
        | \[ \[                             # a function key of the Linux console
        | \[ (?!\d+\$) [0-?]* [ -/]*        # a control sequence, which rxvt may end with $
        | O [\d;]*                          # a key of the number pad
        | [\]PX^_] [^\x07\x1b]* \x1b?       # a report that is a string, such as a colour
    )""",
    re.VERBOSE,
)
_HAS_PARAMETERS = re.compile(r"\x1b\[[0-?]+")
_LONGEST_SEQUENCE = 64


class KeyDecoder:
    def __init__(self) -> None:
        self._sequence = ""
        self._first_half = ""
        self._windows = WindowsKeys()
        self._unwrapped: KeyDecoder | None = None  # For the characters that a Windows console sends inside its events.

    def feed(self, presses: Iterable[KeyPress]) -> Iterator[Decoded]:
        for press in presses:
            key = press.key
            if key in (Keys.ControlC, Keys.BracketedPaste, Keys.CPRResponse):
                yield from self.flush()
                self._sequence = ""
                yield _whole(press)
            elif self._sequence or key == Keys.Escape:
                yield from self._continue_sequence(press)
            elif key == Keys.Vt100MouseEvent and (click := _CLICK.fullmatch(press.data)):
                button, column, row = map(int, click.groups())
                yield Click(column - 1, row - 1, is_right=bool(button & 2), is_drag=bool(button & 32))
            elif isinstance(key, Keys):
                if key not in _NOT_KEYS:
                    yield key_name(key)
            elif "\ud800" <= key <= "\udbff":
                self._first_half = key
            else:
                text, self._first_half = _typed(self._first_half + key), ""
                yield from map(key_name, text)

    def flush(self) -> Iterator[Decoded]:
        """Nothing has come for a moment, so an Esc was the key itself."""
        sequence = self._sequence
        if not _HAS_PARAMETERS.fullmatch(sequence):  # No key sends only this, so the rest is on its way.
            self._sequence = ""
        if not sequence.strip(_ESC):
            yield from ["escape"] * len(sequence)

    def _continue_sequence(self, press: KeyPress) -> Iterator[Decoded]:
        # A key that prompt_toolkit has a name for ends any sequence. After Esc alone, it was pressed with Alt.
        sequence = self._sequence + (
            _ESC if press.key == Keys.Escape else "\x07" if isinstance(press.key, Keys) else press.key
        )
        if _UNFINISHED.fullmatch(sequence):
            self._sequence = sequence[:_LONGEST_SEQUENCE] + sequence[_LONGEST_SEQUENCE:][-1:]
            return
        self._sequence = _ESC if press.key == Keys.Escape else ""
        if decoded := _MORE_KEYS.get(sequence) or read_kitty(sequence):
            yield decoded
        else:
            yield from self._windows.read(sequence)
            if typed := self._windows.take_typed():
                self._unwrapped = self._unwrapped or KeyDecoder()
                yield from self._unwrapped.feed(typed)


def _whole(press: KeyPress) -> Decoded:
    if press.key == Keys.BracketedPaste:
        text = as_text(press.data)[:_LONGEST_PASTE].strip("\r\n")
        return Paste(_typed(re.sub(r"[\r\n\t]+", " ", text)))
    if press.key == Keys.CPRResponse:
        return CursorReport(int(press.data.partition(";")[2][:-1][:9]) - 1)
    return key_name(press.key)


def _typed(text: str) -> str:
    """With the halves of each emoji joined, and without control characters or bytes that were not text."""
    joined = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    return "".join(letter for letter in joined if unicodedata.category(letter) != "Cc")
