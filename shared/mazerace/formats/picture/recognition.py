"""Read a picture: choose its colours and its outline, find a lattice there, and keep the reading that fits."""

from dataclasses import dataclass, replace
from math import isqrt

from PIL import Image

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import ParsedGrid, Picture
from mazerace.formats.picture.colours import FAINT, INK, Colours, likely_colours, only, sort_pixels
from mazerace.formats.picture.decoding import decode
from mazerace.formats.picture.illusions import is_illusion, is_part_of_more
from mazerace.formats.picture.kinds import Kind
from mazerace.formats.picture.lattice import lattices
from mazerace.formats.picture.outline import Box, edges, inside_frame, walled_box
from mazerace.formats.picture.page import read_page
from mazerace.formats.picture.shades import check_shades
from mazerace.formats.picture.spots import mark_ends
from mazerace.formats.picture.squares import Squares, read_squares
from mazerace.maze import OPEN, WALL

_FIRST_TRY = 700  # Pixels a side that a large JPEG is first read at.
_CLEAR_CORRIDOR = 8  # With corridors of fewer pixels than this, it is read again in full.
_MOST_SEARCHED = 5_000_000  # Pixels. In a larger picture, less likely readings are sought in a reduced copy.
_SMALLEST_WALLED = 5  # The inner walls of a smaller maze can look like an outer one.
_MANY_GAPS = 8
_SMALLEST_TELLING = 9  # In a smaller maze, a corridor may run right round by chance.


@dataclass
class Fit:
    squares: Squares
    pixels: Image.Image  # Sorted by `colours`, and cropped to `box`.
    box: Box
    colours: Colours
    border_is_doubtful: bool = False


def read_picture(data: bytes, kind: Kind) -> ParsedGrid:
    """Raises BadMaze."""
    image, reduced = decode(data, kind, _FIRST_TRY)
    if page := read_page(image):
        return page
    fit = _best_fit(image)
    if reduced and not _is_clear(fit):
        image, _ = decode(data, kind)
        fit = _best_fit(image)
    if not fit and (pixels := image.width * image.height) > _MOST_SEARCHED:
        image = image.convert("RGB").reduce(isqrt(pixels // _MOST_SEARCHED) + 1)
        fit = smaller if _is_clear(smaller := _best_fit(image)) else None
    if fit:
        fit.squares.marked += check_shades(fit.squares, image.crop(fit.box), fit.colours)
        return _grid(fit, data, image.size)
    if not any(likely_colours(image)):
        raise BadMaze("The picture is all of one colour: draw the walls dark, on a light ground.")
    raise BadMaze(
        "The picture does not fit a grid of straight rows and columns, so it may be a round or hexagonal maze, a "
        "slanted photo or too blurred: use a sharp, upright picture of one rectangular maze, or type it as text."
    )


def _is_clear(fit: Fit | None) -> bool:
    """Whether a reading of a reduced picture can be trusted."""
    return fit is not None and fit.squares.corridor >= _CLEAR_CORRIDOR and fit.squares.is_walled()


def _best_fit(image: Image.Image) -> Fit | None:
    """Dark is wall, unless that is unconvincing and another reading is plainly a walled maze."""
    for rank, colours in enumerate(likely_colours(image)):
        pixels = sort_pixels(image, colours)
        dark = _fit(pixels, colours)
        if rank and dark and not dark.squares.is_walled():
            dark = None
        if dark and _is_convincing(dark.squares):
            return dark
        if not dark and image.width * image.height > _MOST_SEARCHED:
            return None
        swapped = Colours(colours.floor, colours.wall)
        light = _fit(sort_pixels(image, swapped), swapped)
        if light and _is_plainly_a_maze(light.squares, dark):
            return light
        framed = _fit_in_frame(pixels, colours)
        if framed and (_is_plainly_a_maze(framed.squares, dark) or (not dark and _is_generated(framed.squares))):
            return framed
        if dark and _is_rimmed_with_floor(dark):
            return None
        if dark and (dark.squares.is_exact or dark.squares.has_narrow_walls() or not _may_be_negative(dark.squares)):
            return dark
    return None


def _fit_in_frame(pixels: Image.Image, colours: Colours) -> Fit | None:
    ink = only(pixels, INK)
    if (outer := walled_box(ink)) and (box := inside_frame(ink, outer)) and (fit := _fit(pixels.crop(box), colours)):
        left, top, right, bottom = fit.box
        whole_box = box[0] + left, box[1] + top, box[0] + right, box[1] + bottom
        # The frame may be the maze's own outer wall, which shows only in the whole picture.
        return None if is_part_of_more(fit.squares, pixels, whole_box) else replace(fit, box=whole_box)
    return None


def _is_convincing(squares: Squares) -> bool:
    if squares.is_exact and squares.gaps() > _MANY_GAPS:  # Neither colour runs round it.
        return True
    doors = (2,) if squares.has_grid_lines else (0, 2)
    return squares.is_walled() and squares.doors() in doors and not _may_be_negative(squares)


def _may_be_negative(squares: Squares) -> bool:
    """A thick wall with no doors, or a corridor all round within it, may be the margin round the other colour."""
    if min(squares.rows, squares.cols) < 3 or squares.doors():
        return False
    sides = squares.sides(1)
    is_thick = sum(OPEN not in side for side in sides) >= 3 or (squares.is_thin and not squares.has_narrow_walls())
    # A caption may thicken one side.
    return is_thick or sum(sorted(side.count(WALL) for side in sides)[:3]) <= 2


def _is_rimmed_with_floor(fit: Fit) -> bool:
    """Whether floor runs round walls as dense as a maze's, so that it may be the outer wall, in the other colour."""
    squares = fit.squares
    rim = b"".join(squares.sides())
    is_dense = (
        3 * squares.walls.count(WALL) > len(squares.walls) and min(squares.rows, squares.cols) >= _SMALLEST_TELLING
    )
    return is_dense and 6 * rim.count(WALL) < len(rim) and not fit.border_is_doubtful


def _is_generated(squares: Squares) -> bool:
    return squares.is_exact and _is_open_edged(squares)


def _is_open_edged(squares: Squares) -> bool:
    """Whether it is cells and walls with no outer wall, as Mazerace generates, and not a walled maze's negative."""
    return _has_every_post(squares, 1) and sum(side.count(WALL) for side in squares.sides()) > 2


def _is_plainly_a_maze(squares: Squares, rival: Fit | None) -> bool:
    if not squares.is_walled() or squares.doors() > 4:
        return False
    if _may_be_negative(squares) and not squares.has_narrow_walls():
        return False
    if rival and not squares.is_thin and min(squares.rows, squares.cols) < _SMALLEST_TELLING:
        return False
    if rival and rival.squares.is_exact and rival.squares.is_walled():
        return _has_every_post(squares)
    return _has_every_post(squares) or (squares.corridor >= 2 and (squares.doors() == 2 or not rival))


def _has_every_post(squares: Squares, first: int = 0) -> bool:
    """Whether the maze is cells with walls between them. `first` is the row and column of its first post."""
    cols, walls = squares.cols, squares.walls
    rows = [walls[at : at + cols] for at in range(0, len(walls), cols)]
    posts = b"".join(row[first::2] for row in rows[first::2])
    cells = b"".join(row[1 - first :: 2] for row in rows[1 - first :: 2])
    return 10 * posts.count(OPEN) < len(posts) and WALL not in cells


def _fit(pixels: Image.Image, colours: Colours) -> Fit | None:
    fit = _outlined_fit(pixels, colours)
    return None if fit and is_illusion(fit.squares, pixels, fit.box) else fit


def _outlined_fit(pixels: Image.Image, colours: Colours) -> Fit | None:
    """The maze within an outer wall, or else the whole picture as blocks."""
    ink, whole = only(pixels, INK), (0, 0, *pixels.size)
    if not (drawn := ink.getbbox()):
        return None
    fits: dict[Box, Fit | None] = {}

    def within(box: Box) -> Fit | None:
        if box not in fits:
            part, its_ink = (pixels, ink) if box == whole else (pixels.crop(box), ink.crop(box))
            readings = (read_squares(part, its_ink, lattice) for lattice in lattices(its_ink))
            fits[box] = next((Fit(squares, part, box, colours) for squares in readings if squares), None)
        return fits[box]

    if drawn == whole and _is_edged_with_ink(ink) and (fit := within(whole)) and fit.squares.is_exact:
        return fit
    walled = within(box) if (box := walled_box(ink)) else None
    if walled and walled.squares.is_walled():
        squares = walled.squares
        is_plain = min(squares.rows, squares.cols) >= _SMALLEST_WALLED and squares.doors() <= 2
        if squares.is_thin or (is_plain and not _has_more_blocks(within(drawn), squares)):
            return walled
    has_margin = min(*drawn[:2], whole[2] - drawn[2], whole[3] - drawn[3]) > 0
    cropped = within(drawn)
    if cropped and cropped.squares.is_walled() and (has_margin or not within(whole)):
        fit = cropped
    else:
        fit = within(whole) or (cropped if has_margin else None)
    if fit and has_margin:
        squares = fit.squares
        is_plain = fit is cropped and squares.is_walled() and squares.doors() <= 2
        fit.border_is_doubtful = not is_plain or min(squares.rows, squares.cols) < _SMALLEST_WALLED
        if fit.border_is_doubtful and not (
            _is_open_edged(squares) or (squares.is_exact and not only(pixels, FAINT).getbbox())
        ):
            return None
    return fit


def _has_more_blocks(whole: Fit | None, walled: Squares) -> bool:
    """Blocks beyond the wall belong to the maze. A caption there is read as marks or, if it is faint, as floor."""
    return whole is not None and not whole.squares.marked and whole.squares.walls.count(WALL) > walled.walls.count(WALL)


def _is_edged_with_ink(ink: Image.Image) -> bool:
    """Whether walls meet every side of the picture so often that there is no margin or caption to look for."""
    return all(2 * edge.count(255) > len(edge) or edge.count(b"\xff\0") > 3 * _MANY_GAPS for edge in edges(ink))


def _grid(fit: Fit, data: bytes, size: tuple[int, int]) -> ParsedGrid:
    squares, (width, height) = fit.squares, size
    grid = ParsedGrid(squares.rows, squares.cols, squares.walls)
    xs = [(fit.box[0] + sum(span) / 2) / width for span in squares.xs]
    ys = [(fit.box[1] + sum(span) / 2) / height for span in squares.ys]
    grid.picture = Picture(data, xs, ys, squares.corridor / width, fit.colours)
    if squares.is_thin:
        grid.assumed.append(
            f"Read {grid.rows // 2}x{grid.cols // 2} cells with thin walls, where cell r,c is square 2r+1,2c+1."
        )
    elif fit.box != (0, 0, *size):
        grid.assumed.append("Took the border of the picture as a margin, outside the maze.")
    if sum(fit.colours.wall) > sum(fit.colours.floor):
        grid.assumed.append("Took the lighter colour as wall, since it runs round the maze.")
    if fit.border_is_doubtful:
        grid.doubt = "No clear wall runs round the maze, so its light border may be a margin or open squares"
    else:
        mark_ends(grid, squares, fit.pixels)
    return grid
