"""Tell coloured spots, which mark the ends, from a route that is already drawn."""

from statistics import fmean
from typing import NamedTuple

from PIL import Image

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import EXIT, START, ParsedGrid
from mazerace.formats.picture.colours import FLOOR, GREEN, OTHER, RED, only
from mazerace.formats.picture.squares import Squares, shares
from mazerace.maze import OPEN, Position

_MOST_SQUARES = 60  # More of one colour than this are a route or a pattern.
_PLAIN = 12  # Of 255. The least share of a square that a spot covers.
_PLAIN_BESIDE_DOORS = 50  # Compression leaves specks of colour, which must not overrule two doors.


class Spot(NamedTuple):
    position: Position
    hue: int
    share: int  # Of its square, out of 255.


def mark_ends(grid: ParsedGrid, squares: Squares, pixels: Image.Image) -> None:
    """Put the spots of `pixels` in `grid` as its ends, or say why it has none for certain. Raises BadMaze."""
    counts = pixels.histogram()
    covers = {
        hue: shares(only(pixels, hue), squares.xs, squares.ys).tobytes() for hue in (GREEN, RED, OTHER) if counts[hue]
    }
    found = {hue: _spots(squares, cover, hue) for hue, cover in covers.items()}
    spots = [spot for some in found.values() for spot in some or ()]
    if squares.is_thin and spots:
        _check_no_wall_is_hidden(spots, squares, pixels)
    has_route = None in found.values()
    if has_route:
        grid.assumed.append("Took coloured squares as floor.")
    doors = squares.doors()
    plain = [spot for spot in spots if spot.share >= (_PLAIN_BESIDE_DOORS if doors == 2 else _PLAIN)]
    spots = plain if plain or doors == 2 else spots
    coloured_doors = sum(any(cover[door] for cover in covers.values()) for door in _doors(squares)) if doors == 2 else 0

    if ends := _ends(spots, has_route, doors):
        marked = bytearray(grid.squares)
        for (row, col), mark in ends.items():
            marked[row * grid.cols + col] = mark
        grid.squares = bytes(marked)
        named = (f"{'start' if mark == START else 'exit'} {row},{col}" for (row, col), mark in ends.items())
        grid.assumed.append(f"Took coloured spots as {' and '.join(named)}; choose otherwise with --start and --exit.")
    elif spots and coloured_doors != 2:
        grid.doubt = "The colours in the picture, first at {},{}, may mark its ends".format(*min(spots).position)
    elif doors != 2 and (covers or squares.marked):
        grid.doubt = "The maze does not have two doors, and what is drawn in it may mark its ends"
    elif doors not in (0, 2) and squares.is_thin:
        grid.doubt = f"The maze is {grid.rows}x{grid.cols} squares, and the doors in its outer wall number {doors}"


def _ends(spots: list[Spot], has_route: bool, doors: int) -> dict[Position, int]:
    greens, reds = ([spot.position for spot in spots if spot.hue == hue] for hue in (GREEN, RED))
    if len(greens) == 1 and reds and has_route:
        return {greens[0]: START} | dict.fromkeys(reds, EXIT)
    if len({spot.position for spot in spots}) == len(spots) == 2 and (doors != 2 or (greens and reds)):
        start, end = sorted(spots, key=lambda spot: ((spot.hue == RED) - (spot.hue == GREEN), spot.position))
        return {start.position: START, end.position: EXIT}
    if len(spots) == doors == 1 and not has_route:
        return {spots[0].position: EXIT if reds else START}
    return {}


def _doors(squares: Squares) -> set[int]:
    size, cols = len(squares.walls), squares.cols
    edge = (*range(cols), *range(size - cols, size), *range(0, size, cols), *range(cols - 1, size, cols))
    return {square for square in edge if squares.walls[square] == OPEN}


def _spots(squares: Squares, cover: bytes, hue: int) -> list[Spot] | None:
    """The spots of one colour, or None if it draws something longer."""
    if len(cover) - cover.count(0) > _MOST_SQUARES:
        return None
    touched = cover.translate(b"\0" + b"\1" * 255)
    left, square = {}, -1
    while (square := touched.find(1, square + 1)) >= 0:
        if squares.walls[square] == OPEN:
            left[divmod(square, squares.cols)] = cover[square]
    spots = []
    while left:
        patch = _take_patch(left)
        rows, cols = zip(*patch, strict=True)
        if max(max(rows) - min(rows), max(cols) - min(cols)) > 2:
            return None
        spots.append(Spot(_middle(patch), hue, max(patch.values())))
    return spots


def _take_patch(left: dict[Position, int]) -> dict[Position, int]:
    """Remove some square and all that join it."""
    patch = dict([left.popitem()])
    waiting = list(patch)
    for row, col in waiting:
        for beside in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            if beside in left:
                patch[beside] = left.pop(beside)
                waiting.append(beside)
    return patch


def _check_no_wall_is_hidden(spots: list[Spot], squares: Squares, pixels: Image.Image) -> None:
    """A spot can tint a wall away, and its dark fringe can pass for one, so bare floor must bear out its four sides."""
    bare = shares(only(pixels, FLOOR), squares.xs, squares.ys).tobytes()
    for (row, col), _, _ in spots:
        at = row * squares.cols + col
        if row % 2 and col % 2:
            sides = [at - squares.cols, at - 1, at + 1, at + squares.cols]
        else:
            sides = [at] if 0 < row < squares.rows - 1 and 0 < col < squares.cols - 1 else []
        if any((bare[side] >= 128) != (squares.walls[side] == OPEN) for side in sides):
            raise BadMaze(f"A coloured spot near {row},{col} may hide a wall: draw it within one cell.")


def _middle(patch: dict[Position, int]) -> Position:
    row, col = (fmean(places, list(patch.values())) for places in zip(*patch, strict=True))
    return min(patch, key=lambda position: (position[0] - row) ** 2 + (position[1] - col) ** 2)
