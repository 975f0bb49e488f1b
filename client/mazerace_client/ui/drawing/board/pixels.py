"""The painter of pixels."""

from itertools import pairwise

from mazerace.game.things import FOOTPRINT
from mazerace.maze import Position
from mazerace_client.ui.drawing.board.animator import Moment, Playing, Pose
from mazerace_client.ui.drawing.board.camera import Camera, View
from mazerace_client.ui.drawing.board.effects import sparks
from mazerace_client.ui.drawing.board.geometry import Geometry, geometry_for
from mazerace_client.ui.drawing.board.ground import Layers, PaintedGround, layers_of, number, paint_ground
from mazerace_client.ui.drawing.board.light import lit_pixels
from mazerace_client.ui.drawing.board.painter import Painter, Placed
from mazerace_client.ui.drawing.board.paints import PAGE, Ground, Paints, paint, paints_for
from mazerace_client.ui.drawing.board.picture import Picture, cells_of
from mazerace_client.ui.drawing.board.scene import Link, Scene, pair_colour
from mazerace_client.ui.drawing.board.sprites import figure_sprite, thing_sprite
from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.styles import Cell

_PITCHES = (2, *range(4, 21))


class PixelPainter(Painter):
    """A size is a pitch. It keeps its last work, so that a frame costs only what has changed."""

    sizes = _PITCHES

    def __init__(self) -> None:
        self._layers: Layers | None = None
        self._ground = PaintedGround(pixels=0, lit=0, width=1, size=0)
        self._painted: object = None
        self._paints: Paints | None = None
        self._rows: list[tuple[bytearray, list[Cell]]] = []

    def extent(self, scene: Scene, size: int) -> tuple[int, int]:
        geometry = geometry_for(size, scene.is_lattice)
        return geometry.extent(scene.cols), -(-geometry.extent(scene.rows) // 2)

    def scrolling_size(self, area: Area) -> int:
        return 6 if area.height >= 36 else 4

    def paint(self, canvas: Canvas, area: Area, scene: Scene, moment: Moment, camera: Camera, size: int) -> Placed:
        area = area.middle(*self.extent(scene, size))
        framing = _Framing(scene, geometry_for(size, scene.is_lattice), area, camera)
        if (layers := layers_of(scene, framing.view, framing.geometry)) != self._layers:
            self._layers, self._ground = layers, paint_ground(layers)
        paints = paints_for(canvas.styles, scene.scenery, moment.is_alarmed)
        marks = scene.things, scene.fixtures, scene.links, scene.footprints
        painted = layers, area, framing.x, framing.y, id(paints), marks, scene.reach, moment
        if painted != self._painted:
            self._painted = painted
            self._make_rows(_picture(self._ground, framing, scene, moment), framing, paints)
        for y, (_, cells) in enumerate(self._rows, area.y):
            canvas.put(area.x, y, cells)
        return Placed(area, framing.position_at, framing.area_of)

    def _make_rows(self, picture: Picture, framing: _Framing, paints: Paints) -> None:
        before = self._rows if paints is self._paints else []
        self._rows, self._paints = [], paints
        for line in range(framing.area.height):
            pairs = picture.pairs(framing.x, framing.y + 2 * line, framing.area.width)
            if line < len(before) and len(before[line][0]) == len(pairs):
                self._rows.append((pairs, _with_changes(*before[line], pairs, paints)))
            else:
                self._rows.append((pairs, cells_of(pairs, paints)))


def _with_changes(old_pairs: bytearray, cells: list[Cell], pairs: bytearray, paints: Paints) -> list[Cell]:
    """Only the cells from the first change to the last are looked up again."""
    if pairs != old_pairs:
        changes = number(pairs) ^ number(old_pairs)
        first, end = ((changes & -changes).bit_length() - 1) // 16, -(-changes.bit_length() // 16)
        cells[first:end] = cells_of(pairs[2 * first : 2 * end], paints)
    return cells


class _Framing:
    """Which squares are painted, and where the part that shows begins in the picture of them: at `x` and `y`."""

    def __init__(self, scene: Scene, geometry: Geometry, area: Area, camera: Camera) -> None:
        self.geometry, self.area, self._cols = geometry, area, scene.cols
        pitch, height = geometry.pitch, 2 * area.height
        seen = camera.follow(scene, self._squares_in(height, scene.rows), self._squares_in(area.width, scene.cols))
        top = max(min(geometry.core_start(seen.top), geometry.extent(scene.rows) - height), 0)
        left = max(min(geometry.core_start(seen.left), geometry.extent(scene.cols) - area.width), 0)
        # A pair of squares more on each side has room for a figure that is partly in view.
        self._top, self._left = (top // pitch - 1) * pitch, (left // pitch - 1) * pitch
        self.x, self.y = left - self._left, top - self._top
        self.bottom = geometry.extent(scene.rows) - self._top
        self.view = View(
            top=2 * self._top // pitch - 1,
            left=2 * self._left // pitch - 1,
            rows=2 * ((self.y + height) // pitch + 2),
            cols=2 * ((self.x + area.width) // pitch + 2),
        )

    def _squares_in(self, pixels: int, squares: int) -> int:
        if pixels >= self.geometry.extent(squares):
            return squares + 2
        return max((pixels - self.geometry.core) * 2 // self.geometry.pitch, 1)

    def corner(self, square: int) -> tuple[int, int]:
        """Of the corridor round this square, in the picture."""
        row, col = divmod(square, self._cols)
        return self.geometry.corridor_start(col) - self._left, self.geometry.corridor_start(row) - self._top

    def corner_of(self, pose: Pose) -> tuple[int, int]:
        x, y = self.corner(pose.figure.square)
        if pose.share == 1:
            return x, y
        from_x, from_y = self.corner(pose.origin)
        # Rounding the way that is left down makes even the first frame of a glide differ.
        return x + int((from_x - x) * (1 - pose.share)), y + int((from_y - y) * (1 - pose.share))

    def position_at(self, column: int, line: int) -> Position:
        x, y = self._left + self.x + column - self.area.x, self._top + self.y + 2 * (line - self.area.y)
        return self.geometry.index_at(y + 1), self.geometry.index_at(x + 0.5)

    def area_of(self, square: int) -> Area:
        (x, y), side = self.corner(square), self.geometry.corridor
        first, last = (y - self.y) // 2, (y - self.y + side - 1) // 2
        return Area(self.area.x + x - self.x, self.area.y + first, side, last - first + 1)


def _picture(ground: PaintedGround, framing: _Framing, scene: Scene, moment: Moment) -> Picture:
    side, pitch = framing.geometry.corridor, framing.geometry.pitch
    centre = None
    if scene.reach and (you := next((pose for pose in moment.poses if pose.figure.is_you), None)):
        x, y = framing.corner_of(you)
        centre = x + side // 2, y + side // 2
    radius = round(scene.reach * pitch / 2)
    picture = Picture(ground.width, lit_pixels(ground, centre, radius, is_all_lit=scene.lit is None))
    for square, colour in scene.footprints.items():
        picture.stamp(*framing.corner(square), thing_sprite(FOOTPRINT, side, colour))
    for link in scene.links:
        _draw_link(picture, framing, link)
    for square, mark in scene.fixtures.items():
        picture.stamp(*framing.corner(square), thing_sprite(mark.kind, side, pair_colour(mark.pair)))
    corners = [framing.corner_of(pose) for pose in moment.poses]
    for pose, corner in zip(moment.poses, corners, strict=True):
        if pose.tail and side > 1 and not scene.tracks:
            _draw_tail(picture, framing, pose, corner)
    for playing in moment.effects:
        _draw_effect(picture, framing, playing)
    for square, kind in scene.things.items():
        picture.stamp(*framing.corner(square), thing_sprite(kind, side))
    for pose, corner in zip(moment.poses, corners, strict=True):
        figure = pose.figure
        picture.stamp(*corner, figure_sprite(figure.part, side, figure.colour, pose.facing, pose.stride))
    picture.fill(0, framing.bottom, picture.width, 1, PAGE)  # The lower half of the last line may be spare.
    return picture


def _draw_tail(picture: Picture, framing: _Framing, pose: Pose, corner: tuple[int, int]) -> None:
    side = framing.geometry.corridor
    thickness = 2 if side >= 6 else 1
    inset, faded = (side - thickness) // 2, paint("f", pose.figure.colour)
    for (x, y), (next_x, next_y) in pairwise((corner, *map(framing.corner, pose.tail))):
        width, height = abs(x - next_x) + thickness, abs(y - next_y) + thickness
        picture.fill(min(x, next_x) + inset, min(y, next_y) + inset, width, height, faded)


def _draw_link(picture: Picture, framing: _Framing, link: Link) -> None:
    (x, y), (to_x, to_y), middle = framing.corner(link.square), framing.corner(link.to), framing.geometry.corridor // 2
    dots = max(abs(to_x - x), abs(to_y - y)) // 2
    for dot in range(dots):
        across, down = (to_x - x) * dot // dots, (to_y - y) * dot // dots
        picture.fill(x + across + middle, y + down + middle, 1, 1, paint("b", pair_colour(link.pair)))


def _draw_effect(picture: Picture, framing: _Framing, playing: Playing) -> None:
    (left, top), side, step = framing.corner(playing.square), framing.geometry.corridor, framing.geometry.pitch / 2
    for down, right, letter in sparks(playing.effect, playing.share):
        x, y = left + int(side / 2 + right * step), top + int(side / 2 + down * step)
        if 0 <= x < picture.width and 0 <= y < picture.height:
            at = y * picture.width + x
            if not Ground.WALL <= picture.pixels[at] < PAGE:
                picture.pixels[at] = paint(letter, playing.colour)
