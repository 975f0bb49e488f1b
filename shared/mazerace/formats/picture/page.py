"""Read a page that Mazerace drew. Its exact colours say what each square is, so nothing is assumed."""

from math import gcd

from PIL import Image

from mazerace.formats.parsed_grid import ROUTE, ParsedGrid
from mazerace.formats.picture.colours import Colour, is_vivid, lightness, only
from mazerace.formats.picture.decoding import swatches
from mazerace.formats.picture.lattice import bands
from mazerace.formats.picture.png_writer import COLOURS, FRAME
from mazerace.maze import OPEN, WALL, check_size

_OURS: dict[Colour, int] = {colour: meaning for meaning, colour in COLOURS.items()}
_MOST_COLOURS = 4096


def read_page(image: Image.Image) -> ParsedGrid | None:
    if image.mode == "L":
        return None
    if image.mode == "RGB":
        if COLOURS[FRAME] not in [colour for _, colour in image.getcolors(_MOST_COLOURS) or ()]:
            return None
        image = image.quantize(256, Image.Quantize.MAXCOVERAGE)
    levels = swatches(image).convert("RGB").tobytes()
    table = bytes(_meaning(tuple(levels[at : at + 3])) for at in range(0, len(levels), 3))
    if FRAME not in table:
        return None
    meanings = Image.frombytes("L", image.size, image.tobytes().translate(table))
    if not (outer := only(meanings, FRAME).getbbox()):
        return None
    framed = meanings.crop(outer)
    if not (inner := framed.point([level != FRAME for level in range(256)]).getbbox()):
        return None
    maze = framed.crop(inner)
    counts = maze.histogram()
    if counts[FRAME] or not any(counts[WALL + 1 : ROUTE]):
        return None
    widths, heights = bands(maze)
    scale = gcd(*widths, *heights)
    if inner[0] > max(2, scale):  # The frame is a quarter of a square, so these are no squares.
        return None
    rows, cols = maze.height // scale, maze.width // scale
    check_size(rows, cols)
    return ParsedGrid(rows, cols, maze.resize((cols, rows), Image.Resampling.NEAREST).tobytes())


def _meaning(colour: Colour) -> int:
    meaning = _OURS.get(colour, WALL if lightness(colour) < 128 and not is_vivid(colour) else OPEN)
    return OPEN if meaning == ROUTE else meaning
