"""How each kind of square looks on a board of characters: two columns of text."""

from collections.abc import Collection
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from mazerace.game import fixtures, things
from mazerace.game.rules import MAX_RACERS
from mazerace_client.ui.drawing.board import scene
from mazerace_client.ui.drawing.colours import Colour
from mazerace_client.ui.drawing.theme import Theme


class Look(NamedTuple):
    text: str
    ink: Colour | None
    paper: Colour | None
    bold: bool = False
    fills: bool = False  # On a large board it is repeated over the whole square. Other looks stay in the middle.


class Tile(IntEnum):
    """The first four are the states of the terrain."""

    UNSEEN = 0
    FLOOR = 1
    WALL = 2
    TRAIL = 3
    LIT_FLOOR = 5
    LIT_WALL = 6
    LIT_TRAIL = 7
    EDGE = 8
    ALARMED_EDGE = 9


LIT = Tile.LIT_FLOOR - Tile.FLOOR

_NAMES = {
    things.KEY: "a key",
    things.COIN: "a coin",
    things.GEM: "a gem",
    things.BOX: "a box",
    things.FOOTPRINT: "footprints",
    things.SOUND: "a runner, heard",
    fixtures.POST: "a post",
    fixtures.PORTAL: "a portal, with its twin's number",
    fixtures.PLATE: "a plate",
    fixtures.GATE: "its gate",
    fixtures.SHIFTER: "a shifting wall",
}
_PAIRED = {fixtures.PORTAL: "O", fixtures.PLATE: "_", fixtures.GATE: "H", scene.OPEN_GATE: "'"}


class Looks:
    def __init__(self, theme: Theme) -> None:
        self._theme, p = theme, theme.palette
        # Without colour, only shading can tell lit from remembered from unseen.
        unseen, remembered = ("  ", "██") if theme.coloured else ("░ " if theme.ascii else "░░", "▓▓")
        self.ground: dict[int, Look] = {
            Tile.UNSEEN: Look(unseen, p.dim, p.background, fills=True),
            Tile.FLOOR: Look("  ", p.trail, p.floor),
            Tile.WALL: self._solid(remembered, p.wall),
            Tile.TRAIL: Look("· ", p.trail, p.floor),
            Tile.LIT_FLOOR: Look("  ", p.trail, p.floor_lit),
            Tile.LIT_WALL: self._solid("██", p.wall_lit),
            Tile.LIT_TRAIL: Look("· ", p.trail, p.floor_lit),
            Tile.EDGE: self._solid(remembered, p.wall),
            Tile.ALARMED_EDGE: self._solid("██", p.bad),
        }
        has_symbols = theme.shows("×")
        flag, shut = ("|►", "|×") if has_symbols else ("E ", "E ") if theme.coloured else ("EE", "Ex")
        self.things = {
            things.FLAG: Look(flag, p.background, p.good, bold=True),
            things.KEY: Look("o=", p.background, p.gold, bold=True),
            things.COIN: Look("o ", p.gold, p.floor_lit, bold=True),
            things.GEM: Look("<>", p.background, p.gem, bold=True),
            things.BOX: Look("[]", p.accent, p.floor_lit, bold=True),
            things.SOUND: Look("()", p.bad, p.floor, bold=True),
            scene.SHUT_FLAG: Look(shut, p.background, p.dim, bold=True),
            scene.START: Look("○ ", p.foreground, p.floor_lit),
            scene.HINT: Look("* ", p.hint, p.floor_lit, bold=True),
            fixtures.POST: Look("T?", p.foreground, p.floor_lit, bold=True),
            scene.LIT_POST: Look("T ", p.good, p.floor_lit, bold=True),
            **{
                arrow: Look(2 * sign, p.good, p.floor_lit, bold=True)
                for arrow, sign in zip(scene.ARROWS, "^v><", strict=True)
            },
            fixtures.SHIFTER: Look("//", p.background, p.gold, bold=True, fills=True),
            scene.OPENING: Look("/ ", p.background, p.good, bold=True, fills=True),
            scene.SHIFTED: Look("''", p.gold, p.floor_lit),
            scene.SHUTTING: Look("!!", p.bad, p.floor_lit, bold=True),
            scene.BUMP: self._solid("██", p.bad),
            scene.CURSOR: Look("><", p.background, theme.colour(0)),
            scene.CURSOR_ON_WALL: Look("##" if theme.coloured else "XX", p.background, theme.colour(0)),
        }
        self.unknown = Look("? ", p.accent, p.floor_lit, bold=True)  # For a kind of thing from a newer server.
        self.figure = lru_cache(4 * MAX_RACERS)(self._figure)

    def footprints(self, colour: int) -> Look:
        return Look(",,", self._theme.colour(colour), self._theme.palette.floor_lit)

    def fixture(self, mark: scene.Mark) -> Look:
        if mark.kind not in _PAIRED:
            return self.things.get(mark.kind, self.unknown)
        text, colour = f"{_PAIRED[mark.kind]}{(mark.pair + 1) % 10}", self._theme.colour(scene.pair_colour(mark.pair))
        if mark.kind in (fixtures.PORTAL, fixtures.GATE):
            return Look(text, self._theme.palette.background, colour, bold=True)
        return Look(text, colour, self._theme.palette.floor_lit, bold=True)

    def lantern(self, colour: int) -> Look:
        return Look("{}", self._theme.colour(colour), self._theme.palette.floor_lit, bold=True)

    def track(self, value: int) -> Look:
        if value == scene.WAY:
            return self.things[scene.HINT]
        theme = self._theme
        return Look("░░" if theme.coloured else "· ", theme.colour(value - 1), theme.palette.floor, fills=True)

    def legend(self, kinds: Collection[str]) -> str:
        """What the flag looks like, and these kinds of thing."""
        looks = self.things | {things.FOOTPRINT: self.footprints(0)}
        looks |= {kind: self.fixture(scene.Mark(kind)) for kind in _PAIRED}
        names = {things.FLAG: "the flag"} | {kind: name for kind, name in _NAMES.items() if kind in kinds}
        return "   ".join(f"{self._theme.spell(looks[kind].text).strip()} {name}" for kind, name in names.items())

    def _figure(self, slot: int, colour: int, is_you: bool, hunts: bool) -> Look:
        theme, p = self._theme, self._theme.palette
        glyph = theme.glyph(slot)
        if is_you:
            text = glyph.ljust(2) if theme.coloured else glyph[0] + "◄"
            return Look(text, p.background, theme.colour(colour), bold=True)
        if hunts:
            return Look(glyph[0] + "!", p.background, p.bad, bold=True)
        return Look(glyph.ljust(2), theme.colour(colour), p.floor_lit)

    def _solid(self, text: str, colour: Colour | None) -> Look:
        """In many terminals a block does not quite fill its cell, and its stand-in never does."""
        return Look(text, colour, colour, fills=True)


looks_for = lru_cache(64)(Looks)
