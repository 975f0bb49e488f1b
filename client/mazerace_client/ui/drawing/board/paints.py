"""A pixel is one byte, the number of a paint. This says which paints there are, and the colour of each."""

from enum import IntEnum
from functools import cache, lru_cache
from sys import byteorder

from mazerace_client.ui.drawing.board.scenery import SCENERIES, Scenery
from mazerace_client.ui.drawing.colours import BLACK, WHITE, Colour, brightness, from_table, grey, mix, nearest_in_table
from mazerace_client.ui.drawing.styles import Cell, Styles
from mazerace_client.ui.drawing.theme import Theme

LEVELS = 8  # Of light. Level 0 is what is only remembered.


class Ground(IntEnum):
    """Each is followed by its brighter levels."""

    DARK = 0 * LEVELS
    DUST = 1 * LEVELS
    FLOOR = 2 * LEVELS
    PEBBLE = 3 * LEVELS
    SHADOW = 4 * LEVELS
    WALL = 5 * LEVELS
    CRACK = 6 * LEVELS
    WALL_FACE = 7 * LEVELS
    EDGE = 8 * LEVELS


# The letters that sprites are drawn with. Each has a colour for the dark theme and one for the light.
_FIXED = {
    "W": (0xFFFFFF, 0x303030),  # bright
    "k": (0x101018, 0x101018),  # black
    "y": (0xFFD21F, 0xD78700),  # gold
    "Y": (0xFFF8B0, 0xFFC400),
    "o": (0xC87828, 0xA85A14),  # wood
    "O": (0x87480F, 0x6E3808),
    "g": (0x46F07A, 0x14A03C),  # green
    "G": (0x1EA850, 0x0A6E28),
    "m": (0xFF50E6, 0xD200B4),  # gem
    "M": (0xFFC8F8, 0xFF8CEB),
    "r": (0xF03228, 0xDC1E14),  # red
    "R": (0xA01414, 0x8C0A0A),
    "h": (0xFFF0D2, 0x5F4B32),  # horn
    "s": (0xAAB0BE, 0x8A8A96),  # stone
    "S": (0x646A78, 0x585864),
    "c": (0x8CFFFF, 0x8CFFFF),  # A bot's eyes.
    "*": (0xFFFF00, 0xFFAF00),  # a hint
}
# These take a racer's colour: body, light, dark, the whites of the eyes, a trail, and a faded body.
_SHADES = "bldwtf"
PAGE = len(Ground) * LEVELS  # The screen's own background.
_FIRST_FIXED = PAGE + 1
_FIRST_SHADE = _FIRST_FIXED + len(_FIXED)


@cache
def paint(letter: str, colour: int = 0) -> int:
    if letter in _SHADES:
        return _FIRST_SHADE + colour * len(_SHADES) + _SHADES.index(letter)
    return _FIRST_FIXED + list(_FIXED).index(letter)


class Paints(dict[int, Cell]):
    """The cell for each pair of paints, which is read from two bytes as one number."""

    def __init__(self, styles: Styles, scenery: str, is_alarmed: bool) -> None:
        theme = styles.theme
        self._styles = styles
        place = _by_day(SCENERIES[scenery]) if theme.name == "light" else SCENERIES[scenery]
        colours = [_ground(theme, place, ground, level) for ground in Ground for level in range(LEVELS)]
        if is_alarmed:
            colours[Ground.EDGE : Ground.EDGE + LEVELS] = [_FIXED["r"][0]] * LEVELS
        colours.append(theme.palette.background or BLACK)
        colours += [pair[theme.name == "light"] for pair in _FIXED.values()]
        for body in theme.palette.racers:
            colours += _shades(theme, place, body)
        self.colours = colours

    def __missing__(self, pair: int) -> Cell:
        upper, lower = (self._shown(self.colours[paint]) for paint in pair.to_bytes(2, byteorder))
        cell = self[pair] = self._styles.pixels(upper, lower)
        return cell

    def _shown(self, colour: Colour) -> Colour:
        return colour if self._styles.theme.full_colour else from_table(nearest_in_table(colour))


paints_for = lru_cache(64)(Paints)


def _by_day(night: Scenery) -> Scenery:
    return Scenery(
        dark=mix(0xC6C6C6, night.wall, 0.14),
        floor=mix(0xF4F4F4, night.wall, 0.05),
        wall=mix(night.wall, WHITE, 0.22),
        lit_floor=mix(0xFFF6B4, night.lit_wall, 0.25),
        lit_wall=mix(night.wall, BLACK, 0.45),
        table_walls=(nearest_in_table(mix(night.wall, WHITE, 0.3)), night.table_walls[0], night.table_walls[0]),
    )


def _ground(theme: Theme, place: Scenery, ground: Ground, level: int) -> Colour:
    """The first level is well above the remembered one, so that the edge of what is lit is plain."""
    light = 0.22 + 0.78 * (level - 1) / (LEVELS - 2) if level else 0
    dark, floor = place.dark, mix(place.floor, place.lit_floor, light)
    if not theme.full_colour:
        return _ground_in_table(place, ground, level, floor)
    # Straight from a cold wall to a warm light, the way would lead through grey.
    half_lit = mix(place.lit_floor, place.lit_wall, 0.4) if theme.name == "dark" else place.wall
    wall = mix(place.wall, mix(half_lit, place.lit_wall, light), min(0.35 + light, 1)) if level else place.wall
    return {
        Ground.DARK: dark,
        Ground.DUST: mix(dark, place.wall, 0.14),
        Ground.FLOOR: floor,
        Ground.PEBBLE: mix(floor, wall, 0.07),
        Ground.SHADOW: mix(floor, BLACK, 0.08 if theme.name == "light" else 0.28),
        Ground.WALL: wall,
        Ground.CRACK: mix(wall, floor, 0.16),
        Ground.WALL_FACE: mix(wall, BLACK, 0.32),
        Ground.EDGE: wall,
    }[ground]


def _ground_in_table(place: Scenery, ground: Ground, level: int, floor: Colour) -> Colour:
    """The table has no dark colours but greys, and no two colours close enough for a texture."""
    if ground >= Ground.WALL:
        return from_table(place.table_walls[(level > 0) + (level > LEVELS // 2)])
    if ground >= Ground.FLOOR:
        return place.lit_floor if level and brightness(floor) > 128 else grey(floor)
    return grey(mix(place.dark, place.wall, 0.15) if ground == Ground.DUST else place.dark)


def _shades(theme: Theme, place: Scenery, body: Colour) -> list[Colour]:
    eyes = 0x3C5A96 if brightness(body) > 205 else WHITE
    # The table's darkest colours would make a trail as bold as a wall.
    has_tints = theme.full_colour or theme.name == "light"
    trail = mix(place.floor, body, 0.3) if has_tints else grey(mix(place.floor, place.wall, 0.55))
    return [body, mix(body, WHITE, 0.4), mix(body, BLACK, 0.35), eyes, trail, mix(place.floor, body, 0.6)]
