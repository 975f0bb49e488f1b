"""Lay a reading over the picture's own colours, since sorting pixels loses what blur or compression has weakened."""

from math import dist
from statistics import median_low

from PIL import Image

from mazerace.errors import BadMaze
from mazerace.formats.picture.colours import Colour, Colours, components, lightness
from mazerace.formats.picture.squares import Squares, shares
from mazerace.maze import OPEN, WALL

_PLAIN = 18  # Of 255. Compression alone seldom moves a square's colour this far.
_SMALLEST_SOFT_CELL, _SMALLEST_SOFT_BLOCK = 6, 2  # Pixels. Within fewer, a soft wall and its neighbours run together.
_LEAST_SOFT_CONTRAST = 100
_SHARP_SHADES = 16
_TOO_SOFT = "The picture is too small or too blurred to be sure of every wall: use a larger, sharper one."
_ODD_WALL = (
    "A wall in the picture is not the colour of the rest, so it may be a blurred spot or route: use a sharper "
    "picture, or one with nothing drawn in it."
)


def check_shades(squares: Squares, image: Image.Image, colours: Colours) -> bool:
    """Returns whether some of the floor is tinted. `image` is cropped to the maze. Raises BadMaze."""
    is_tiny = squares.corridor < (_SMALLEST_SOFT_CELL if squares.is_thin else _SMALLEST_SOFT_BLOCK)
    if ((is_tiny or dist(*colours) < _LEAST_SOFT_CONTRAST) and not image.getcolors(_SHARP_SHADES)) or _is_washed_out(
        image, colours
    ):
        raise BadMaze(_TOO_SOFT)
    if squares.is_exact:
        return False
    bands = [shares(band, squares.xs, squares.ys).tobytes() for band in components(image, colours)]
    walls, floors = (_shades(squares, bands, kind) for kind in (WALL, OPEN))
    usual_wall = _usual(walls)
    if _has_odd_hue(walls) or any(dist(floor, usual_wall) < 2 * _PLAIN for floor in floors):
        raise BadMaze(_ODD_WALL)
    return _has_odd_hue(floors)


def _is_washed_out(image: Image.Image, colours: Colours) -> bool:
    """Whether the two colours are only blends of the real ones, which then lie well beyond them."""
    dark, light = sorted(round(lightness(colour)) for colour in colours)
    counts, reach = image.convert("L").histogram(), (light - dark) // 2
    return 8 * (sum(counts[: max(dark - reach, 0)]) + sum(counts[light + reach :])) > sum(counts)


def _shades(squares: Squares, bands: list[bytes], kind: int) -> list[Colour]:
    """The colours of one kind of square. Posts, and gaps in thin walls, are too small to have their own."""
    return [
        shade
        for at, (square, shade) in enumerate(zip(squares.walls, zip(*bands, strict=True), strict=True))
        if square == kind and (not squares.is_thin or at % 2 == (kind == WALL))
    ]


def _usual(shades: list[Colour]) -> Colour:
    return tuple(median_low(part) for part in zip(*shades, strict=True))


def _has_odd_hue(shades: list[Colour]) -> bool:
    usual = _usual(shades)[1:]
    distances = sorted(dist(shade[1:], usual) for shade in shades)
    return bool(distances) and distances[-1] > max(_PLAIN, 2 * distances[len(distances) * 9 // 10])
