"""A theme's styles, and the cells that text and pixels become. Each cell is made once."""

from functools import lru_cache
from typing import NamedTuple

from wcwidth import wcswidth, wcwidth

from mazerace.text import as_shown
from mazerace_client.ui.drawing.colours import Colour, from_table, nearest_in_table, parts
from mazerace_client.ui.drawing.theme import SYMBOLS, Theme, colour_number, may_be_wide

_SKIN_TONES = range(0x1F3FB, 0x1F400)
_FLAG_LETTERS = range(0x1F1E6, 0x1F200)


class Style(NamedTuple):
    """None is the terminal's own colour."""

    ink: Colour | None = None
    paper: Colour | None = None
    bold: bool = False
    reverse: bool = False

    def reversed(self) -> Style:
        return self._replace(reverse=True)


class Cell:
    """What one column shows, with the escapes for its style. The second column of a wide character has no `char`.

    A cell is compared by identity, which makes comparing two rows quick.
    """

    __slots__ = ("char", "emphasis", "ink", "is_unsure", "paper", "style", "width")

    def __init__(self, char: str, style: Style, theme: Theme) -> None:
        self.char, self.style = char, style
        # Terminals disagree on how wide a character of someone's name or chat is, emoji most of all.
        self.is_unsure = not char.isascii() and char not in SYMBOLS
        is_wide = self.is_unsure and (wcswidth(char) > 1 or (theme.wide_symbols and may_be_wide(char[0])))
        self.width = 2 if is_wide else 1
        is_blank = char == " " and not style.reverse
        self.ink = "" if is_blank else f"\x1b[3{_colour_code(style.ink, theme.full_colour)}m"
        self.paper = f"\x1b[4{_colour_code(style.paper, theme.full_colour)}m"
        self.emphasis = f"\x1b[0{';1' if style.bold else ''}{';7' if style.reverse else ''}m"


type Cells = tuple[Cell, ...]


@lru_cache(4096)
def _colour_code(colour: Colour | None, full_colour: bool) -> str:
    if colour is None:
        return "9"
    number = nearest_in_table(colour)
    if full_colour and from_table(number) != colour:
        return "8;2;{};{};{}".format(*parts(colour))
    return f"8;5;{number}"


def _characters(text: str) -> list[str]:
    """Each letter with its accents, each emoji with its skin tone, and the two letters of each flag together."""
    found: list[str] = []
    for letter in text:
        ends_flag = ord(letter) in _FLAG_LETTERS and found and len(found[-1]) == 1 and ord(found[-1]) in _FLAG_LETTERS
        if wcwidth(letter) > 0 and ord(letter) not in _SKIN_TONES and not ends_flag:
            found.append(letter)
        elif found:
            found[-1] += letter
    return found


class Styles:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        colours = theme.palette
        self.normal = self.style(colours.foreground)
        self.dim = self.style(colours.dim)
        self.strong = self.style(colours.foreground, bold=True)
        self.accent = self.style(colours.accent, bold=True)
        self.good = self.style(colours.good, bold=True)
        self.bad = self.style(colours.bad, bold=True)
        self.hint = self.style(colours.hint, bold=True)
        self.chosen = self.accent.reversed()
        self.cell = lru_cache(4096)(self._cell)
        self.cells = lru_cache(1024)(self._cells)

    def style(self, ink: Colour | None, paper: Colour | None = None, bold: bool = False) -> Style:
        return Style(ink, self.theme.palette.background if paper is None else paper, bold)

    def racer(self, slot: int | None, team: int | None = None, bold: bool = False) -> Style:
        return self.dim if slot is None else self.style(self.theme.colour(colour_number(slot, team)), bold=bold)

    def on_bar(self, style: Style) -> Style:
        return Style(style.ink, self.theme.palette.bar, style.bold, style.reverse)

    def pixels(self, upper: Colour, lower: Colour) -> Cell:
        """Fonts draw the lower half block more truly than the upper one."""
        return self.cell(" ", Style(None, upper)) if upper == lower else self.cell("▄", Style(lower, upper))

    def _cell(self, char: str, style: Style) -> Cell:
        return Cell(char, style, self.theme)

    def _cells(self, text: str, style: Style) -> Cells:
        """A cell for each column. All text reaches the screen through here, so nobody's text can steer a terminal."""
        text = self.theme.spell(as_shown(text))
        if text.isascii():
            return tuple([self.cell(letter, style) for letter in text])
        firsts = [self.cell(letter, style) for letter in _characters(text)]
        return tuple(cell for first in firsts for cell in (first, self.cell("", style))[: first.width])
