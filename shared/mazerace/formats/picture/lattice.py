"""Find the rows and columns of squares in a picture that is cropped to its maze.

`ink` is 255 for wall and 0 for the rest. A lattice is only a proposal: `squares` checks it against the picture.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import gcd
from statistics import fmean
from typing import NamedTuple

from PIL import Image

Span = tuple[int, int]

_SAMPLED_LINES = 160
_GOLDEN = 0.6180339887  # Multiples of it never fall into step with the walls.
_RUN = re.compile(b"\xff+")
_ENOUGH_BANDS = 7  # Fewer than this can fall into a pattern by chance.
_SMALLEST_SOFT_SQUARE = 2.4


class Lattice(NamedTuple):
    """`xs` and `ys` are the edges of blocks, or with a `wall` the middles of the lines that thin walls lie on."""

    xs: Sequence[float]
    ys: Sequence[float]
    wall: float = 0  # How thick thin walls are.
    exact: bool = False  # Whether every block is all wall or all floor, to the pixel.

    @property
    def pitch(self) -> float:
        return min((lines[-1] - lines[0]) / (len(lines) - 1) for lines in (self.xs, self.ys))


def lattices(ink: Image.Image) -> Iterator[Lattice]:
    """The lattices that the picture may be drawn on, the likeliest first."""
    widths, heights = bands(ink)
    exact = _exact(widths, heights)
    plain = exact is not None and 4 * (len(widths) + len(heights)) >= 3 * (len(exact.xs) + len(exact.ys) - 2)
    if exact and plain:
        yield exact
    across, down = _runs(ink), _runs(ink.transpose(Image.Transpose.TRANSPOSE))
    if thin := _thin_walls(across, down, ink.size):
        yield thin
    if exact and not plain:
        yield exact
    for slack in (1, 3, 7):  # The wider ones take both sides of a grid line as one edge.
        if blocks := _blocks(across, down, ink.size, slack):
            yield blocks


def bands(image: Image.Image) -> tuple[list[int], list[int]]:
    """The widths of the runs of identical columns of pixels, and the heights of those of rows."""
    return _heights(image.transpose(Image.Transpose.TRANSPOSE)), _heights(image)


def _heights(image: Image.Image) -> list[int]:
    pixels, width = image.tobytes(), image.width
    rows = (pixels[at : at + width] for at in range(0, len(pixels), width))
    changes = [index for index, (upper, lower) in enumerate(pairwise(rows), 1) if upper != lower]
    return [below - above for above, below in pairwise([0, *changes, image.height])]


def _exact(widths: list[int], heights: list[int]) -> Lattice | None:
    """Blocks with sharp edges."""
    every = widths + heights
    scale, thinnest = gcd(*every), min(every)
    wide = [band for band in every if band > thinnest]
    if len(every) >= 40 and set(wide) == {thinnest + 1} and 10 * len(wide) >= len(every):  # Scaled by a fraction.
        return Lattice([0, *accumulate(widths)], [0, *accumulate(heights)], exact=True)
    if len(every) >= _ENOUGH_BANDS:
        has_thin_walls = 3 * len(wide) >= len(every) and min(wide) >= 3 * thinnest
        if has_thin_walls or 8 * every.count(scale) < len(every):
            return None
    return Lattice(range(0, sum(widths) + 1, scale), range(0, sum(heights) + 1, scale), exact=True)


def _runs(ink: Image.Image) -> list[Span]:
    """Where ink starts and stops along some of the rows."""
    pixels, (width, height) = ink.tobytes(), ink.size
    rows = {int(index * _GOLDEN % 1 * height) for index in range(_SAMPLED_LINES)}
    return [run.span() for row in rows for run in _RUN.finditer(pixels[row * width : (row + 1) * width])]


def _thin_walls(across: list[Span], down: list[Span], size: tuple[int, int]) -> Lattice | None:
    found = []
    for runs, length in zip((across, down), size, strict=True):
        if not runs:
            return None
        inner = [run for run in runs if run[0] > 1 and run[1] < length - 1] or runs
        usual = _quartile([stop - start for start, stop in inner])
        crossed = [(start, stop) for start, stop in inner if usual / 2 <= stop - start <= 1.5 * usual + 1]
        wall = fmean(stop - start for start, stop in crossed)
        # The outer wall may be thicker than the rest, so its inner face places it.
        first = _quartile([stop for start, stop in runs if start <= wall] or [0]) - wall / 2
        last = length - _quartile([length - start for start, stop in runs if stop >= length - wall] or [0]) + wall / 2
        middles = Counter((start + stop) / 2 for start, stop in crossed)
        if not (lines := _evenly_spaced(middles, first, last, max(1, wall / 4))):
            return None
        found.append((_continued(lines, length), wall))
    (xs, upright), (ys, level) = found
    lattice = Lattice(xs, ys, (upright + level) / 2)
    corridor = lattice.pitch - lattice.wall
    is_blocks = 0.8 < corridor / lattice.wall < 1.25
    return None if is_blocks or 2.5 * corridor < lattice.wall or not _is_square(lattice, 2.5) else lattice


def _continued(lines: list[float], length: int) -> list[float]:
    """Among grid lines, an outer wall that is a whole cell thick is a row of blocks."""
    pitch = (lines[-1] - lines[0]) / (len(lines) - 1)
    before, after = (int(rest / pitch + 0.1) for rest in (lines[0], length - lines[-1]))
    return [
        *(lines[0] - pitch * count for count in range(before, 0, -1)),
        *lines,
        *(lines[-1] + pitch * count for count in range(1, after + 1)),
    ]


def _blocks(across: list[Span], down: list[Span], size: tuple[int, int], slack: int) -> Lattice | None:
    xs, ys = (
        _evenly_spaced(Counter(float(edge) for run in runs for edge in run), 0, length, slack)
        for runs, length in zip((across, down), size, strict=True)
    )
    if not xs or not ys:
        return None
    lattice = Lattice(xs, ys)
    return lattice if lattice.pitch >= _SMALLEST_SOFT_SQUARE * slack and _is_square(lattice, 1.6) else None


def _is_square(lattice: Lattice, most: float) -> bool:
    return all(lines[-1] - lines[0] <= most * lattice.pitch * (len(lines) - 1) for lines in (lattice.xs, lattice.ys))


def _quartile(values: list[int]) -> int:
    return sorted(values)[len(values) // 4]


def _evenly_spaced(seen: Counter[float], first: float, last: float, slack: float) -> list[float] | None:
    """Lines from `first` to `last` that nearly all of `seen` lies on, with any that were not seen filled in."""
    groups = [group for group in _grouped(seen, slack) if first + slack < group[0] < last - slack]
    if not groups:
        return None
    strong = _quartile([-count for _, count in groups]) / -6
    gaps = [b - a for a, b in pairwise([first, *(at for at, count in groups if count >= strong), last])]
    usual = sorted(gaps)[len(gaps) // 3]
    pitch = fmean(gap for gap in gaps if abs(gap - usual) <= max(1, usual / 4))
    tolerance = max(1, pitch / 5)

    lines, strays, filled_in = [first], 0, 0
    for at, count in [*groups, (last, seen.total())]:
        gap = at - lines[-1]
        steps = round(gap / pitch)
        if steps and abs(gap - steps * pitch) <= tolerance and (at == last or last - at > pitch / 2):
            lines += [at - gap * back / steps for back in reversed(range(steps))]
            filled_in += steps - 1
        else:
            strays += count
    fits = lines[-1] == last and 12 * strays <= seen.total() and 3 * filled_in <= len(lines)
    return lines if fits else None


def _grouped(seen: Counter[float], slack: float) -> list[tuple[float, int]]:
    """The middle and the count of each bunch of places. Rare places are left out, since they would join bunches."""
    rare = max(seen.values(), default=0) / 40
    bunches: list[list[float]] = []
    for at in sorted(at for at, count in seen.items() if count > rare):
        if not bunches or at - bunches[-1][-1] > slack:
            bunches.append([])
        bunches[-1].append(at)
    return [(fmean(bunch, [seen[at] for at in bunch]), sum(seen[at] for at in bunch)) for bunch in bunches]
