"""One board on a screen, from frame to frame."""

from mazerace_client.ui.drawing.board.animator import Animator
from mazerace_client.ui.drawing.board.camera import Camera
from mazerace_client.ui.drawing.board.characters import CharacterPainter
from mazerace_client.ui.drawing.board.painter import Painter, Placed
from mazerace_client.ui.drawing.board.pixels import PixelPainter
from mazerace_client.ui.drawing.board.scene import Scene
from mazerace_client.ui.drawing.canvas import Area, Canvas
from mazerace_client.ui.drawing.theme import Theme


class Board:
    """Boards that share an animator carry on each other's glides and effects."""

    def __init__(self, animator: Animator | None = None) -> None:
        self.camera = Camera()
        self._animator = animator or Animator()
        self._pixels, self._characters = PixelPainter(), CharacterPainter()

    def painter(self, theme: Theme) -> Painter:
        return self._pixels if theme.has_pixels else self._characters

    def draw(self, canvas: Canvas, area: Area, scene: Scene, time: int, size: int | None = None) -> Placed:
        """With no `size`, as large as lets the whole maze show, but large enough to race on."""
        theme = canvas.theme
        painter = self.painter(theme)
        moment = self._animator.advance(scene, time, moves=theme.motion and theme.has_pixels)
        if moment.stale_in is not None:
            canvas.again_in(moment.stale_in)
        size = painter.racing_size(scene, area) if size is None else size
        placed = painter.paint(canvas, area, scene, moment, self.camera, size)
        _draw_tags(canvas, scene, placed)
        return placed


def _draw_tags(canvas: Canvas, scene: Scene, placed: Placed) -> None:
    """Above each figure if there is room, or else below. One that would cover another tag is left out."""
    board, taken = placed.area, list[Area]()
    for figure in reversed(scene.figures):
        if not figure.tag or not (own := placed.area_of(figure.square)).overlaps(board):
            continue
        style = canvas.styles.style(canvas.theme.colour(figure.colour), bold=True)
        cells = canvas.fit(canvas.cells([(figure.tag, style.reversed() if figure.is_you else style)]), board.width)
        x = min(max(own.x + (own.width - len(cells)) // 2, board.x), board.x + board.width - len(cells))
        for y in (own.y - 1, own.y + own.height):
            tag = Area(x, y, len(cells), 1)
            if tag.overlaps(board) and not any(map(tag.overlaps, taken)):
                canvas.put(x, y, cells)
                taken.append(tag)
                break
