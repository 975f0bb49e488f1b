"""What a terminal can say, besides the name of a key that was pressed."""

from enum import Enum, auto
from typing import NamedTuple


class Paste(NamedTuple):
    text: str


class CursorReport(NamedTuple):
    column: int  # From 0.


class Click(NamedTuple):
    """A button of the mouse went down here, or was dragged here."""

    column: int  # From 0, like `row`.
    row: int
    is_right: bool
    is_drag: bool


class Release(NamedTuple):
    key: str


class TerminalNews(Enum):
    REPORTS_RELEASES = auto()
    LOST_FOCUS = auto()
    GAINED_FOCUS = auto()
    CAUGHT_UP = auto()


Decoded = str | Release | Paste | Click | CursorReport | TerminalNews
