"""A map that can be zoomed and panned: from the whole of a large maze, to a few squares drawn large."""

import re
from functools import reduce
from operator import or_

from mazerace_client.ui.drawing.board import LARGEST_SCALE, Camera, Scene, draw_board, in_view, largest_scale
from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.theme import Theme, Tile

_WHOLE, _SMALL = -1, 0  # Above these come the scales of the board.

# When squares are merged, the last of these that any of them has is the one that shows.
_RANKED = (Tile.WALL, Tile.FLOOR, Tile.TRAIL)
_TO_FLAG = bytes(1 << _RANKED.index(tile) if tile in _RANKED else 0 for tile in range(256))
_MERGED = (Tile.UNSEEN, Tile.WALL, Tile.FLOOR_LIT, Tile.TRAIL)
_FROM_FLAGS = bytes(_MERGED[flags.bit_length()] for flags in range(8)).ljust(256)
_TRACKS, _WAY = re.compile(b"[%c-\xff]" % Tile.TRACK), re.compile(b"%c" % Tile.HINT)
_EDGE = bytes([Tile.EDGE])


def small_size(theme: Theme, rows: int, cols: int) -> tuple[int, int]:
    """The least width and height that show every square: a column a square, and two rows a line."""
    return cols + 2, -(-(rows + 2) // 2) if theme.half_blocks else rows + 2


class MapView:
    """It begins as large as shows the whole maze, but never so small that the walls are lost."""

    def __init__(self) -> None:
        self.camera = Camera()
        self._zoomed = 0

    def zoom(self) -> None:
        """To the next larger size, and from the largest round to the smallest."""
        self._zoomed += 1
        self.camera.release()

    def draw(self, canvas: Canvas, area: Area, scene: Scene, focus: int) -> None:
        width, height = small_size(canvas.theme, scene.rows, scene.cols)
        levels = range(_SMALL if width <= area.width and height <= area.height else _WHOLE, LARGEST_SCALE + 1)
        level = levels[(levels.index(largest_scale(scene.rows, scene.cols, area)) + self._zoomed) % len(levels)]
        per_line = 2 if canvas.theme.half_blocks else 1
        if level > _SMALL:
            draw_board(canvas, area, scene, self.camera, focus, level)
        elif level == _SMALL:
            height, width = min(scene.rows + 2, area.height * per_line), min(width, area.width)
            _draw_small(canvas, area, in_view(scene._replace(lit=()), self.camera, focus, height, width))
        elif min(area.height * per_line, area.width) > 2:
            scale = max(-(-scene.rows // (area.height * per_line - 2)), -(-scene.cols // (area.width - 2)))
            rows = [bytes(_EDGE + row + _EDGE) for row in _shrunk(scene, scale)]
            _draw_small(canvas, area, [_EDGE * len(rows[0]), *rows, _EDGE * len(rows[0])])


def _draw_small(canvas: Canvas, area: Area, rows: list[bytes]) -> None:
    if not rows:
        return
    per_line = 2 if canvas.theme.half_blocks else 1
    area, rows = area.middle(len(rows[0]), -(-len(rows) // per_line)), [*rows, bytes(len(rows[0]))]
    for y in range(area.height):
        canvas.put(area.x, area.y + y, canvas.styles.pixel_row(rows[y * per_line], rows[(y + 1) * per_line - 1]))


def _shrunk(scene: Scene, scale: int) -> list[bytearray]:
    """Trails keep their colours, and the way and the marks go on top."""
    flags = scene.tiles.translate(_TO_FLAG)
    rows = [bytearray(flags[start : start + scene.cols]) for start in range(0, len(flags), scene.cols)]
    bands = [_merge(rows[top : top + scale]) for top in range(0, scene.rows, scale)]
    shrunk = [_merge([band[x::scale] for x in range(scale)]).translate(_FROM_FLAGS) for band in bands]
    lines = [(found.start(), found[0][0]) for pattern in (_TRACKS, _WAY) for found in pattern.finditer(scene.tiles)]
    for square, tile in (*lines, *scene.marks.items()):
        shrunk[square // scene.cols // scale][square % scene.cols // scale] = tile
    return shrunk


def _merge(rows: list[bytearray]) -> bytearray:
    """The bitwise or of rows of flags, a whole row at a time."""
    return bytearray(reduce(or_, (int.from_bytes(row, "little") for row in rows)).to_bytes(len(rows[0]), "little"))
