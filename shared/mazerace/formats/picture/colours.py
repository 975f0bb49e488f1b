"""Find the two colours that a maze is drawn in, and sort a picture's pixels by them."""

from collections.abc import Iterator
from math import dist
from typing import NamedTuple, cast

from PIL import Image, ImageChops

from mazerace.formats.picture.decoding import swatches

Colour = tuple[int, ...]

# What a pixel can be. FAINT is a little darker than the floor, and the last three are neither wall nor floor.
FLOOR, FAINT, INK, GREEN, RED, OTHER = range(6)

_SAMPLE = 251  # A prime, so that samples do not fall into step with the walls.
_COARSE = [round(level / 17) * 17 for level in range(256)] * 3
_LEAST_CONTRAST = 60
_OFF_COLOUR = 44  # How far a pixel is from every blend of wall and floor, once it has a colour of its own.
_FAINT_FROM, _INK_FROM = 50, 105  # Of 255. Under a half, since a thin line may be spread over two pixels.


class Colours(NamedTuple):
    wall: Colour
    floor: Colour


def likely_colours(image: Image.Image) -> Iterator[Colours]:
    """The likeliest pair first, with the darker as wall. The next is for a picture with much of a third colour."""
    sample = image.resize((min(image.width, _SAMPLE), min(image.height, _SAMPLE)), Image.Resampling.NEAREST)
    coarse = sample.convert("RGB").point(_COARSE)
    counts = cast("list[tuple[int, Colour]]", coarse.getcolors(_SAMPLE**2))
    ground = max(counts)[1]
    others = [(count, colour) for count, colour in counts if dist(colour, ground) >= _LEAST_CONTRAST]
    for _ in range(2):
        if not others:
            return
        second = max(others, key=lambda other: other[0] * dist(other[1], ground) ** 3 / _vividness(other[1]))[1]
        yield Colours(*sorted((ground, second), key=lightness))
        others = [(count, colour) for count, colour in others if _distance_from_blends(colour, ground, second) > 60]


def lightness(colour: Colour) -> float:
    red, green, blue = colour
    return (299 * red + 587 * green + 114 * blue) / 1000


def is_vivid(colour: Colour) -> bool:
    return max(colour) >= 120 and max(colour) - min(colour) >= 80


def sort_pixels(image: Image.Image, colours: Colours) -> Image.Image:
    """A picture whose levels are FLOOR to OTHER."""
    if image.mode == "RGB":
        red, green, blue = (band.tobytes() for band in image.split())
        if not red == green == blue:
            return _sorted(image, colours)
        image = Image.frombytes("L", image.size, red)  # Grey is sorted far quicker, by a table.
    table = _sorted(swatches(image).convert("RGB"), colours).tobytes()
    return Image.frombytes("L", image.size, image.tobytes().translate(table))


def only(pixels: Image.Image, *levels: int) -> Image.Image:
    """255 where `pixels` has one of `levels`, and 0 elsewhere."""
    return pixels.point([255 if level in levels else 0 for level in range(256)])


def components(image: Image.Image, colours: Colours) -> tuple[Image.Image, ...]:
    """How far each pixel is from floor towards wall, then two distances at right angles to that, round 128."""
    return (image if image.mode == "RGB" else image.convert("RGB")).convert("RGB", _axes(colours)).split()


def _vividness(colour: Colour) -> int:
    """Beside plain walls, a strong colour is more likely a route or a mark."""
    return 8 if is_vivid(colour) else 1


def _distance_from_blends(colour: Colour, first: Colour, second: Colour) -> float:
    blends = ([a + (b - a) * step / 8 for a, b in zip(first, second, strict=True)] for step in range(9))
    return min(dist(colour, blend) for blend in blends)


def _sorted(image: Image.Image, colours: Colours) -> Image.Image:
    along, *across = components(image, colours)
    pixels = along.point([INK if level >= _INK_FROM else FAINT if level >= _FAINT_FROM else 0 for level in range(256)])
    is_off = [255 if abs(level - 128) > _OFF_COLOUR else 0 for level in range(256)]
    coloured = ImageChops.lighter(across[0].point(is_off), across[1].point(is_off))
    if box := coloured.getbbox():
        red, green, blue = image.crop(box).split()
        hues = Image.new("L", red.size, OTHER)
        for hue, own, rival, lead in ((GREEN, green, red, 20), (RED, red, green, 40)):
            above_both = ImageChops.subtract(own, ImageChops.lighter(rival, blue))
            hues.paste(hue, mask=above_both.point([255 if level > lead else 0 for level in range(256)]))
        pixels.paste(hues, box, coloured.crop(box))
    return pixels


def _axes(colours: Colours) -> tuple[float, ...]:
    span = [wall - floor for wall, floor in zip(colours.wall, colours.floor, strict=True)]
    length = dist(*colours)
    along = [part / length for part in span]
    least = min(range(3), key=lambda index: abs(along[index]))
    first = _unit_cross(along, [float(index == least) for index in range(3)])
    rows = (([part * 255 / length for part in along], 0), (first, 128), (_unit_cross(along, first), 128))
    matrix: list[float] = []
    for weights, zero in rows:
        matrix += [*weights, zero - sum(weight * part for weight, part in zip(weights, colours.floor, strict=True))]
    return tuple(matrix)


def _unit_cross(a: list[float], b: list[float]) -> list[float]:
    cross = [a[index - 2] * b[index - 1] - a[index - 1] * b[index - 2] for index in range(3)]
    return [part / dist(cross, (0, 0, 0)) for part in cross]
