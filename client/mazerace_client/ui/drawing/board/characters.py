"""The painter of characters, for terminals without colours or half blocks, and for screen readers."""

from functools import lru_cache
from itertools import chain

from mazerace.game.things import FLAG
from mazerace.maze import Position
from mazerace_client.ui.drawing.board.animator import Moment
from mazerace_client.ui.drawing.board.camera import Camera, View
from mazerace_client.ui.drawing.board.painter import Painter, Placed
from mazerace_client.ui.drawing.board.scene import CURSOR, CURSOR_ON_WALL, Scene
from mazerace_client.ui.drawing.board.tiles import LIT, Look, Looks, Tile, looks_for
from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.styles import Cells, Styles

_SMALL = 0  # One column a square. The other sizes are how many lines a square takes, with two columns for each.


class CharacterPainter(Painter):
    sizes = range(4)

    def extent(self, scene: Scene, size: int) -> tuple[int, int]:
        wide, high = _square_size(size)
        return wide * (scene.cols + 2), high * (scene.rows + 2)

    def scrolling_size(self, area: Area) -> int:
        return 1

    def paint(self, canvas: Canvas, area: Area, scene: Scene, moment: Moment, camera: Camera, size: int) -> Placed:
        (wide, high), styles, looks = _square_size(size), canvas.styles, looks_for(canvas.theme)
        view = camera.follow(scene, min(scene.rows + 2, area.height // high), min(scene.cols + 2, area.width // wide))
        area = area.middle(wide * view.cols, high * view.rows)
        tiles = _tiles(scene, view, moment.is_alarmed, shows_light=size != _SMALL)
        for y in range(view.rows):
            for line in range(high):
                row = _row(styles, tiles[y * view.cols : (y + 1) * view.cols], size, line)
                canvas.put(area.x, area.y + y * high + line, row)
        for index, look in _marks(scene, view, looks).items():
            y, x = divmod(index, view.cols)
            for line in range(high):
                canvas.put(area.x + x * wide, area.y + y * high + line, _cells(styles, look, size, line))

        def position_at(column: int, line: int) -> Position:
            return view.top + (line - area.y) // high, view.left + (column - area.x) // wide

        def area_of(square: int) -> Area:
            row, col = divmod(square, scene.cols)
            return Area(area.x + (col - view.left) * wide, area.y + (row - view.top) * high, wide, high)

        chosen = [figure.square for figure in scene.figures if figure.is_you]
        chosen += [square for square, kind in scene.things.items() if kind in (CURSOR, CURSOR_ON_WALL)]
        if chosen and (own := area_of(chosen[0])).overlaps(area):
            canvas.cursor = own.x + high - 1, own.y + (high - 1) // 2
        return Placed(area, position_at, area_of)


def _square_size(size: int) -> tuple[int, int]:
    return (1, 1) if size == _SMALL else (2 * size, size)


def _tiles(scene: Scene, view: View, is_alarmed: bool, shows_light: bool) -> bytes:
    edge = Tile.ALARMED_EDGE if is_alarmed else Tile.EDGE
    light = int.from_bytes(view.lit(scene)) & int.from_bytes(bytes([LIT]) * (view.rows * view.cols))
    tiles = (int.from_bytes(view.cut(scene, scene.tiles, edge)) | light).to_bytes(view.rows * view.cols)
    return tiles.translate(_shown_tiles(scene.memory, shows_light))


@lru_cache(4)
def _shown_tiles(memory: bool, shows_light: bool) -> bytes:
    """What a tile becomes, once the bit LIT has been set on each that is lit."""
    shown = {tile + lit: tile for tile in (Tile.UNSEEN, Tile.EDGE, Tile.ALARMED_EDGE) for lit in (0, LIT)}
    for tile in (Tile.FLOOR, Tile.WALL, Tile.TRAIL):
        shown[tile] = tile if memory else Tile.UNSEEN
        shown[tile + LIT] = Tile(tile + LIT)
    if not memory:
        shown[Tile.LIT_TRAIL] = Tile.LIT_FLOOR
    if not shows_light:  # A map's walls are all drawn boldly.
        shown |= dict.fromkeys((Tile.WALL, Tile.EDGE, Tile.EDGE + LIT), Tile.LIT_WALL)
    return bytes(shown.get(byte, Tile.UNSEEN) for byte in range(256))


def _marks(scene: Scene, view: View, looks: Looks) -> dict[int, Look]:
    """By their index in the view. Later marks hide earlier ones on the same square."""
    marks: dict[int | None, Look] = {}
    for track in scene.tracks:
        marks |= {index: looks.track(value) for index, value in enumerate(view.cut(scene, track)) if value}
    for square, colour in scene.footprints.items():
        marks[view.place_of(scene, square)] = looks.footprints(colour)
    for square, mark in scene.fixtures.items():
        marks[view.place_of(scene, square)] = looks.fixture(mark)
    for square, kind in scene.things.items():
        marks[view.place_of(scene, square)] = looks.things.get(kind, looks.unknown)
    for figure in scene.figures:
        if figure.part == "lantern":
            marks[view.place_of(scene, figure.square)] = looks.lantern(figure.colour)
        elif figure.is_you or scene.things.get(figure.square) != FLAG:
            hunts = figure.part in ("minotaur", "hunter")
            marks[view.place_of(scene, figure.square)] = looks.figure(figure.slot, figure.colour, figure.is_you, hunts)
    return {index: look for index, look in marks.items() if index is not None}


@lru_cache(1024)
def _row(styles: Styles, tiles: bytes, size: int, line: int) -> Cells:
    ground = looks_for(styles.theme).ground
    return tuple(chain.from_iterable(_cells(styles, ground[tile], size, line) for tile in tiles))


@lru_cache(2048)
def _cells(styles: Styles, look: Look, size: int, line: int) -> Cells:
    """One line of a square."""
    style = styles.style(look.ink, look.paper, look.bold)
    cells = styles.cells(look.text, style)
    if size == _SMALL:
        return cells[-1:] if look.text.startswith("|") else cells[:1]
    if look.fills:
        return cells * size
    blank = styles.cells(" ", style)
    return blank * (size - 1) + cells + blank * (size - 1) if line == (size - 1) // 2 else blank * (2 * size)
