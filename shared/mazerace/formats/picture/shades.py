"""Lay a reading over the picture's own colours, since sorting pixels loses what blur or compression has weakened."""

from math import dist
from statistics import median_low

from PIL import Image

from mazerace.errors import BadMaze
from mazerace.formats.picture.colours import Colour, Colours, components, lightness
from mazerace.formats.picture.squares import Squares, shares
from mazerace.maze import OPEN, WALL, Maze
from mazerace.solving.solvers import measure_distances
from mazerace.work import finish

_PLAIN = 18  # Of 255. Compression alone seldom moves a square's colour this far.
_SMALLEST_SOFT_CELL, _SMALLEST_SOFT_BLOCK = 6, 3  # Pixels. Within fewer, a soft wall and its neighbours run together.
_LEAST_SOFT_CONTRAST = 100
_SHARP_SHADES = 16
_SMEARED_CORRIDOR = 16  # Pixels. Blur or compression can smear a colour right across a narrower one.
_SHADED = 0.4  # Of the way from the usual gap to the usual wall. Real gaps stay under half of this.
_TOO_SOFT = "The picture is too small or too blurred to be sure of every wall: use a larger, sharper one."
_ODD_WALL = (
    "What looks like a wall in the picture may be a blurred spot or route: use a sharper picture, or one with "
    "nothing drawn in it."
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
    usual_wall, tints = _usual(walls), _tints(floors, _usual(floors))
    tinted = {at for at, tint in tints.items() if tint > _PLAIN}
    is_smeared = squares.corridor < _SMEARED_CORRIDOR
    may_be_blocks = 4 * len(tinted) > len(floors)  # What was read as wall would then be only their fringes.
    if (
        _has_odd_one(_tints(walls, usual_wall))
        or any(dist(floor, usual_wall) < 2 * _PLAIN for floor in floors.values())
        or ((is_smeared or may_be_blocks) and _are_parted(squares, tinted))
        or (is_smeared and _is_cut(squares, tinted))
    ):
        raise BadMaze(_ODD_WALL)
    if squares.is_thin and _has_shaded_gap(squares, bands, usual_wall):
        raise BadMaze(_TOO_SOFT)
    return _has_odd_one(tints)


def _is_washed_out(image: Image.Image, colours: Colours) -> bool:
    """Whether the two colours are only blends of the real ones, which then lie well beyond them."""
    dark, light = sorted(round(lightness(colour)) for colour in colours)
    counts, reach = image.convert("L").histogram(), (light - dark) // 2
    return 8 * (sum(counts[: max(dark - reach, 0)]) + sum(counts[light + reach :])) > sum(counts)


def _shades(squares: Squares, bands: list[bytes], kind: int) -> dict[int, Colour]:
    """The colour of each square of one kind. Posts, and gaps in thin walls, are too small to have their own."""
    return {
        at: shade
        for at, (square, shade) in enumerate(zip(squares.walls, zip(*bands, strict=True), strict=True))
        if square == kind and (not squares.is_thin or at % 2 == (kind == WALL))
    }


def _usual(shades: dict[int, Colour]) -> Colour:
    return tuple(median_low(part) for part in zip(*shades.values(), strict=True))


def _tints(shades: dict[int, Colour], usual: Colour) -> dict[int, float]:
    """How far the hue of each square is from the usual one."""
    return {at: dist(shade[1:], usual[1:]) for at, shade in shades.items()}


def _has_odd_one(tints: dict[int, float]) -> bool:
    rising = sorted(tints.values())
    return bool(rising) and rising[-1] > max(_PLAIN, 2 * rising[len(rising) * 9 // 10])


def _are_parted(squares: Squares, tinted: set[int]) -> bool:
    """Whether walls cut a route in two, or one spot off from the other. Their own smears may be those walls."""
    if not tinted:
        return False
    first = divmod(min(tinted), squares.cols)
    distances = finish(measure_distances(Maze(squares.rows, squares.cols, squares.walls, first, (first,))))
    return any(distances.at(square) < 0 for square in tinted)


def _is_cut(squares: Squares, tinted: set[int]) -> bool:
    """Whether a route stops at a wall and goes on behind it. Where there is a way round, nothing is parted."""
    cols, walls, reach = squares.cols, squares.walls, 1 + squares.is_thin
    ends = {
        at
        for at in tinted
        if sum(at + reach * step in tinted and walls[at + step] == OPEN for step in (1, -1, cols, -cols)) == 1
    }
    return any(at + 2 * step in ends and walls[at + step] == WALL for at in ends for step in (1, cols))


def _has_shaded_gap(squares: Squares, bands: list[bytes], wall: Colour) -> bool:
    """Whether a gap between thin walls, unlike the others, is much like a wall that blur has weakened."""
    gaps = [
        shade
        for at, (shade, *hue) in enumerate(zip(*bands, strict=True))
        if at % 2 and squares.walls[at] == OPEN and dist(hue, wall[1:]) < _PLAIN
    ]
    usual = median_low(gaps or [0])
    return any(shade - usual > _SHADED * (wall[0] - usual) for shade in gaps)
