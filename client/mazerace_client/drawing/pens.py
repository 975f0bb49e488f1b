"""A theme as prompt_toolkit's styles and characters, each made once."""

from functools import lru_cache
from itertools import chain

from prompt_toolkit.layout.screen import Char
from prompt_toolkit.utils import get_cwidth

from mazerace.text import printable
from mazerace_client.drawing.theme import Theme, Tile

Pen = str
Cells = tuple[Char, ...]

_CUBE = (0, 95, 135, 175, 215, 255)


def _hex(colour: int) -> str:
    if colour >= 232:
        return "#" + f"{8 + 10 * (colour - 232):02x}" * 3
    return "#" + "".join(f"{_CUBE[(colour - 16) // step % 6]:02x}" for step in (36, 6, 1))


class Pens:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.pen = lru_cache(4096)(self._pen)
        colours = theme.palette
        self.ink = self.pen(colours.ink)
        self.dim = self.pen(colours.dim)
        self.strong = self.pen(colours.ink, bold=True)
        self.accent = self.pen(colours.accent, bold=True)
        self.good = self.pen(colours.good, bold=True)
        self.bad = self.pen(colours.bad, bold=True)
        self.hint = self.pen(colours.hint, bold=True)
        self.chosen = f"{self.accent} reverse"
        self._bar = "" if colours.bar is None else f" bg:{_hex(colours.bar)}"
        # Equal characters are one object, so that comparing two rows is quick.
        self._char = lru_cache(4096)(Char)
        self.cells = lru_cache(1024)(self._cells)
        self.tile_row = lru_cache(256)(self._tile_row)
        self.pixel_row = lru_cache(256)(self._pixel_row)
        self._tile = lru_cache(256)(self._tile_cells)
        self._pixel = lru_cache(4096)(self._pixel_char)

    def _pen(self, ink: int | None, paper: int | None = None, bold: bool = False) -> Pen:
        paper = paper or self.theme.palette.paper
        return f"{_hex(ink) if ink else ''} {f'bg:{_hex(paper)}' if paper else ''} {'bold' if bold else ''}".strip()

    def racer(self, slot: int | None, bold: bool = False) -> Pen:
        return self.dim if slot is None else self.pen(self.theme.colour(slot), bold=bold)

    def on_bar(self, pen: Pen) -> Pen:
        return pen + self._bar

    def _cells(self, text: str, pen: Pen) -> Cells:
        """A cell for each column. All text reaches the screen through here, so nobody's text can steer a terminal."""
        letters: list[str] = []
        for letter in self.theme.spell(printable(text)):
            if get_cwidth(letter):
                letters.append(letter)
            elif letters and get_cwidth(letters[-1] + letter) == get_cwidth(letters[-1]):
                letters[-1] += letter
        chars = [self._char(letter, pen) for letter in letters]
        return tuple(cell for char in chars for cell in (char, self._char("", pen))[: char.width])

    def _tile_cells(self, tile: int) -> Cells:
        text, ink, paper = self.theme.tiles[tile]
        stands_out = tile == Tile.EXIT or Tile.YOU <= tile < Tile.TRACK
        pen = self.pen(ink, paper, bold=stands_out or tile == Tile.HINT)
        if paper and text.isspace():
            pen = f"bg:{_hex(paper)}"  # Naming no ink halves what a floor costs to write.
        elif text == "██":
            pen = self.pen(ink, ink)  # In many terminals a block does not quite fill its cell.
        return self.cells(text, pen)

    def _tile_row(self, tiles: bytes) -> Cells:
        return tuple(chain.from_iterable(map(self._tile, tiles)))

    def _pixel_char(self, upper: int, lower: int) -> Char:
        if not self.theme.half_blocks:
            return self._tile(Tile.WALL_LIT if upper in (Tile.WALL, Tile.EDGE) else upper)[0]
        return self._char("▀", self.pen(self._pixel_colour(upper), self._pixel_colour(lower)))

    def _pixel_colour(self, tile: int) -> int | None:
        text, ink, paper = self.theme.tiles[tile]
        if Tile.YOU <= tile < Tile.TRACK:
            return self.theme.palette.ink  # One small dot must stand out from every trail.
        return paper if text.isspace() or tile == Tile.EXIT else ink

    def _pixel_row(self, upper: bytes, lower: bytes) -> Cells:
        return tuple(map(self._pixel, upper, lower))
