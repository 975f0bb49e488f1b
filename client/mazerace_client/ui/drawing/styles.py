"""A theme as prompt_toolkit's styles and characters, each made once."""

from functools import lru_cache
from itertools import chain

from prompt_toolkit.layout.screen import Char
from wcwidth import wcswidth, wcwidth

from mazerace.text import as_shown
from mazerace_client.ui.drawing.theme import SYMBOLS, Theme, Tile, may_be_wide

Style = str
Cells = tuple[Char, ...]

_CUBE = (0, 95, 135, 175, 215, 255)
_FILLED: set[int] = {Tile.UNSEEN, Tile.WALL, Tile.WALL_LIT, Tile.BUMP, Tile.EDGE, Tile.EDGE_GOOD, Tile.EDGE_BAD}
_FILLED |= {*range(Tile.TRACK, Tile.FOOTPRINT)}
_ON_COLOUR = {Tile.EXIT, Tile.SHUT, Tile.KEY, Tile.GEM, *range(Tile.HUNTER, Tile.YOU)}
_WALL_HALVES = {(False, False): " ", (False, True): "▄", (True, False): "▀", (True, True): "█"}
_SKIN_TONES = range(0x1F3FB, 0x1F400)
_FLAG_LETTERS = range(0x1F1E6, 0x1F200)


class UnsureChar(Char):
    """A character of someone's name or chat. Terminals disagree on how wide these are, emoji most of all."""

    __slots__ = ()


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


def _hex(colour: int) -> str:
    if colour >= 232:
        return "#" + f"{8 + 10 * (colour - 232):02x}" * 3
    return "#" + "".join(f"{_CUBE[(colour - 16) // step % 6]:02x}" for step in (36, 6, 1))


class Styles:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.style = lru_cache(4096)(self._style)
        colours = theme.palette
        self.normal = self.style(colours.foreground)
        self.dim = self.style(colours.dim)
        self.strong = self.style(colours.foreground, bold=True)
        self.accent = self.style(colours.accent, bold=True)
        self.good = self.style(colours.good, bold=True)
        self.bad = self.style(colours.bad, bold=True)
        self.hint = self.style(colours.hint, bold=True)
        self.chosen = f"{self.accent} reverse"
        self._grounds = (colours.wall, colours.floor), (colours.wall, colours.background)
        self._bar = "" if colours.bar is None else f" bg:{_hex(colours.bar)}"
        # Equal characters are one object, so that comparing two rows is quick.
        self._char = lru_cache(4096)(self._make_char)
        self.cells = lru_cache(1024)(self._cells)
        self.tile_row = lru_cache(256)(self._tile_row)
        self.pixel_row = lru_cache(256)(self._pixel_row)
        self._tile = lru_cache(256)(self._tile_cells)
        self.large_row = lru_cache(256)(self._large_row)
        self._large = lru_cache(256)(self._large_cells)
        self._pixel = lru_cache(4096)(self._pixel_char)

    def _style(self, foreground: int | None, background: int | None = None, bold: bool = False) -> Style:
        background = background or self.theme.palette.background
        parts = foreground and _hex(foreground), background and f"bg:{_hex(background)}", bold and "bold"
        return " ".join(part for part in parts if part)

    def racer(self, slot: int | None, bold: bool = False) -> Style:
        return self.dim if slot is None else self.style(self.theme.colour(slot), bold=bold)

    def on_bar(self, style: Style) -> Style:
        return style + self._bar

    def _cells(self, text: str, style: Style) -> Cells:
        """A cell for each column. All text reaches the screen through here, so nobody's text can steer a terminal."""
        text = self.theme.spell(as_shown(text))
        chars = [self._char(letter, style) for letter in (text if text.isascii() else _characters(text))]
        return tuple(cell for char in chars for cell in (char, self._char("", style))[: char.width])

    def _make_char(self, text: str, style: Style) -> Char:
        if text.isascii() or text in SYMBOLS:
            return Char(text, style)
        char = UnsureChar(text, style)
        char.width = 2 if wcswidth(text) > 1 or (self.theme.wide_symbols and may_be_wide(text[0])) else 1
        return char

    def _tile_cells(self, tile: int) -> Cells:
        text, foreground, background = self.theme.tiles[tile]
        stands_out = tile == Tile.EXIT or Tile.SHUT <= tile <= Tile.UNKNOWN or Tile.HUNTER <= tile < Tile.TRACK
        style = self.style(foreground, background, bold=stands_out or tile == Tile.HINT)
        if background and text.isspace():
            style = self.style(None, background)  # Naming no text colour halves what a floor costs to write.
        return self.cells(text, style)

    def _tile_row(self, tiles: bytes) -> Cells:
        return tuple(chain.from_iterable(map(self._tile, tiles)))

    def _large_cells(self, tile: int, scale: int, line: int) -> Cells:
        """One line of a square that is drawn `scale` times as large. A sign stays its own size, in the middle."""
        cells = self._tile(tile)
        _, foreground, background = self.theme.tiles[tile]
        is_solid = background and foreground == background  # Blanks look the same, and take half the bytes.
        if tile in _FILLED and not is_solid:
            return cells * scale
        if is_solid or line != (scale - 1) // 2:
            return self.cells(" ", self.style(None, background) if background else self.normal) * (2 * scale)
        beside = self.cells(" ", cells[0].style) * (scale - 1)
        return beside + cells + beside

    def _large_row(self, tiles: bytes, scale: int, line: int) -> Cells:
        return tuple(chain.from_iterable(self._large(tile, scale, line) for tile in tiles))

    def _pixel_char(self, upper: int, lower: int) -> Char:
        if not self.theme.half_blocks:
            return self._tile(Tile.WALL_LIT if upper in (Tile.WALL, Tile.EDGE) else upper)[0]
        above, below = self._pixel_colour(upper), self._pixel_colour(lower)
        # Walls and floor share one style, so that a row of them is written with no change of colour.
        for wall, floor in self._grounds:
            if {above, below} <= {wall, floor}:
                return self._char(_WALL_HALVES[above == wall, below == wall], self.style(wall, floor))
        return self._char("▀", self.style(above, below))

    def _pixel_colour(self, tile: int) -> int | None:
        text, foreground, background = self.theme.tiles[tile]
        if Tile.YOU <= tile < Tile.TRACK:
            return self.theme.palette.foreground  # One small dot must stand out from every trail.
        return background if text.isspace() or tile in _ON_COLOUR else foreground

    def _pixel_row(self, upper: bytes, lower: bytes) -> Cells:
        return tuple(map(self._pixel, upper, lower, strict=True))
