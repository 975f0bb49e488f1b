"""Draw a whole maze in a small space: a column a square and two rows a line, or several squares to each."""

from functools import reduce
from operator import or_

from mazerace_client.ui.drawing.board import Camera, Scene, draw_board
from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.theme import Theme, Tile

# When squares are merged, the last of these that any of them has is the one that shows.
_RANKED = (Tile.WALL, Tile.FLOOR, Tile.TRAIL, Tile.HINT)
_TO_FLAG = bytes(
    1 << _RANKED.index(shown) if (shown := Tile.TRAIL if tile >= Tile.TRACK else tile) in _RANKED else 0
    for tile in range(256)
)
_MERGED = (Tile.UNSEEN, Tile.WALL, Tile.FLOOR_LIT, Tile.TRAIL, Tile.HINT)
_FROM_FLAGS = bytes(_MERGED[flags.bit_length()] for flags in range(16)).ljust(256)
_EDGE = bytes([Tile.EDGE])


def overview_size(theme: Theme, rows: int, cols: int) -> tuple[int, int]:
    """The width and height that show every square."""
    return cols + 2, -(-(rows + 2) // 2) if theme.half_blocks else rows + 2


def draw_whole(canvas: Canvas, area: Area, scene: Scene) -> None:
    """As large as there is room for."""
    if scene.fits(area):
        draw_board(canvas, area, scene, Camera(), 0)
    else:
        draw_overview(canvas, area, scene)


def draw_overview(canvas: Canvas, area: Area, scene: Scene) -> None:
    per_line = 2 if canvas.theme.half_blocks else 1
    room_down, room_across = area.height * per_line - 2, area.width - 2
    if min(room_down, room_across) < 1:
        return
    scale = max(-(-scene.rows // room_down), -(-scene.cols // room_across))
    rows = _shrink(scene, scale)
    for square, tile in scene.marks.items():
        rows[square // scene.cols // scale][square % scene.cols // scale] = tile
    width = len(rows[0]) + 2
    framed = [_EDGE * width, *(_EDGE + row + _EDGE for row in rows), _EDGE * width, bytes(width)]
    area = area.middle(width, -(-(len(rows) + 2) // per_line))
    for y in range(area.height):
        canvas.put(area.x, area.y + y, canvas.styles.pixel_row(framed[y * per_line], framed[(y + 1) * per_line - 1]))


def _shrink(scene: Scene, scale: int) -> list[bytearray]:
    tiles = scene.tiles if scale == 1 else scene.tiles.translate(_TO_FLAG)
    rows = [bytearray(tiles[start : start + scene.cols]) for start in range(0, len(tiles), scene.cols)]
    if scale == 1:
        return rows
    bands = [_merge(rows[top : top + scale]) for top in range(0, scene.rows, scale)]
    return [_merge([band[x::scale] for x in range(scale)]).translate(_FROM_FLAGS) for band in bands]


def _merge(rows: list[bytearray]) -> bytearray:
    """The bitwise or of rows of flags, a whole row at a time."""
    return bytearray(reduce(or_, (int.from_bytes(row, "little") for row in rows)).to_bytes(len(rows[0]), "little"))
