"""Make other people's text safe to show."""

import unicodedata

from mazerace.errors import BadInput

MAX_NAME = 20
MAX_CHAT = 200
_MAX_MARKS = 4  # Enough accents on one letter for any script, and too few to climb over the line above.
_NON_JOINER = "\u200c"  # Invisible, but part of the spelling of Persian and Indic words.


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
    return name
