"""How each kind of square and each kind of text looks. Colours are numbers from the xterm 256-colour table."""

import unicodedata
from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

from mazerace.game import things
from mazerace.game.rules import MAX_RACERS

COLOURS = 16


class Tile(IntEnum):
    """What is drawn on a square. The first four are also what a known map holds."""

    UNSEEN = 0
    FLOOR = 1
    WALL = 2
    TRAIL = 3
    FLOOR_LIT = 4
    WALL_LIT = 5
    TRAIL_LIT = 6
    HINT = 7
    START = 8
    EXIT = 9
    BUMP = 10
    EDGE = 11
    EDGE_GOOD = 12
    EDGE_BAD = 13
    SHUT = 14
    KEY = 15
    COIN = 16
    GEM = 17
    BOX = 18
    SOUND = 19
    UNKNOWN = 20
    CURSOR = 21
    CURSOR_ON_WALL = 22
    # Each of these begins a run of tiles: one for each slot in a race, or for each colour.
    RIVAL = 24
    HUNTER = RIVAL + MAX_RACERS
    YOU = HUNTER + MAX_RACERS
    TRACK = YOU + MAX_RACERS
    FOOTPRINT = TRACK + COLOURS


# What lies in the maze. A kind from a newer server is drawn as UNKNOWN.
THING_TILES = {
    things.FLAG: Tile.EXIT,
    things.KEY: Tile.KEY,
    things.COIN: Tile.COIN,
    things.GEM: Tile.GEM,
    things.BOX: Tile.BOX,
    things.SOUND: Tile.SOUND,
    things.FOOTPRINT: Tile.FOOTPRINT,
}


_LEGEND = {
    things.KEY: "a key",
    things.COIN: "a coin",
    things.GEM: "a gem",
    things.BOX: "a box",
    things.FOOTPRINT: "footprints",
    things.SOUND: "a runner, heard",
}

LIT = Tile.FLOOR_LIT - Tile.FLOOR


class Look(NamedTuple):
    text: str
    foreground: int | None
    background: int | None


class Palette(NamedTuple):
    background: int | None = None
    foreground: int | None = None
    dim: int | None = None
    bar: int | None = None
    accent: int | None = None
    good: int | None = None
    bad: int | None = None
    hint: int | None = None
    floor: int | None = None
    floor_lit: int | None = None
    wall: int | None = None
    wall_lit: int | None = None
    trail: int | None = None
    gold: int | None = None
    gem: int | None = None
    racers: tuple[int | None, ...] = (None,)


# fmt: off
PALETTES = {
    "dark": Palette(
        background=233, foreground=253, dim=245, bar=236, accent=215, good=84, bad=203, hint=226,
        floor=236, floor_lit=239, wall=60, wall_lit=180, trail=74, gold=220, gem=201,
        racers=(45, 213, 208, 119, 141, 203, 229, 37, 218, 33, 178, 158, 170, 250, 106, 216),
    ),
    "light": Palette(
        background=253, foreground=234, dim=241, bar=251, accent=130, good=28, bad=160, hint=166,
        floor=231, floor_lit=229, wall=103, wall_lit=94, trail=25, gold=136, gem=163,
        racers=(26, 162, 91, 30, 238, 124, 18, 125, 55, 22, 31, 88, 24, 97, 64, 65),
    ),
    # The terminal's own colours: for NO_COLOR, and for terminals with too few colours to shade the fog.
    "plain": Palette(),
}
# fmt: on

_GLYPHS = "●◆▲■Ω▼✚◐♠♣♥◉✿♪§¤"

# Every symbol that the game draws, with the one ASCII character that stands in for it. A new symbol is an entry here.
# fmt: off
SYMBOLS = {
    "█": "#", "▓": "+", "░": ":", "▀": "#", "▄": "#", "·": ".", "⚑": "E", "○": "S",
    "←": "<", "↑": "^", "↓": "v", "→": ">", "↖": "\\", "↗": "/", "↙": "/", "↘": "\\",
    "│": "|", "─": "-", "╭": "+", "╮": "+", "╰": "+", "╯": "+",
    "▰": "=", "▱": "-", "▸": ">", "◂": "<", "…": "~", "✓": "*", "★": "*", "×": "x",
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

    def __init__(self, name: str = "dark", ascii: bool = False, wide_symbols: bool = False) -> None:
        self.name = name
        self.ascii = ascii
        self.wide_symbols = wide_symbols
        self.palette = PALETTES[name]
        self._stand_ins = {ord(s): plain for s, plain in SYMBOLS.items() if ascii or (wide_symbols and may_be_wide(s))}
        self.coloured = self.palette.background is not None
        self.half_blocks = self.coloured and self.shows("▀")
        self.tiles = {tile: self._as_shown(look) for tile, look in self._tiles().items()}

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

    def legend(self, kinds: Collection[str]) -> str:
        """What the flag looks like, and these kinds of thing."""
        signs = {Tile.EXIT: "the flag"} | {THING_TILES[kind]: name for kind, name in _LEGEND.items() if kind in kinds}
        return "   ".join(f"{self.tiles[tile].text.strip()} {name}" for tile, name in signs.items())

    def colour(self, slot: int) -> int | None:
        return self.palette.racers[slot % len(self.palette.racers)]

    def _as_shown(self, look: Look) -> Look:
        # In many terminals a block does not quite fill its cell, and its stand-in never does.
        solid = look.text == "██"
        return Look(self.spell(look.text), look.foreground, look.foreground if solid else look.background)

    def _tiles(self) -> dict[int, Look]:
        p = self.palette
        # Without colour, only shading can tell lit from remembered from unseen.
        unseen, remembered = ("  ", "██") if self.coloured else ("░ " if self.ascii else "░░", "▓▓")
        tiles: dict[int, Look] = {
            Tile.UNSEEN: Look(unseen, p.dim, p.background),
            Tile.FLOOR: Look("  ", p.trail, p.floor),
            Tile.WALL: Look(remembered, p.wall, p.floor),
            Tile.TRAIL: Look("· ", p.trail, p.floor),
            Tile.FLOOR_LIT: Look("  ", p.trail, p.floor_lit),
            Tile.WALL_LIT: Look("██", p.wall_lit, p.floor_lit),
            Tile.TRAIL_LIT: Look("· ", p.trail, p.floor_lit),
            Tile.HINT: Look("* ", p.hint, p.floor_lit),
            Tile.START: Look("○ ", p.foreground, p.floor_lit),
            Tile.EXIT: Look("⚑ " if self.coloured else "⚑⚑", p.background, p.good),
            Tile.BUMP: Look("██", p.bad, p.floor_lit),
            Tile.EDGE: Look(remembered, p.wall, p.background),
            Tile.EDGE_GOOD: Look("██", p.good, p.background),
            Tile.EDGE_BAD: Look("██", p.bad, p.background),
            Tile.SHUT: Look("⚑ " if self.coloured else "⚑×", p.background, p.dim),
            Tile.KEY: Look("o=", p.background, p.gold),
            Tile.COIN: Look("o ", p.gold, p.floor_lit),
            Tile.GEM: Look("<>", p.background, p.gem),
            Tile.BOX: Look("[]", p.accent, p.floor_lit),
            Tile.SOUND: Look("()", p.bad, p.floor),
            Tile.CURSOR: Look("><", p.background, p.racers[0]),
            Tile.CURSOR_ON_WALL: Look("##" if self.coloured else "XX", p.background, p.racers[0]),
            Tile.UNKNOWN: Look("? ", p.accent, p.floor_lit),
        }
        for slot in range(MAX_RACERS):
            glyph, colour = self.glyph(slot), self.colour(slot)
            tiles[Tile.RIVAL + slot] = Look(glyph.ljust(2), colour, p.floor_lit)
            tiles[Tile.HUNTER + slot] = Look(glyph[0] + "!", p.background, p.bad)
            tiles[Tile.YOU + slot] = Look(glyph.ljust(2) if self.coloured else glyph[0] + "◂", p.background, colour)
        for slot in range(COLOURS):
            tiles[Tile.TRACK + slot] = Look("░░" if self.coloured else "· ", self.colour(slot), p.floor)
            tiles[Tile.FOOTPRINT + slot] = Look(",,", self.colour(slot), p.floor_lit)
        return tiles
