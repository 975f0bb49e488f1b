"""Draw a maze close up, two columns a square, through a camera. The cost is that of the view, not of the maze."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.theme import LIT, Tile

_LIGHT = bytes(tile + LIT if Tile.FLOOR <= tile <= Tile.TRAIL else tile for tile in range(256))
_EDGE = bytes([Tile.EDGE])


class Scene(NamedTuple):
    """A tile for each square, with `marks` on top. Without `memory`, only what is `lit` shows, and no trail."""

    rows: int
    cols: int
    tiles: bytes | bytearray
    marks: Mapping[int, int]
    lit: Collection[int] = ()
    memory: bool = True

    def fits(self, area: Area) -> bool:
        return 2 * (self.cols + 2) <= area.width and self.rows + 2 <= area.height


class Camera:
    """Rests while the racer is well inside the view, because a scroll repaints everything."""

    def __init__(self) -> None:
        self.top = self.left = -1

    def follow(self, scene: Scene, square: int, rows: int, cols: int) -> None:
        row, col = divmod(square, scene.cols)
        self.top = _track(self.top, row, rows, scene.rows)
        self.left = _track(self.left, col, cols, scene.cols)


def _track(first: int, target: int, view: int, side: int) -> int:
    margin = min(max(view // 4, 2), 9)
    if not first + margin <= target < first + view - margin:
        first = target - view // 2
    return max(min(first, side + 1 - view), -1)


def draw_board(canvas: Canvas, area: Area, scene: Scene, camera: Camera, focus: int) -> None:
    area = area.middle(min(2 * (scene.cols + 2), area.width // 2 * 2), scene.rows + 2)
    width, height = area.width // 2, area.height
    camera.follow(scene, focus, height, width)
    top, left = camera.top, camera.left
    first, last = max(left, 0), min(left + width, scene.cols)
    before, after = _EDGE * (first - left), _EDGE * (left + width - last)
    all_lit = len(scene.lit) == len(scene.tiles)

    view = bytearray()
    for row in range(top, top + height):
        if not 0 <= row < scene.rows:
            view += _EDGE * width
        elif scene.memory or all_lit:
            view += before + scene.tiles[row * scene.cols + first : row * scene.cols + last] + after
        else:
            view += before + bytes(last - first) + after
    if all_lit:
        view = view.translate(_LIGHT)
    lit = {} if all_lit else {square: _LIGHT[scene.tiles[square]] for square in scene.lit}
    for square, tile in {**lit, **scene.marks}.items():
        y, x = square // scene.cols - top, square % scene.cols - left
        if 0 <= y < height and 0 <= x < width:
            view[y * width + x] = tile
    tiles = bytes(view if scene.memory else view.replace(bytes([Tile.TRAIL_LIT]), bytes([Tile.FLOOR_LIT])))
    for y in range(height):
        canvas.put(area.x, area.y + y, canvas.styles.tile_row(tiles[y * width : (y + 1) * width]))
