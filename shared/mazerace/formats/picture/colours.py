"""Decode a PNG, and say of each pixel whether it is wall, floor or a mark."""

from io import BytesIO

from PIL import Image, PngImagePlugin

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import UNKNOWN
from mazerace.formats.picture.limits import check_pixels
from mazerace.formats.picture.png_writer import COLOURS
from mazerace.maze import OPEN, WALL

Colour = tuple[int, int, int]

COLOURED = UNKNOWN  # Floor with someone else's colour on it, which may be a route or a mark.

_OURS = {colour: meaning for meaning, colour in COLOURS.items()}
_MAX_COLOURS = 4096
_MAX_GREYS = 8


def read_colours(data: bytes) -> Image.Image:
    """A picture whose levels are the meanings in `png_writer.COLOURS`, or COLOURED. Raises BadMaze."""
    try:
        image = PngImagePlugin.PngImageFile(BytesIO(data))
        check_pixels(*image.size)
        indices, palette = _indexed(image)
    except BadMaze:
        raise
    except Exception as error:  # Pillow has no one error for a damaged file.
        raise BadMaze("The PNG is damaged or cut short: save it again.") from error
    meanings = _meanings({index: palette[index] for index, count in enumerate(indices.histogram()) if count})
    return indices.point([meanings.get(index, OPEN) for index in range(256)])


def _indexed(image: Image.Image) -> tuple[Image.Image, list[Colour]]:
    """An index for each pixel, and the colour of each index as it looks on white paper."""
    image.load()
    if image.mode.startswith("I"):
        clear = image.info.get("transparency")
        image = image.point(lambda level: level / 257).convert("L")
        image.info = {} if clear is None else {"transparency": clear // 257}
    if image.mode == "1":
        image = image.convert("L")
    if image.mode not in ("L", "P"):
        image = _on_paper(image)
        if image.getcolors(_MAX_COLOURS) is None:
            raise _blurred()
        image = image.quantize(256, Image.Quantize.MAXCOVERAGE)
    swatches = image.crop((0, 0, 256, 1))
    swatches.frombytes(bytes(range(256)))
    levels = _on_paper(swatches).tobytes()
    palette = list(zip(levels[::3], levels[1::3], levels[2::3], strict=True))
    return Image.frombytes("L", image.size, image.tobytes()), palette


def _on_paper(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image.convert("RGB")
    paper, image = Image.new("RGB", image.size, "white"), image.convert("RGBA")
    paper.paste(image, mask=image)
    return paper


def _meanings(palette: dict[int, Colour]) -> dict[int, int]:
    foreign = set(palette.values()) - _OURS.keys()
    vivid = {colour for colour in foreign if max(colour) >= 120 and max(colour) - min(colour) >= 80}
    if sum(64 <= _lightness(colour) < 192 for colour in foreign - vivid) > _MAX_GREYS:
        raise _blurred()
    dark = {colour for colour in palette.values() if _lightness(colour) < 128}
    walls = dark - vivid or dark  # Beside black walls a strong colour is a drawing, however dark.
    if not walls:
        raise BadMaze("The picture has no dark pixels: draw the walls dark, on a light ground.")
    if len(walls & vivid) > 1:
        raise BadMaze("The picture has several dark colours, and any may be wall: draw the walls in black.")
    return {
        index: _OURS.get(colour, WALL if colour in walls else COLOURED if colour in vivid else OPEN)
        for index, colour in palette.items()
    }


def _lightness(colour: Colour) -> float:
    red, green, blue = colour
    return (299 * red + 587 * green + 114 * blue) / 1000


def _blurred() -> BadMaze:
    return BadMaze("The picture is shaded or blurred, so its walls are uncertain: save it in plain black and white.")
