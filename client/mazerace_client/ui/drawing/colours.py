"""Colours as 0xRRGGBB: mixing them, and the xterm table that a terminal of 256 colours has."""

from collections.abc import Mapping
from functools import cache, lru_cache

type Colour = int

BLACK, WHITE = 0x000000, 0xFFFFFF

_FULL_COLOUR = ("kitty", "ghostty", "foot", "alacritty", "wezterm", "-direct")  # SSH passes on TERM and not COLORTERM.
_CUBE = (0, 95, 135, 175, 215, 255)
_FIRST_OF_CUBE, _FIRST_GREY, _GREYS = 16, 232, 24


def parts(colour: Colour) -> tuple[int, int, int]:
    return colour >> 16, colour >> 8 & 255, colour & 255


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    """With `share` of the other."""
    pairs = zip(parts(colour), parts(other), strict=True)
    return int.from_bytes(bytes(round(own + (theirs - own) * share) for own, theirs in pairs))


def brightness(colour: Colour) -> int:
    """From 0 to 255."""
    red, green, blue = parts(colour)
    return (3 * red + 6 * green + blue) // 10


def grey(colour: Colour) -> Colour:
    return brightness(colour) * 0x010101


@cache
def from_table(number: int) -> Colour:
    """The first sixteen are left out, since each terminal has its own."""
    if number >= _FIRST_GREY:
        return (8 + 10 * (number - _FIRST_GREY)) * 0x010101
    return int.from_bytes(bytes(_CUBE[(number - _FIRST_OF_CUBE) // step % 6] for step in (36, 6, 1)))


@lru_cache(4096)
def nearest_in_table(colour: Colour) -> int:
    red, green, blue = (min(range(6), key=lambda step: abs(_CUBE[step] - part)) for part in parts(colour))
    in_cube = _FIRST_OF_CUBE + 36 * red + 6 * green + blue
    in_greys = _FIRST_GREY + min(max(round((brightness(colour) - 8) / 10), 0), _GREYS - 1)

    def error(number: int) -> int:
        return sum((own - theirs) ** 2 for own, theirs in zip(parts(colour), parts(from_table(number)), strict=True))

    return min(in_cube, in_greys, key=error)


def has_full_colour(term: str, environment: Mapping[str, str]) -> bool:
    if "STY" in environment:  # GNU screen passes COLORTERM on, and then garbles the colours.
        return False
    return environment.get("COLORTERM") in ("truecolor", "24bit") or any(name in term for name in _FULL_COLOUR)
