"""Read the events of a Windows console, which in its win32-input-mode reports each key going down and coming up."""

import re
from collections.abc import Iterator

from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress

from mazerace_client.ui.app.key_events import Decoded, Release, TerminalNews
from mazerace_client.ui.app.keymap import key_name
from mazerace_client.ui.app.kitty_keys import ALT, CTRL, SHIFT, function_key

_EVENT = re.compile(
    r"\x1b\[(?P<key>\d{0,3});\d{0,5};(?P<character>\d{0,5});(?P<down>[01]?);(?P<state>\d{0,5})(;\d{0,5})?_"
)
_MODIFIERS = {0x10: SHIFT, 0x03: ALT, 0x0C: CTRL}  # By the bits of the console's own state.
_ESCAPE, _ALT_KEY = 27, 18

# By virtual key code, the number and the final letter that other terminals send for it.
_FUNCTION_KEYS = {
    **{key: (1, final) for key, final in enumerate("FHDACB", 35)},
    **{key: (1, final) for key, final in enumerate("PQRS", 112)},
    **{key: (number, "~") for key, number in enumerate((15, 17, 18, 19, 20, 21, 23, 24), 116)},
    **{33: (5, "~"), 34: (6, "~"), 45: (2, "~"), 46: (3, "~")},
}


class WindowsKeys:
    """Some consoles wrap each character of a paste, a click or a report in an event too, so those are parsed again."""

    def __init__(self) -> None:
        self._typed: list[KeyPress] = []
        self._parser = Vt100Parser(self._typed.append)
        self._has_heard_a_key = False

    def read(self, sequence: str) -> Iterator[Decoded]:
        """Yields nothing for any other sequence. What the event types is left for `take_typed`."""
        if not (event := _EVENT.fullmatch(sequence)):
            return
        key, state, is_down = int(event["key"] or 0), int(event["state"] or 0), event["down"] == "1"
        character = chr(int(event["character"] or 0))
        held = sum(modifier for bits, modifier in _MODIFIERS.items() if state & bits)
        if key and not self._has_heard_a_key:
            self._has_heard_a_key = True
            yield TerminalNews.REPORTS_RELEASES
        if key in _FUNCTION_KEYS:
            if name := function_key(*_FUNCTION_KEYS[key], held if is_down else 0):
                yield name if is_down else Release(name)
        elif character == "\0":
            return
        elif not is_down and key != _ALT_KEY:  # A character that is typed by its number comes as Alt goes up.
            yield Release(key_name(character))
        elif key == _ESCAPE:
            yield "escape"
        elif held & (ALT | CTRL) != ALT:  # AltGr, which types, is reported as both.
            self._parser.feed(character)

    def take_typed(self) -> list[KeyPress]:
        typed = self._typed.copy()
        self._typed.clear()
        return typed


def as_text(pasted: str) -> str:
    """With each event in it replaced by what it types."""
    return _EVENT.sub(lambda event: chr(int(event["character"] or 0)) if event["down"] == "1" else "", pasted)
