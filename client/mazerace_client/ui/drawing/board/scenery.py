"""The colours of each place that a round can be set in."""

from typing import NamedTuple

from mazerace_client.ui.drawing.colours import Colour


class Scenery(NamedTuple):
    """For the dark theme. The light theme's colours are worked out from these."""

    dark: Colour  # What has not been seen.
    floor: Colour  # As it is remembered, like `wall`.
    wall: Colour
    lit_floor: Colour  # At its brightest, like `lit_wall`.
    lit_wall: Colour
    table_walls: tuple[int, int, int]  # With 256 colours: remembered, half lit and lit, as numbers in the table.


# fmt: off
SCENERIES = {
    #                  dark      floor     wall      lit floor lit wall  table walls
    "castle":  Scenery(0x0C0C16, 0x20223A, 0x525A96, 0x755A40, 0xFFDCA0, (60, 137, 222)),
    "hedges":  Scenery(0x08110C, 0x1B2B1E, 0x33743F, 0x66603A, 0xB4EE74, (28, 70, 149)),
    "ice":     Scenery(0x08101A, 0x172A3E, 0x3C74A4, 0x3E5E7C, 0xDDF6FF, (25, 74, 195)),
    "crypt":   Scenery(0x100A18, 0x281C3A, 0x6C4A9E, 0x56407A, 0xEBC8FF, (55, 134, 183)),
    "cellar":  Scenery(0x120C0C, 0x2E201E, 0x8E503E, 0x6A4A34, 0xFFC896, (95, 173, 223)),
    "tomb":    Scenery(0x120E08, 0x2C2416, 0x8C7036, 0x5E4828, 0xFFEEBE, (94, 179, 230)),
    "reef":    Scenery(0x061214, 0x122E32, 0x24807E, 0x24605E, 0x9CFFE4, (30, 73, 158)),
    "forge":   Scenery(0x120808, 0x2C1A1C, 0x744450, 0x6A4430, 0xFFB070, (88, 167, 216)),
    "swamp":   Scenery(0x0A0E0C, 0x1E261E, 0x5C6E3C, 0x44564A, 0xD8ECB4, (58, 107, 187)),
}
# fmt: on

_OF_GAME = {
    "race": ("castle", "hedges", "ice"),
    "keys": ("crypt", "cellar"),
    "treasure": ("tomb", "reef"),
    "hunt": ("forge", "swamp"),
}


def scenery_for(mode: str, race: int) -> str:
    """`race` counts a room's races from 1. Each game has places of its own, and goes through them in turn."""
    names = _OF_GAME.get(mode, _OF_GAME["race"])
    return names[(race - 1) % len(names)]
