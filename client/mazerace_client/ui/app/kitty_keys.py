"""Read the kitty keyboard protocol, in which a terminal reports releases as well as presses."""

import re

from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.keys import Keys

from mazerace_client.ui.app.key_events import Release, TerminalNews
from mazerace_client.ui.app.keymap import key_name

SHIFT, ALT, CTRL = 1, 2, 4
_LOCKS = 64 | 128  # Caps Lock and Num Lock
_RELEASE = "3"
_EVENT_TYPES = 2  # Among the flags that a terminal says it has turned on.

_FLAGS = re.compile(r"\x1b\[\?(\d{1,3})u")
_KEY = re.compile(
    r"""\x1b\[ (?P<code>\d{0,7}) (:(?P<shifted>\d{0,7}))? (:(?P<latin>\d{1,7}))?
        (; (?P<modifiers>\d{0,3}) (:(?P<event>\d))? )? (;[\d:]*)? (?P<final>[u~ABCDFHPQS])""",
    re.VERBOSE,
)
_OWN_CODES = range(57344, 63744)  # For keys that type nothing.
_NUMBER_PAD = dict(enumerate("0123456789./*-+\r=", 57399))
_NUMBER_PAD_ARROWS = dict(enumerate("DCAB", 57417))


def read_kitty(sequence: str) -> str | Release | TerminalNews | None:
    """None for any other sequence, and for a key that the game has no name for."""
    if flags := _FLAGS.fullmatch(sequence):
        return TerminalNews.REPORTS_RELEASES if int(flags[1]) & _EVENT_TYPES else None
    if not (found := _KEY.fullmatch(sequence)):
        return None
    is_release = found["event"] == _RELEASE
    held = (max(int(found["modifiers"] or 1), 1) - 1) & ~_LOCKS
    if is_release:
        held &= SHIFT  # A key comes up whatever else has gone down meanwhile.
    code = int(found["code"] or 1)
    if found["final"] != "u":
        name = function_key(code, found["final"], held)
    elif code in _NUMBER_PAD_ARROWS:
        name = function_key(1, _NUMBER_PAD_ARROWS[code], held)
    else:
        other = found["latin"] if held & CTRL else found["shifted"] if held & SHIFT else None
        name = _typing_key(int(other or code), held)
    return Release(name) if name and is_release else name


def function_key(number: int, final: str, held: int) -> str | None:
    """The name of the key that older terminals send as this sequence."""
    if held:
        return _name(f"\x1b[{number};{held + 1}{final}")
    return _name(f"\x1b[{number}~" if final == "~" else f"\x1bO{final}")


def _typing_key(code: int, held: int) -> str | None:
    if held & ~(SHIFT | CTRL) or code > 0x10FFFF or (code in _OWN_CODES and code not in _NUMBER_PAD):
        return None
    letter = _NUMBER_PAD.get(code) or chr(code)
    if held & CTRL and "a" <= letter <= "z":
        return _name(chr(ord(letter) - ord("a") + 1))
    if not letter.isprintable():
        return _name(letter)
    return None if held & CTRL else key_name(letter)


def _name(sequence: str) -> str | None:
    key = ANSI_SEQUENCES.get(sequence)
    return key_name(key) if isinstance(key, Keys) and key is not Keys.Ignore else None
