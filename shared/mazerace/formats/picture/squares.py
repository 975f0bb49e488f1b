"""Read each square of a lattice, and check the reading by laying it back over the picture."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor

from PIL import Image, ImageChops, ImageFilter

from mazerace.formats.picture.colours import FAINT, GREEN, OTHER, RED, only
from mazerace.formats.picture.lattice import Lattice, Span, bands
from mazerace.maze import OPEN, WALL, check_size

_EMPTY, _FULL = 70, 190  # Of 255. A square with a share of ink between these is neither floor nor wall.
_SMALL = 24  # A picture of up to this many squares a side has too few to be a drawing of anything else.


@dataclass
class Squares:
    """A reading. `xs` and `ys` are the pixels that stand for each column and row of squares."""

    xs: Sequence[Span]
    ys: Sequence[Span]
    walls: bytes
    corridor: float  # How wide one is, in pixels.
    is_thin: bool = False
    is_exact: bool = False
    has_grid_lines: bool = False
    marked: int = 0  # How many open squares have something drawn in them in the colour of the walls.

    @property
    def cols(self) -> int:
        return len(self.xs)

    @property
    def rows(self) -> int:
        return len(self.ys)

    def sides(self, inset: int = 0) -> list[bytes]:
        """The top, bottom, left and right squares of the ring that lies `inset` squares in."""
        cols, walls = self.cols, self.walls
        first, last = inset * (cols + 1), len(walls) - 1 - inset * (cols + 1)
        top_right, bottom_left = first + cols - 1 - 2 * inset, last - (cols - 1 - 2 * inset)
        return [
            walls[first : top_right + 1],
            walls[bottom_left : last + 1],
            walls[first : bottom_left + 1 : cols],
            walls[top_right : last + 1 : cols],
        ]

    def doors(self) -> int:
        return sum(side.count(OPEN) for side in self.sides())

    def gaps(self) -> int:
        """How often the wall along the edge breaks off."""
        return sum(side.count(bytes([WALL, OPEN])) for side in self.sides())

    def has_narrow_walls(self) -> bool:
        return self.is_thin and self.xs[2][0] - self.xs[0][0] < 2 * self.corridor

    def is_walled(self) -> bool:
        """Whether a wall with a few gaps at most runs round the maze, and there is floor within it."""
        cols, walls = self.cols, self.walls
        if not any(OPEN in walls[at + 1 : at + cols - 1] for at in range(cols, len(walls) - cols, cols)):
            return False
        mostly_wall = all(side[0] == side[-1] == WALL and 2 * side.count(WALL) > len(side) for side in self.sides())
        if self.is_thin:  # Its posts are always wall, so they count for nothing.
            return mostly_wall and all(side.count(OPEN) <= max(2, len(side) // 6) for side in self.sides())
        return mostly_wall and self.gaps() <= 3


def read_squares(pixels: Image.Image, ink: Image.Image, lattice: Lattice) -> Squares | None:
    """The squares of `pixels`, or None if the picture does not look like them. Raises BadMaze for too many."""
    return _thin_walls(pixels, ink, lattice) if lattice.wall else _blocks(pixels, ink, lattice)


def shares(mask: Image.Image, xs: Sequence[Span], ys: Sequence[Span]) -> Image.Image:
    """A pixel for each square: the mean of `mask` over it."""
    if (len(xs), len(ys)) == mask.size:
        return mask
    for spans in (ys, xs):
        rows = (mask.reduce((1, stop - start), (0, start, mask.width, stop)).tobytes() for start, stop in spans)
        mask = Image.frombytes("L", (mask.width, len(spans)), b"".join(rows)).transpose(Image.Transpose.TRANSPOSE)
    return mask


def _are_pixels(pixels: Image.Image, walls: Image.Image) -> bool:
    """Whether the squares are mere pixels of a drawing, as almost any picture can be cut into."""
    if max(walls.size) <= _SMALL or min(walls.size) < 5:
        return 20 * _count(pixels, FAINT, FAINT) > pixels.width * pixels.height
    # An outer wall is a line in any maze, so it is left out.
    middle = (1, max(1, walls.height // 2 - 100), walls.width - 1, min(walls.height - 1, walls.height // 2 + 100))
    walls, pixels = walls.crop(middle), pixels.crop(middle)
    soft = _count(pixels, FAINT, FAINT) / (pixels.width * pixels.height)
    is_light_lines = (soft > 0.001 or walls.width > 100) and _is_lines(ImageChops.invert(walls), 0.6)
    return soft > 0.02 or _is_lines(walls, 0.52) or is_light_lines


def _is_lines(ink: Image.Image, roominess: float) -> bool:
    """Whether `ink` is joined up, and that share of the space between lies in blocks of two by two."""
    pair = ImageChops.lighter(ink, ImageChops.offset(ink, 1, 0))
    roomy = _count(ImageChops.lighter(pair, ImageChops.offset(pair, 0, 1)), 0, 0)
    if roomy <= roominess * _count(ink, 0, 0):
        return False
    is_nearly_empty = ink.width > 100 and roomy > 0.9 * _count(ink, 0, 0)
    return is_nearly_empty or _count(ImageChops.subtract(ink, _widened_crosswise(ink)), 255) < 0.15 * _count(ink, 255)


def _blocks(pixels: Image.Image, ink: Image.Image, lattice: Lattice) -> Squares | None:
    xs, ys = (
        [_middle(start, stop, 0 if lattice.exact else (stop - start) / 5) for start, stop in pairwise(lines)]
        for lines in (lattice.xs, lattice.ys)
    )
    is_even = isinstance(lattice.xs, range) and lattice.pitch > 1
    inked = ink.resize((len(xs), len(ys)), Image.Resampling.NEAREST) if is_even else shares(ink, xs, ys)
    walls = inked if lattice.exact else _from(inked, 128)
    if lattice.pitch < 4 and _are_pixels(pixels, walls):
        return None
    marked = 0
    if not lattice.exact:
        marked = _count(inked, _EMPTY // 2, 127)
        if _count(inked, _EMPTY + 30, _FULL) or marked > 2 + len(xs) * len(ys) // 100 or not _is_mixed(walls):
            return None
        if any(map(_are_cut_up, bands(walls))):
            return None
    check_size(len(ys), len(xs))
    return Squares(xs, ys, _as_squares(walls), lattice.pitch, is_exact=lattice.exact, marked=marked)


def _are_cut_up(sizes: list[int]) -> bool:
    """Whether bands of like squares are seldom single, or never twice running, as when thin walls set their size."""
    return 4 * sizes.count(1) <= len(sizes) or (len(sizes) >= 7 and (1, 1) not in pairwise(sizes))


def _thin_walls(pixels: Image.Image, ink: Image.Image, lattice: Lattice) -> Squares | None:
    corridor = lattice.pitch - lattice.wall
    stray = int(corridor / 8 + 0.4)  # How far a wall may lie from its line.
    xs, ys = (
        _lines_and_cells(lines, lattice.wall / 2 + 1.5 * stray, length)
        for lines, length in zip((lattice.xs, lattice.ys), ink.size, strict=True)
    )
    check_size(len(ys), len(xs))
    inked = shares(_widened(ink, stray), xs, ys)
    posts, between, cells = (_pattern(inked.size, *rows) for rows in ((1, 0, 0, 0), (0, 1, 1, 0), (0, 0, 0, 1)))
    walls = _from(inked, 128)
    gaps = ImageChops.subtract(between, walls)
    if not gaps.getbbox():  # Every line is drawn, so these are grid lines and each cell is a block.
        return _gridded_blocks(shares(ink, xs[1::2], ys[1::2]), xs[1::2], ys[1::2], corridor)

    in_cells = ImageChops.darker(shares(ink, xs, ys), cells)
    solid = _from(in_cells, 245)
    marked = _count(in_cells, 8, 244)
    if (
        _count(ImageChops.darker(inked, between), _EMPTY + 30, _FULL)
        or marked > 4 + _count(cells, 255) // 50
        or ImageChops.darker(_widened_crosswise(solid), gaps).getbbox()
        or 5 * _count(ImageChops.darker(walls, posts), 255) < 4 * _count(posts, 255)
        or _has_wall_off_its_line(ink, xs, ys, gaps)
        or _lacks_a_line(_as_squares(walls), len(xs), lattice)
        or _has_other_walls(pixels, xs, ys, stray, gaps, cells)
    ):
        return None
    walls = ImageChops.lighter(ImageChops.lighter(ImageChops.darker(walls, between), solid), posts)
    squares = Squares(xs, ys, _as_squares(walls), corridor, is_thin=True, marked=marked)
    return squares if squares.is_walled() else None


def _gridded_blocks(inked: Image.Image, xs: list[Span], ys: list[Span], side: float) -> Squares | None:
    walls = _from(inked, 128)
    if _count(inked, _EMPTY, _FULL) or not _is_mixed(walls):
        return None
    return Squares(xs, ys, _as_squares(walls), side, has_grid_lines=True, marked=_count(inked, 8, _EMPTY))


def _is_mixed(walls: Image.Image) -> bool:
    """Blocks that are nearly all alike are more likely the cells of a maze whose thin walls were overlooked."""
    return 0.1 < _count(walls, 255) / (walls.width * walls.height) < 0.8


def _has_other_walls(
    pixels: Image.Image, xs: list[Span], ys: list[Span], stray: int, gaps: Image.Image, cells: Image.Image
) -> bool:
    """Whether faint or coloured lines close some of the inner gaps. Lines that close nearly all are grid lines."""
    other = only(pixels, FAINT, GREEN, RED, OTHER)
    if not other.getbbox():
        return False
    filled = ImageChops.darker(_from(shares(other, xs, ys), 64), cells)
    closed = ImageChops.darker(_from(shares(_widened(other, stray), xs, ys), 240), gaps)
    inner = (1, 1, len(xs) - 1, len(ys) - 1)
    lines = _count(ImageChops.subtract(closed, _widened_crosswise(filled)).crop(inner), 255)
    return lines > 0 and _count(closed.crop(inner), 255) < 0.9 * _count(gaps.crop(inner), 255)


def _has_wall_off_its_line(ink: Image.Image, xs: list[Span], ys: list[Span], gaps: Image.Image) -> bool:
    """Whether a line runs right along a gap, anywhere between its two cells, as in a slanted picture."""
    xs, ys, cols = _lines_widened_to_cells(xs), _lines_widened_to_cells(ys), len(xs)
    for inked in re.finditer(b"[^\0]", ImageChops.darker(shares(ink, xs, ys), gaps).tobytes()):
        row, col = divmod(inked.start(), cols)
        gap = ink.crop((xs[col][0], ys[row][0], xs[col][1], ys[row][1]))
        if 255 in gap.reduce((1, gap.height) if row % 2 else (gap.width, 1)).tobytes():
            return True
    return False


def _lines_widened_to_cells(spans: list[Span]) -> list[Span]:
    """Each line, from the last pixel of the cell before it to the first of the cell after it."""
    wide = spans.copy()
    for line in range(0, len(spans), 2):
        wide[line] = spans[max(line - 1, 0)][1] - 1, spans[min(line + 1, len(spans) - 1)][0] + 1
    return wide


def _lacks_a_line(inked_walls: bytes, cols: int, lattice: Lattice) -> bool:
    """Shrinking a picture can drop a row of pixels, and with it every wall on a line."""
    pitches = ({round(b - a) for a, b in pairwise(lines)} for lines in (lattice.xs, lattice.ys))
    is_uneven = lattice.wall < 1.5 and any(len(some) > 1 for some in pitches)
    level = (inked_walls[at : at + cols] for at in range(0, len(inked_walls), 2 * cols))
    upright = (inked_walls[col::cols] for col in range(0, cols, 2))
    for line in (*level, *upright):
        between, posts = line[1::2], line[::2]
        # A short line may be open by chance, but uneven cells or a lost post show that pixels were dropped.
        shortest = 3 if is_uneven or (lattice.wall < 4 and OPEN in posts) else 12
        if len(between) >= shortest and WALL not in between:
            return True
    return False


def _lines_and_cells(lines: Sequence[float], inset: float, length: int) -> list[Span]:
    """A pixel on each line, and between them the middle of each cell."""
    on_lines = [min(max(floor(line), 0), length - 1) for line in lines]
    spans = [(on_lines[0], on_lines[0] + 1)]
    for (start, stop), pixel in zip(pairwise(lines), on_lines[1:], strict=True):
        spans += [_middle(max(start, 0), min(stop, length), inset), (pixel, pixel + 1)]
    return spans


def _middle(start: float, stop: float, inset: float) -> Span:
    """The whole pixels that lie at least `inset` within a stretch, or else its middle one."""
    first, last, middle = ceil(start + inset), floor(stop - inset), floor((start + stop) / 2)
    return (first, last) if first < last else (middle, middle + 1)


def _pattern(size: tuple[int, int], *corner: int) -> Image.Image:
    """A mask that repeats the two by two squares of `corner`."""
    cols, rows = size
    even, odd = ((bytes(255 * bit for bit in pair) * cols)[:cols] for pair in (corner[:2], corner[2:]))
    return Image.frombytes("L", size, (even + odd) * (rows // 2 + 1))


def _widened(mask: Image.Image, radius: int) -> Image.Image:
    return _from(mask.filter(ImageFilter.BoxBlur(radius)), 1) if radius else mask


def _widened_crosswise(cells: Image.Image) -> Image.Image:
    """The squares beside `cells`."""
    above, below, left, right = (ImageChops.offset(cells, *step) for step in ((0, -1), (0, 1), (-1, 0), (1, 0)))
    return ImageChops.lighter(ImageChops.lighter(above, below), ImageChops.lighter(left, right))


def _from(image: Image.Image, least: int) -> Image.Image:
    return image.point([255 if level >= least else 0 for level in range(256)])


def _count(image: Image.Image, least: int, most: int = 255) -> int:
    return sum(image.histogram()[least : most + 1])


def _as_squares(walls: Image.Image) -> bytes:
    return walls.tobytes().translate(bytes([OPEN] * 255 + [WALL]))
