"""Draw a maze through a camera. The cost is that of the view, not of the maze."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.theme import LIT, Tile

LARGEST_SCALE = 3

_LIGHT = bytes(tile + LIT if Tile.FLOOR <= tile <= Tile.TRAIL else tile for tile in range(256))


class Scene(NamedTuple):
    """A tile for each square, with `marks` on top. Without `memory`, only what is `lit` shows, and no trail."""

    rows: int
    cols: int
    tiles: bytes | bytearray
    marks: Mapping[int, int]
    lit: Collection[int] = ()
    memory: bool = True
    edge: int = Tile.EDGE


def largest_scale(rows: int, cols: int, area: Area) -> int:
    """At which the whole maze fits, two columns a square at scale 1. It is 0 if even that is too large."""
    return min(area.width // (2 * (cols + 2)), area.height // (rows + 2), LARGEST_SCALE)


class Camera:
    """Rests while the racer is well inside the view, because a scroll repaints everything."""

    def __init__(self) -> None:
        self.top = self.left = -1
        self._panned: tuple[int, int] | None = None

    def pan(self, down: int, right: int) -> None:
        """Move by a third of the view, and follow nothing until `release`."""
        before = self._panned or (0, 0)
        self._panned = before[0] + down, before[1] + right

    def release(self) -> None:
        self._panned = None

    def follow(self, scene: Scene, square: int, rows: int, cols: int) -> None:
        if self._panned:
            top, left = self.top + self._panned[0] * (rows // 3), self.left + self._panned[1] * (cols // 3)
            self._panned = 0, 0
        else:
            top, left = _track(self.top, square // scene.cols, rows), _track(self.left, square % scene.cols, cols)
        self.top, self.left = max(min(top, scene.rows + 1 - rows), -1), max(min(left, scene.cols + 1 - cols), -1)


def _track(first: int, target: int, view: int) -> int:
    margin = min(max(view // 4, 2), 9)
    return first if first + margin <= target < first + view - margin else target - view // 2


def in_view(scene: Scene, camera: Camera, focus: int, height: int, width: int) -> list[bytes]:
    """The tiles of each row that the camera sees, with the maze's edge round it."""
    camera.follow(scene, focus, height, width)
    top, left, edge = camera.top, camera.left, bytes([scene.edge])
    first, last = max(left, 0), min(left + width, scene.cols)
    before, after = edge * (first - left), edge * (left + width - last)
    all_lit = len(scene.lit) == len(scene.tiles)

    view = bytearray()
    for row in range(top, top + height):
        if not 0 <= row < scene.rows:
            view += edge * width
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
    return [tiles[y * width : (y + 1) * width] for y in range(height)]


def draw_board(canvas: Canvas, area: Area, scene: Scene, camera: Camera, focus: int, scale: int = 0) -> Area:
    """With no `scale`, as large as lets the whole maze show, and at least 1. Returns where it was drawn."""
    scale = scale or largest_scale(scene.rows, scene.cols, area) or 1
    width, height = min(scene.cols + 2, area.width // (2 * scale)), min(scene.rows + 2, area.height // scale)
    area, styles = area.middle(2 * scale * width, scale * height), canvas.styles
    for y, tiles in enumerate(in_view(scene, camera, focus, height, width)):
        for line in range(scale):
            cells = styles.tile_row(tiles) if scale == 1 else styles.large_row(tiles, scale, line)
            canvas.put(area.x, area.y + y * scale + line, cells)
    return area
