"""A map that can be zoomed and panned: from the whole of a large maze, to a few squares drawn large."""

import re
from functools import reduce
from operator import or_

from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, TRAIL, UNSEEN
from mazerace_client.ui.drawing.board.animator import Animator
from mazerace_client.ui.drawing.board.board import Board
from mazerace_client.ui.drawing.board.painter import Placed
from mazerace_client.ui.drawing.board.scene import Scene
from mazerace_client.ui.drawing.canvas import Area, Canvas

_MOST_LEVELS = 4

# When squares are merged, the last of these that any of them has is the one that shows.
_RANKED = (KNOWN_WALL, KNOWN_FLOOR, TRAIL)
_TO_FLAG = bytes(1 << _RANKED.index(tile) if tile in _RANKED else 0 for tile in range(256))
_FROM_FLAGS = bytes((UNSEEN, *_RANKED)[flags.bit_length()] for flags in range(8)).ljust(256)
_ON_TRACK = re.compile(b"[^\0]")


class MapView:
    """It begins as large as shows the whole maze, but never so small that the walls are lost."""

    def __init__(self, animator: Animator | None = None) -> None:
        self.board = Board(animator)
        self.camera = self.board.camera
        self._zoomed = 0

    def zoom(self) -> None:
        """To the next larger size, and from the largest round to the smallest."""
        self._zoomed += 1
        self.camera.release()

    def draw(self, canvas: Canvas, area: Area, scene: Scene, time: int) -> Placed:
        painter = self.board.painter(canvas.theme)
        sizes, largest = painter.sizes, painter.largest_size(scene, area)
        levels: list[int | None] = [*sorted({*sizes[:: max(len(sizes) // _MOST_LEVELS, 1)][:_MOST_LEVELS], largest})]
        if not painter.fits(scene, sizes[0], area):
            levels.insert(0, None)
        size = levels[(levels.index(largest) + self._zoomed) % len(levels)]
        if size is not None:
            return self.board.draw(canvas, area, scene, time, size)
        for scale in range(2, max(scene.rows, scene.cols, 2) + 1):
            if painter.fits(scene._replace(rows=-(-scene.rows // scale), cols=-(-scene.cols // scale)), sizes[0], area):
                break
        return Board().draw(canvas, area, _shrunk(scene, scale), time, sizes[0])


def _shrunk(scene: Scene, scale: int) -> Scene:
    flags = scene.tiles.translate(_TO_FLAG)
    rows = [bytes(flags[start : start + scene.cols]) for start in range(0, len(flags), scene.cols)]
    bands = [_merge(rows[top : top + scale]) for top in range(0, scene.rows, scale)]
    merged = [_merge([band[x::scale] for x in range(scale)]) for band in bands]
    cols = len(merged[0])

    def shrink(square: int) -> int:
        return square // scene.cols // scale * cols + square % scene.cols // scale

    tracks = bytearray(len(merged) * cols)
    for track in scene.tracks:
        for found in _ON_TRACK.finditer(track):
            tracks[shrink(found.start())] = found[0][0]
    return Scene(
        rows=len(merged),
        cols=cols,
        tiles=b"".join(merged).translate(_FROM_FLAGS),
        things={shrink(square): kind for square, kind in scene.things.items()},
        fixtures={shrink(square): mark for square, mark in scene.fixtures.items()},
        figures=[figure._replace(square=shrink(figure.square)) for figure in scene.figures],
        tracks=[tracks],
        scenery=scene.scenery,
    )


def _merge(rows: list[bytes]) -> bytes:
    """The bitwise or of rows of flags, a whole row at a time."""
    return reduce(or_, (int.from_bytes(row, "little") for row in rows)).to_bytes(len(rows[0]), "little")
