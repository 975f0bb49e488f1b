"""Which squares are in view. Drawing costs what the view costs, however large the maze."""

from typing import NamedTuple

from mazerace_client.ui.drawing.board.scene import Scene


class View(NamedTuple):
    """A block of squares. The maze's edge is row and column -1, and the ones after the last."""

    top: int
    left: int
    rows: int
    cols: int

    def cut(self, scene: Scene, layer: bytes | bytearray, edge: int = 0) -> bytes:
        """This block of something that has a byte for each square. All round the maze is `edge`."""
        first, last = max(self.left, 0), min(self.left + self.cols, scene.cols)
        before, after = bytes([edge]) * (first - self.left), bytes([edge]) * (self.left + self.cols - last)
        outside = bytes([edge]) * self.cols
        return b"".join(
            before + layer[row * scene.cols + first : row * scene.cols + last] + after
            if 0 <= row < scene.rows
            else outside
            for row in range(self.top, self.top + self.rows)
        )

    def place_of(self, scene: Scene, square: int) -> int | None:
        """Where a square comes in a cut, if it is in view."""
        y, x = square // scene.cols - self.top, square % scene.cols - self.left
        return y * self.cols + x if 0 <= y < self.rows and 0 <= x < self.cols else None

    def lit(self, scene: Scene) -> bytes:
        """A cut with 255 for each square that is lit."""
        if scene.lit is None:
            return b"\xff" * (self.rows * self.cols)
        lit = bytearray(self.rows * self.cols)
        for square in scene.lit:
            if (index := self.place_of(scene, square)) is not None:
                lit[index] = 255
        return bytes(lit)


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

    def follow(self, scene: Scene, rows: int, cols: int) -> View:
        if self._panned:
            top, left = self.top + self._panned[0] * (rows // 3), self.left + self._panned[1] * (cols // 3)
            self._panned = 0, 0
        else:
            row, col = divmod(scene.focus, scene.cols)
            top, left = _keep_in_view(self.top, row, rows), _keep_in_view(self.left, col, cols)
        self.top, self.left = max(min(top, scene.rows + 1 - rows), -1), max(min(left, scene.cols + 1 - cols), -1)
        return View(self.top, self.left, rows, cols)


def _keep_in_view(first: int, target: int, view: int) -> int:
    margin = min(max(view // 4, 2), 9)
    return first if first + margin <= target < first + view - margin else target - view // 2
