"""A maze as a PNG that is fit to print: framed, with a margin, at a size that fills a sheet."""

from collections.abc import Sequence
from io import BytesIO

from PIL import Image, ImageOps

from mazerace.formats.parsed_grid import EXIT, ROUTE, START
from mazerace.formats.text.plain import paint
from mazerace.maze import OPEN, WALL, Maze, Position

FRAME = 9

# The reader knows these exact colours, so a page needs no metadata to load again as the same maze.
COLOURS = {
    OPEN: (255, 255, 255),
    WALL: (0, 0, 0),
    START: (61, 201, 113),
    EXIT: (241, 98, 87),
    START | EXIT: (201, 131, 241),
    ROUTE: (141, 199, 253),
    FRAME: (23, 27, 43),
}

_PIXELS = 3000  # Along the longer side, where whole pixels a square allow it.
_LARGEST_SQUARE = 40
_PRINTED_INCHES = 7.5  # Fits the width of both A4 and Letter.


def draw_png(maze: Maze, route: Sequence[Position]) -> bytes:
    scale = max(1, min(_LARGEST_SQUARE, _PIXELS // max(maze.rows, maze.cols)))
    image = Image.frombytes("L", (maze.cols, maze.rows), bytes(paint(maze, route)))
    image = image.resize((maze.cols * scale, maze.rows * scale), Image.Resampling.NEAREST)
    image = ImageOps.expand(image, max(2, scale // 4), FRAME)
    image = ImageOps.expand(image, _LARGEST_SQUARE, OPEN)
    image.putpalette([level for index in range(FRAME + 1) for level in COLOURS.get(index, COLOURS[OPEN])])
    dots = max(image.size) / _PRINTED_INCHES
    file = BytesIO()
    image.save(file, "PNG", dpi=(dots, dots), compress_level=3)
    return file.getvalue()
