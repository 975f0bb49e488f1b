"""Make other people's text safe to show."""

import unicodedata
from collections.abc import Sequence
from itertools import takewhile

from mazerace.errors import BadInput

MAX_NAME = 20
MAX_CHAT = 200
_MAX_MARKS = 4  # Enough accents on one letter for any script, and too few to climb over the line above.
_NON_JOINER = "\u200c"  # Invisible, but part of the spelling of Persian and Indic words.
_LEFT_TO_RIGHT = "\u200e"
_BLANK_SIGNS = ("PATTERN BLANK", "NULL NOTEHEAD", "OBJECT REPLACEMENT CHARACTER")  # Unicode counts these as visible.


def printable(text: str) -> str:
    """`text` on one line, without control characters, direction overrides or piles of accents."""
    if text.isascii() and text.isprintable():
        return text
    kept, marks = [], 0
    for char in unicodedata.normalize("NFC", text):
        category = unicodedata.category(char)
        if char.isspace():
            kept.append(" ")
        elif category[0] == "M" or char == _NON_JOINER:
            marks += 1
            if kept and marks <= _MAX_MARKS:
                kept.append(char)
        elif category not in ("Cc", "Cf", "Cs"):
            kept.append(char)
            marks = 0
    return "".join(kept)


def tidy(text: str) -> str:
    """A name or a line of chat as it is kept: printable, with single spaces."""
    return " ".join(printable(text).split())


def checked_name(text: str) -> str:
    """Raises BadInput."""
    if not 0 < len(name := tidy(text)) <= MAX_NAME:
        raise BadInput(f"A name has 1 to {MAX_NAME} characters: choose another with --name.")
    for char in name:
        if _is_invisible(char) and not _is_spelling(char):
            raise BadInput(f"A name cannot hold U+{ord(char):04X}, which shows as nothing: choose another with --name.")
    return name


def likeness(name: str) -> str:
    """The same for any two names that differ only by case, by width, or by characters that show as nothing."""
    visible = "".join(char for char in name if not _is_invisible(char))
    return unicodedata.normalize("NFKC", visible).casefold()


def set_apart(text: str) -> str:
    """Ends right-to-left text with a mark, so that it cannot change places with a name or a number that follows."""
    if text.isascii() or not any(unicodedata.bidirectional(char) in ("R", "AL", "AN") for char in text):
        return text
    return text if text.endswith(_LEFT_TO_RIGHT) else text + _LEFT_TO_RIGHT


def as_shown(text: str) -> str:
    """`printable`, for a line of the game's own that may hold names which have been `set_apart`."""
    return set_apart(_LEFT_TO_RIGHT.join(map(printable, text.split(_LEFT_TO_RIGHT))))


def _is_invisible(char: str) -> bool:
    if char.isascii():
        return False
    import regex  # The standard library lacks this property, and most names need neither.

    is_blank_sign = unicodedata.category(char) == "So" and unicodedata.name(char, "").endswith(_BLANK_SIGNS)
    return is_blank_sign or bool(regex.match(r"\p{Default_Ignorable_Code_Point}", char))


def _is_spelling(char: str) -> bool:
    return char == _NON_JOINER or "VARIATION SELECTOR" in unicodedata.name(char, "")


def shared_start(texts: Sequence[str]) -> str:
    """What all of them begin with."""
    columns = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in columns)
