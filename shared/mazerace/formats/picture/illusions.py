"""Readings that fit the picture square by square, and yet are of something other than its maze."""

from PIL import Image, ImageFilter

from mazerace.formats.picture.colours import FLOOR, GREEN, INK, OTHER, RED, only
from mazerace.formats.picture.outline import Box, edges
from mazerace.formats.picture.squares import Squares
from mazerace.maze import OPEN, WALL

_FEW = 9  # Squares a side.


def is_illusion(squares: Squares, pixels: Image.Image, box: Box) -> bool:
    """`pixels` is the whole picture, and `box` is where the squares lie in it."""
    within = pixels.crop(box)
    return (
        _has_no_floor(within)
        or _is_negative(squares)
        or _has_spots_of_many_squares(squares, within)
        or _has_spots_on_walls(squares, within)
        or _is_blocks_as_cells(squares)
        or is_part_of_more(squares, pixels, box)
    )


def is_part_of_more(squares: Squares, pixels: Image.Image, box: Box) -> bool:
    return any(check(squares, pixels, box) for check in (_is_a_piece, _has_wall_as_door, _is_dwarfed, _runs_on))


def _has_no_floor(pixels: Image.Image) -> bool:
    """Whether the colour that was taken for floor is only that of a spot."""
    counts = pixels.histogram()
    return 8 * counts[FLOOR] < counts[OTHER]


def _is_negative(squares: Squares) -> bool:
    """Whether the floor is a maze's walls: it runs round the rest, and a margin or a caption lies beyond as wall."""
    rows = [squares.walls[at : at + squares.cols] for at in range(0, len(squares.walls), squares.cols)]
    floored = [index for index, row in enumerate(rows) if OPEN in row]
    if not floored:
        return False
    left = min(rows[index].find(OPEN) for index in floored)
    right = max(rows[index].rfind(OPEN) for index in floored) + 1
    margins = sorted((floored[0], squares.rows - 1 - floored[-1], left, squares.cols - right))
    if squares.is_thin:
        return margins[1] > 1
    # Sharp blocks are believed, unless the wall round them is too thick to be anything but a margin.
    if margins[0] <= 2 if squares.is_exact else margins[-1] <= 1:
        return False
    inner = [row[left:right] for row in rows[floored[0] : floored[-1] + 1]]
    rim = inner[0] + inner[-1] + bytes(row[0] for row in inner) + bytes(row[-1] for row in inner)
    return 6 * rim.count(WALL) < len(rim)


def _has_spots_on_walls(squares: Squares, pixels: Image.Image) -> bool:
    """Spots are drawn on the floor, so a colour that wholly surrounds them is not the wall."""
    if squares.is_exact or squares.has_narrow_walls() or not (spots := only(pixels, GREEN, RED)).getbbox():
        return False
    around = pixels.histogram(spots.filter(ImageFilter.BoxBlur(2)))
    return 20 * around[FLOOR] < around[INK]


def _has_spots_of_many_squares(squares: Squares, pixels: Image.Image) -> bool:
    """A spot lies within a corridor, so pixels are not the squares if one covers several."""
    if squares.corridor > 1:
        return False
    spots = only(pixels, GREEN, RED)
    return any(spots.filter(ImageFilter.BoxBlur(1)).histogram()[128:])


def _is_small(squares: Squares) -> bool:
    return max(squares.rows, squares.cols) <= _FEW


def _is_dwarfed(squares: Squares, pixels: Image.Image, box: Box) -> bool:
    """Whether a few squares were found in a corner of a drawing that is mostly elsewhere."""
    if not _is_small(squares):
        return False
    drawn = only(pixels, INK, GREEN, RED, OTHER)
    return drawn.histogram()[255] > 2 * drawn.crop(box).histogram()[255]


def _runs_on(squares: Squares, pixels: Image.Image, box: Box) -> bool:
    """Whether one more wall lies a corridor beyond the outer one. On all four sides, it would be a frame."""
    if box == (0, 0, *pixels.size):
        return False
    wall = squares.xs[2][0] - squares.xs[0][0] - squares.corridor if squares.is_thin else squares.corridor
    reach = round(squares.corridor + wall / 2)
    beyond = _ink_beyond(pixels, box, reach)
    return 0 < sum(edge[reach:-reach].count(255) > 0.9 * (len(edge) - 2 * reach) for edge in beyond) < 4


def _is_blocks_as_cells(squares: Squares) -> bool:
    """Few cells between thin walls are solid. Where many are, the cells are the blocks of another maze."""
    if not squares.is_thin:
        return False
    cols, walls = squares.cols, squares.walls
    cells = b"".join(walls[at + 1 : at + cols : 2] for at in range(cols, len(walls), 2 * cols))
    return 5 * cells.count(WALL) > 2 * len(cells)


def _is_a_piece(squares: Squares, pixels: Image.Image, box: Box) -> bool:
    """Whether walls run on beyond an outer wall that is already odd, in its doors, its thickness or its size."""
    if not squares.is_thin or (squares.doors() in (0, 2) and squares.has_narrow_walls() and not _is_small(squares)):
        return False
    reach = max(2, round(squares.corridor / 2))
    return sum(edge.count(b"\xff\0") for edge in _ink_beyond(pixels, box, reach)) >= 2


def _has_wall_as_door(squares: Squares, pixels: Image.Image, box: Box) -> bool:
    """A slanted outer wall leaves the box, and what it leaves behind passes for doors."""
    if not squares.is_thin:
        return False
    beyond = _ink_beyond(pixels, box, 1)
    if squares.doors() not in (0, 2):
        return any(b"\xff" * max(4, round(squares.corridor)) in edge for edge in beyond)
    along = squares.xs, squares.xs, squares.ys, squares.ys
    return any(
        square == OPEN and 2 * edge[start + 1 : stop + 1].count(255) > stop - start
        for side, spans, edge in zip(squares.sides(), along, beyond, strict=True)
        for square, (start, stop) in zip(side, spans, strict=True)
    )


def _ink_beyond(pixels: Image.Image, box: Box, by: int) -> list[bytes]:
    """The four lines of pixels that lie so far outside the box, with 255 for ink."""
    return edges(only(pixels.crop((box[0] - by, box[1] - by, box[2] + by, box[3] + by)), INK))
