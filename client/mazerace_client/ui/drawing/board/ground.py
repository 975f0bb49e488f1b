"""Paint the floor, the walls and the tracks.

A whole layer of squares or pixels is worked on at once, as one long number with a byte for each. Shifting it by 8 bits
brings each byte its neighbour, and `translate` then looks up what every neighbourhood becomes.
"""

from functools import cache, lru_cache
from random import Random
from typing import NamedTuple

from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, TRAIL, UNSEEN
from mazerace_client.ui.drawing.board.camera import View
from mazerace_client.ui.drawing.board.geometry import Geometry
from mazerace_client.ui.drawing.board.paints import Ground, paint
from mazerace_client.ui.drawing.board.scene import WAY, Scene
from mazerace_client.ui.drawing.theme import COLOURS

_EDGE = 3  # It takes the place of TRAIL, which is drawn apart, so that a square fits in two bits.
_OUTSIDE = 4
_GRAIN_SIDE = 61


def _table(values: dict[int, int]) -> bytes:
    table = bytearray(256)
    for byte, value in values.items():
        table[byte] = value
    return bytes(table)


_STATES = _table({KNOWN_FLOOR: KNOWN_FLOOR, KNOWN_WALL: KNOWN_WALL, TRAIL: KNOWN_FLOOR, _OUTSIDE: _EDGE})
_IS_UNSEEN, _IS_WALL, _IS_EDGE = (_table({state: 255}) for state in (UNSEEN, KNOWN_WALL, _EDGE))
_IS_ANY = b"\0" + b"\xff" * 255
_TRACK_PAINTS = _table({colour + 1: paint("b", colour) for colour in range(COLOURS)} | {WAY: paint("*")})


class Layers(NamedTuple):
    """All that the ground is painted from, cut to the view."""

    view: View
    geometry: Geometry
    tiles: bytes
    lit: bytes
    tracks: tuple[bytes, ...]
    memory: bool
    is_lattice: bool
    trail_colour: int


class PaintedGround(NamedTuple):
    """As long numbers. `lit` is 255 wherever the light may fall."""

    pixels: int
    lit: int
    width: int
    size: int


def layers_of(scene: Scene, view: View, geometry: Geometry) -> Layers:
    you = scene.you
    return Layers(
        view=view,
        geometry=geometry,
        tiles=view.cut(scene, scene.tiles, _OUTSIDE),
        lit=view.lit(scene),
        tracks=tuple(view.cut(scene, track) for track in scene.tracks),
        memory=scene.memory,
        is_lattice=scene.is_lattice,
        trail_colour=you.colour if you else 0,
    )


def paint_ground(layers: Layers) -> PaintedGround:
    view, geometry = layers.view, layers.geometry
    states, lit = _shown_squares(layers)
    width = view.cols // 2 * geometry.pitch
    plain = _spread(layers, states, _ground_between())
    size, flat = len(plain), number(plain)
    neighbourhoods = flat + 4 * (flat << 8 * width) + 16 * (flat >> 8 * width) + 64 * _grain(view, geometry.pitch)
    pixels = number(_bytes(neighbourhoods, size).translate(_shading(geometry)))
    lit = number(_spread(layers, lit & number(b"\1" * len(layers.tiles)), _IS_ANY))
    for line in _lines(layers):
        bare = ~number(_bytes(line, size).translate(_IS_ANY))
        pixels, lit = pixels & bare | line, lit & bare
    return PaintedGround(pixels, lit, width, size)


def number(layer: bytes | bytearray) -> int:
    return int.from_bytes(layer, "little")


def _bytes(layer: int, size: int) -> bytes:
    return (layer & _ones(size)).to_bytes(size, "little")


@lru_cache(16)
def _ones(size: int) -> int:
    return (1 << 8 * size) - 1


def _shown_squares(layers: Layers) -> tuple[int, int]:
    """The state of each square as it is drawn, and whether it is lit."""
    view, size, row = layers.view, len(layers.tiles), 8 * layers.view.cols
    known = layers.tiles.translate(_STATES)
    states, lit, filled = number(known), number(layers.lit), number(known.translate(_IS_EDGE))
    if not layers.memory:
        states &= lit | filled
    if layers.is_lattice:
        # A wall that has been seen is drawn up to the posts at its ends, or it would be a dot.
        shown = _bytes(states, size)
        walls = number(shown.translate(_IS_WALL))
        beside_wall = walls << 8 | walls >> 8 | walls << row | walls >> row
        posts = number((b"\xff\0" * (view.cols // 2) + bytes(view.cols)) * (view.rows // 2))
        ends = posts & beside_wall & number(shown.translate(_IS_UNSEEN))
        states |= ends & number(bytes([KNOWN_WALL]) * size)
        filled |= ends
    near_light = lit | lit << 8 | lit >> 8
    near_light |= near_light << row | near_light >> row
    return states, lit | (filled & near_light)


def _spread(layers: Layers, squares: int, between: bytes) -> bytes:
    """`between` says what lies between four squares, each in two bits: top left, top right, and the two below."""
    size, cols = len(layers.tiles), layers.view.cols
    right, below, opposite = squares >> 8, squares >> 8 * cols, squares >> 8 * (cols + 1)
    fours = (
        (squares, squares, squares, squares),
        (squares, right, squares, right),
        (squares, squares, below, below),
        (squares, right, below, opposite),
    )
    codes = (_bytes(a + 4 * b + 16 * c + 64 * d, size).translate(between) for a, b, c, d in fours)
    return layers.geometry.spread(cols, *codes)


@cache
def _ground_between() -> bytes:
    def between(a: int, b: int, c: int, d: int) -> int:
        walls = [state >= KNOWN_WALL for state in (a, b, c, d)]
        if all(walls):
            return min(a, b, c, d)
        if walls in ([True, False, False, True], [False, True, True, False]):
            return KNOWN_WALL  # Nobody can slip between walls that meet at a corner.
        return KNOWN_FLOOR if KNOWN_FLOOR in (a, b, c, d) else UNSEEN

    return bytes(between(code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6) for code in range(256))


@cache
def _shading(geometry: Geometry) -> bytes:
    def shade(own: int, above: int, below: int, grain: int) -> int:
        if own == UNSEEN:
            return Ground.DUST if grain == 3 else Ground.DARK
        if own == KNOWN_FLOOR:
            if above >= KNOWN_WALL and geometry.corridor > 3:
                return Ground.SHADOW
            return Ground.PEBBLE if grain == 2 else Ground.FLOOR
        if own == _EDGE:
            return Ground.EDGE
        if below < KNOWN_WALL and geometry.core > 1:
            return Ground.WALL_FACE
        return Ground.CRACK if grain in (1, 2) and geometry.corridor > 1 else Ground.WALL

    return bytes(shade(code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6) for code in range(256))


@cache
def _grain_tile() -> list[bytes]:
    random, grains = Random(0), _table(dict.fromkeys(range(30), 1) | dict.fromkeys(range(30, 44), 2) | {44: 3, 45: 3})
    return [random.randbytes(_GRAIN_SIDE).translate(grains) for _ in range(_GRAIN_SIDE)]


@lru_cache(16)
def _grain(view: View, pitch: int) -> int:
    """A texture that stays where it is on the maze as the view scrolls."""
    top, left = (view.top + 1) // 2 * pitch, (view.left + 1) // 2 * pitch % _GRAIN_SIDE
    width, tile = view.cols // 2 * pitch, _grain_tile()
    rows = (tile[y % _GRAIN_SIDE] * (width // _GRAIN_SIDE + 2) for y in range(top, top + view.rows // 2 * pitch))
    return number(b"".join(row[left : left + width] for row in rows))


def _lines(layers: Layers) -> list[int]:
    """Your trail down the middle of the corridors, and the tracks side by side."""
    corridor, lines = layers.geometry.corridor, []
    thickness = 2 if corridor >= 8 else 1
    if layers.memory and TRAIL in layers.tiles:
        trail = layers.tiles.translate(_table({TRAIL: paint("t", layers.trail_colour)}))
        lines.append(_line(layers, trail, thickness, (corridor - thickness) // 2))
    lanes = min(len(layers.tracks), corridor)
    if lanes * thickness > corridor:
        thickness = 1
    for index, track in enumerate(layers.tracks):
        inset = (corridor - lanes * thickness) // 2 + index % lanes * thickness
        lines.append(_line(layers, track.translate(_TRACK_PAINTS), thickness, inset))
    return lines


def _line(layers: Layers, paints: bytes, thickness: int, inset: int) -> int:
    """Join up the squares that have a paint, `inset` pixels from the corridor's top and left."""
    geometry, cols, size = layers.geometry, layers.view.cols, len(paints)
    squares, on_line = number(paints), number(paints.translate(_IS_ANY))
    across, down = _bytes(squares & on_line >> 8, size), _bytes(squares & on_line >> 8 * cols, size)
    pixels = Geometry(geometry.pitch, thickness).spread(cols, paints, across, down, bytes(size))
    shift = 8 * (geometry.corridor_start(0) + inset - geometry.core_start(0)) * (cols // 2 * geometry.pitch + 1)
    return (number(pixels) << shift if shift > 0 else number(pixels) >> -shift) & _ones(len(pixels))
