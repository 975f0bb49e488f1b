"""What a terminal is given to draw with: its colours, its symbols, and whether things move."""

import unicodedata
from typing import NamedTuple

from mazerace_client.ui.drawing.colours import Colour, from_table

COLOURS = 16  # for racers


class Palette(NamedTuple):
    background: Colour | None = None
    foreground: Colour | None = None
    dim: Colour | None = None
    bar: Colour | None = None
    accent: Colour | None = None
    good: Colour | None = None
    bad: Colour | None = None
    hint: Colour | None = None
    floor: Colour | None = None
    floor_lit: Colour | None = None
    wall: Colour | None = None
    wall_lit: Colour | None = None
    trail: Colour | None = None
    gold: Colour | None = None
    gem: Colour | None = None
    racers: tuple[Colour, ...] = ()


def _palette(racers: tuple[int, ...], **numbers: int) -> Palette:
    """From numbers in the xterm table, so that text looks the same with 256 colours as with all."""
    colours = {name: from_table(number) for name, number in numbers.items()}
    return Palette(racers=tuple(map(from_table, racers)), **colours)


# The first eight racers' colours stay apart for people who are colour blind. Teams have the first four.
# fmt: off
PALETTES = {
    "dark": _palette(
        background=233, foreground=253, dim=245, bar=236, accent=215, good=84, bad=203, hint=226,
        floor=236, floor_lit=239, wall=60, wall_lit=180, trail=74, gold=220, gem=201,
        racers=(45, 205, 156, 135, 220, 197, 231, 136, 208, 37, 218, 33, 158, 170, 106, 216),
    ),
    "light": _palette(
        background=253, foreground=234, dim=241, bar=251, accent=130, good=28, bad=160, hint=166,
        floor=231, floor_lit=229, wall=103, wall_lit=94, trail=25, gold=136, gem=163,
        racers=(21, 163, 29, 130, 53, 88, 128, 236, 26, 124, 18, 22, 31, 24, 97, 64),
    ),
    # The terminal's own colours: for NO_COLOR, and for terminals with too few colours to shade the fog.
    "plain": Palette(),
}
# fmt: on

_GLYPHS = "●♦▲■Ω▼☼◊♠♣♥◘♫♪§¤"

# Every symbol that the game draws, with the one ASCII character that stands in for it. A new symbol is an entry here.
# The old Windows console shows only what Consolas has, so all but the chart's bars come from the WGL4 set.
# fmt: off
SYMBOLS = {
    "█": "#", "▓": "+", "░": ":", "▀": "#", "▄": "#", "·": ".", "○": "S",
    "←": "<", "↑": "^", "↓": "v", "→": ">",
    "│": "|", "─": "-", "┌": "+", "┐": "+", "└": "+", "┘": "+",
    "▬": "=", "►": ">", "◄": "<", "…": "~", "√": "*", "×": "x",
    "▁": "_", "▂": ".", "▃": "-", "▅": "=", "▆": "*", "▇": "#",
    **dict(zip(_GLYPHS, "@&Y%ABCDFGHJKLMN", strict=True)),
}
# fmt: on


_ARROW_KEYS = {"←↑↓→": "arrows", "↑↓": "up/down", "←→": "left/right"}  # Their stand-ins would read as other keys.


def may_be_wide(letter: str) -> bool:
    """Unicode leaves its width open, and many Chinese, Japanese and Korean terminals give it two columns."""
    return unicodedata.east_asian_width(letter) == "A"


class Theme:
    """With `ascii` every symbol gives way to its stand-in, and with `wide_symbols` those that may be wide do."""

    def __init__(
        self,
        name: str = "dark",
        ascii: bool = False,
        wide_symbols: bool = False,
        full_colour: bool = False,
        motion: bool = True,
    ) -> None:
        self.name = name
        self.ascii = ascii
        self.wide_symbols = wide_symbols
        self.full_colour = full_colour
        self.motion = motion
        self.palette = PALETTES[name]
        self._stand_ins = {ord(s): plain for s, plain in SYMBOLS.items() if ascii or (wide_symbols and may_be_wide(s))}
        self.coloured = self.palette.background is not None
        self.has_pixels = self.coloured and self.shows("▄")

    def with_wide_symbols(self) -> Theme:
        return Theme(self.name, self.ascii, wide_symbols=True, full_colour=self.full_colour, motion=self.motion)

    def spell(self, text: str) -> str:
        """`text` with the game's own symbols as this theme can show them."""
        if not self._stand_ins:
            return text
        for arrows, words in _ARROW_KEYS.items():
            text = text.replace(arrows, words)
        return text.translate(self._stand_ins)

    def shows(self, symbols: str) -> bool:
        return self.spell(symbols) == symbols

    def glyph(self, slot: int) -> str:
        """There are more racers than shapes, so the later ones have a number too."""
        lap, shape = divmod(slot, len(_GLYPHS))
        return self.spell(_GLYPHS[shape]) + (str(lap + 1) if lap else "")

    def colour(self, number: int) -> Colour | None:
        return self.palette.racers[number % COLOURS] if self.coloured else None


def colour_number(slot: int, team: int | None) -> int:
    """Teammates share a colour, and are told apart by their glyphs."""
    return slot % COLOURS if team is None else team
