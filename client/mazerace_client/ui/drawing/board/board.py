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
    """A tag that would cover a figure or another tag, wherever it went, is left out."""
    tagged = [figure for figure in reversed(scene.figures) if figure.tag]
    board, taken = placed.area, [placed.area_of(figure.square) for figure in scene.figures] if tagged else []
    for figure in tagged:
        style = canvas.styles.style(canvas.theme.colour(figure.colour), bold=True)
        cells = canvas.fit(canvas.cells([(figure.tag, style.reversed() if figure.is_you else style)]), board.width)
        own = placed.area_of(figure.square)
        for tag in _places_for_tag(own, len(cells), board, scene.has_tags_beside) if own.overlaps(board) else ():
            if board.holds(tag) and not any(map(tag.overlaps, taken)):
                canvas.put(tag.x, tag.y, cells)
                taken.append(tag)
                break


def _places_for_tag(own: Area, width: int, board: Area, is_beside: bool) -> list[Area]:
    if is_beside:
        return [Area(x, own.y + own.height // 2, width, 1) for x in (own.x + own.width + 1, own.x - width - 1)]
    x = min(max(own.x + (own.width - width) // 2, board.x), board.x + board.width - width)
    return [Area(x, y, width, 1) for y in (own.y - 1, own.y + own.height)]
