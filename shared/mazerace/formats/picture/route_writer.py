"""Draw a route on the person's own picture."""

from collections.abc import Sequence
from io import BytesIO
from itertools import pairwise
from math import dist

from PIL import ImageDraw

from mazerace.errors import BadInput
from mazerace.formats.parsed_grid import Picture
from mazerace.formats.picture.decoding import decode
from mazerace.formats.picture.kinds import Kind, kind_of
from mazerace.formats.text.plain import paint
from mazerace.maze import Maze, Position

_START, _EXIT = (0, 190, 60), (235, 30, 30)
_ROUTES = ((20, 90, 255), (255, 0, 255), (255, 220, 0))  # The first that stands out is used.


def draw_route(picture: Picture, saved_as: Kind, maze: Maze, route: Sequence[Position]) -> bytes:
    """Raises BadInput if `maze` is not the one in `picture`."""
    kind = kind_of(picture.data)
    if not kind or (maze.rows, maze.cols) != (len(picture.ys), len(picture.xs)):
        raise BadInput("The picture is of another maze: save this one without it.")
    paint(maze, route)  # It refuses a route through a wall.
    image = decode(picture.data, kind)[0].convert("RGB")
    draw, corridor = ImageDraw.Draw(image), picture.corridor * image.width
    xs, ys = [x * image.width for x in picture.xs], [y * image.height for y in picture.ys]

    def fill(first: Position, last: Position, share: float, colour: tuple[int, int, int]) -> None:
        side = max(1, round(corridor * share))
        (top, bottom), (left, right) = (
            sorted(int(middles[end[axis]] - side / 2 + 0.5) for end in (first, last))
            for axis, middles in enumerate((ys, xs))
        )
        draw.rectangle((left, top, right + side - 1, bottom + side - 1), colour)

    colour = max(_ROUTES, key=lambda colour: min(200, *(dist(colour, used) for used in picture.colours)))
    for here, there in pairwise(route):
        fill(here, there, 0.3, colour)
    for end in maze.exits:
        fill(end, end, 0.6, _EXIT)
    fill(maze.start, maze.start, 0.6, _START)

    file = BytesIO()
    image.save(file, saved_as.name, quality=95, subsampling=0, lossless=True, compress_level=3)
    return file.getvalue()
