"""What the two painters have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mazerace.maze import Position
from mazerace_client.ui.drawing.board.animator import Moment
from mazerace_client.ui.drawing.board.camera import Camera
from mazerace_client.ui.drawing.board.scene import Scene
from mazerace_client.ui.drawing.canvas import Area, Canvas


class Placed(NamedTuple):
    """Where a board was drawn. Columns and rows are the canvas's."""

    area: Area
    position_at: Callable[[int, int], Position]  # From a column and a row.
    area_of: Callable[[int], Area]  # From a square. It may be outside the board.


class Painter(ABC):
    """A size is a number that means something only to the painter that gave it."""

    sizes: Sequence[int]  # Smallest first. The first is for maps: it is too small to race on.

    @abstractmethod
    def extent(self, scene: Scene, size: int) -> tuple[int, int]:
        """The columns and lines that the whole maze takes."""

    @abstractmethod
    def scrolling_size(self, area: Area) -> int:
        """For racing on a maze that does not fit."""

    @abstractmethod
    def paint(self, canvas: Canvas, area: Area, scene: Scene, moment: Moment, camera: Camera, size: int) -> Placed: ...

    def fits(self, scene: Scene, size: int, area: Area) -> bool:
        width, height = self.extent(scene, size)
        return width <= area.width and height <= area.height

    def largest_size(self, scene: Scene, area: Area) -> int:
        """At which the whole maze fits, or else the smallest."""
        return next((size for size in reversed(self.sizes) if self.fits(scene, size, area)), self.sizes[0])

    def racing_size(self, scene: Scene, area: Area) -> int:
        size = self.largest_size(scene, area)
        return self.scrolling_size(area) if size == self.sizes[0] else size
