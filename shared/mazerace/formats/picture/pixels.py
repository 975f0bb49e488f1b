"""Find the squares in a picture: its frame or margin, and how many pixels make a square."""

from itertools import pairwise
from math import gcd

from PIL import Image

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import EXIT, START, ParsedGrid
from mazerace.formats.picture.colours import COLOURED, read_colours
from mazerace.formats.picture.png_writer import FRAME
from mazerace.maze import OPEN, WALL, check_size

Box = tuple[int, int, int, int]

_SOLID = (WALL, START, EXIT, START | EXIT)  # These fill their squares. A route may be a thin line.
_FEW_GAPS = 3
_SMALLEST_WALLED = 5
_ENOUGH_BANDS = 7  # Fewer than this can fall into a pattern by chance.


def read_pixels(data: bytes) -> ParsedGrid:
    image = read_colours(data)
    if inside := _inside_frame(image):
        return _sketch(image.crop(inside))
    image = image.point([WALL if level == FRAME else level for level in range(256)])
    drawn = _only(image, *_SOLID).getbbox() or (0, 0, *image.size)
    cropped = image.crop(drawn)
    if cropped.size == image.size:
        return _judged(image)

    all_round = min(*drawn[:2], image.width - drawn[2], image.height - drawn[3]) > 0
    in_whole_squares = gcd(*_bands(cropped)) == gcd(*_bands(image))
    if in_whole_squares and not all_round:
        return _judged(image)
    enclosed = _is_enclosed(cropped)
    is_margin = enclosed or (all_round and not in_whole_squares)
    grid = _judged(cropped if is_margin else image)
    if all_round and not (enclosed and _is_plainly_walled(cropped)):
        grid.doubt = "No clear wall runs round the maze, so its light border may be a margin or open squares"
    if all_round or is_margin:
        taken = "a margin, outside the maze" if is_margin else "open squares"
        grid.assumed.append(f"Took the light border of the picture as {taken}.")
    return grid


def _only(image: Image.Image, *meanings: int) -> Image.Image:
    return image.point([level if level in meanings else OPEN for level in range(256)])


def _inside_frame(image: Image.Image) -> Box | None:
    """Where the maze is on a page that Mazerace drew."""
    if not (outer := _only(image, FRAME).getbbox()):
        return None
    if not (inner := image.crop(outer).point([level != FRAME for level in range(256)]).getbbox()):
        return None
    box = (outer[0] + inner[0], outer[1] + inner[1], outer[0] + inner[2], outer[1] + inner[3])
    return None if _only(image.crop(box), FRAME).getbbox() else box


def _is_enclosed(image: Image.Image) -> bool:
    """Whether a wall with a few gaps at most runs round the picture, and there is floor within it."""
    width, height = image.size
    if min(width, height) < 3 or image.crop((1, 1, width - 1, height - 1)).getextrema() == (WALL, WALL):
        return False
    edges = _edges(image)
    gaps = sum(edge.count(bytes([WALL, OPEN])) for edge in edges)
    return gaps <= _FEW_GAPS and all(edge[0] == edge[-1] == WALL and 2 * edge.count(WALL) > len(edge) for edge in edges)


def _is_plainly_walled(image: Image.Image) -> bool:
    """The inner walls of a small maze can look like an outer one. A real one has two doors at most, each one square."""
    scale = gcd(*_bands(image))
    doors = sum(edge.count(OPEN) for edge in _edges(image))
    return min(image.size) >= _SMALLEST_WALLED * scale and doors <= 2 * scale


def _edges(image: Image.Image) -> list[bytes]:
    width, height = image.size
    sides = ((0, 0, width, 1), (0, height - 1, width, height), (0, 0, 1, height), (width - 1, 0, width, height))
    return [image.crop(side).tobytes() for side in sides]


def _bands(image: Image.Image) -> list[int]:
    """The heights of the runs of identical rows of pixels, then the widths of those of columns."""
    solid = _only(image, *_SOLID)
    return _heights(solid) + _heights(solid.transpose(Image.Transpose.TRANSPOSE))


def _heights(image: Image.Image) -> list[int]:
    pixels, width = image.tobytes(), image.width
    rows = (pixels[at : at + width] for at in range(0, len(pixels), width))
    changes = [index for index, (upper, lower) in enumerate(pairwise(rows), 1) if upper != lower]
    return [below - above for above, below in pairwise([0, *changes, image.height])]


def _judged(image: Image.Image) -> ParsedGrid:
    """The grid of someone else's picture, which may not be drawn in squares at all."""
    bands = _bands(image)
    scale, thinnest = gcd(*bands), min(bands)
    if len(bands) >= _ENOUGH_BANDS and sum(band == scale for band in bands) * 8 < len(bands):
        raise BadMaze(
            "The picture is not drawn in equal squares: "
            "crop it to the maze, and make every wall and corridor the same whole number of pixels wide."
        )
    grid = _sketch(image, scale)
    wide = [band for band in bands if band > thinnest]
    if len(bands) >= _ENOUGH_BANDS and 3 * len(wide) >= len(bands) and min(wide) >= 3 * thinnest:
        grid.doubt = f"The walls are thinner than the corridors, so a square is {scale} by {scale} pixels"
    return grid


def _sketch(image: Image.Image, scale: int = 0) -> ParsedGrid:
    scale = scale or gcd(*_bands(image))
    rows, cols = image.height // scale, image.width // scale
    check_size(rows, cols)
    grid = ParsedGrid(rows, cols, image.resize((cols, rows), Image.Resampling.NEAREST).tobytes())
    if (first := grid.squares.find(COLOURED)) >= 0:
        grid.assumed.append("Took coloured squares as floor.")
        edge = grid.squares[:cols] + grid.squares[-cols:] + grid.squares[::cols] + grid.squares[cols - 1 :: cols]
        if edge.count(COLOURED) != 2 or OPEN in edge:
            grid.doubt = "The colours in the picture, first at {},{}, may mark its ends".format(*divmod(first, cols))
    return grid
