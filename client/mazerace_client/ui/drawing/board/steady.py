"""In a race that is played back quickly, walls that move would flash."""

from mazerace.clock import NEVER
from mazerace_client.ui.drawing.board.scene import Scene

_HELD_FOR = 400  # milliseconds


class Steady:
    def __init__(self) -> None:
        self._held: Scene | None = None
        self._held_at = -NEVER

    def of(self, scene: Scene, time: int) -> Scene:
        """With the walls and fixtures of a moment ago, if they have only just changed. `time` is the viewer's."""
        if not scene.fixtures:
            return scene
        if not self._held or time - self._held_at >= _HELD_FOR:
            self._held, self._held_at = scene._replace(tiles=bytes(scene.tiles)), time
        tiles = bytearray(scene.tiles)
        for square in scene.fixtures.keys() & self._held.fixtures.keys():
            tiles[square] = self._held.tiles[square]
        return scene._replace(tiles=tiles, fixtures=self._held.fixtures)
