"""After a round the fog lifts, and everyone's run plays back together."""

from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.board.scene import MOST_TAGS, Figure, Scene
from mazerace_client.ui.drawing.canvas import FRAME
from mazerace_client.ui.drawing.show.film import Film
from mazerace_client.wording import short

LARGEST_SHOWN = 10_000  # squares

_LIFT_TIME = 700
_LAST_LOOK = 700
_PATIENCE = 2500  # for the film


class RoundShow:
    """`still` is the maze as the race left it, with no tracks. The fog lifts off that while the film is fetched."""

    def __init__(self, view: RaceView, still: Scene, began: int) -> None:
        self._view, self._still, self._began = view, still, began
        self._film: Film | None = None
        self.ends_at = began + _PATIENCE
        self._plays_at = 0

    def take(self, film: Film, time: int) -> None:
        if not self.is_over(time):
            self._film, self._plays_at = film, max(time, self._began + _LIFT_TIME)
            self.ends_at = self._plays_at + FRAME * len(film.scenes) + _LAST_LOOK

    def end(self, time: int) -> None:
        self.ends_at = min(time, self.ends_at)

    def is_over(self, time: int) -> bool:
        return time >= self.ends_at

    def race_time(self, time: int) -> int:
        film = self._film
        return film.length * self._number(film, time) // (len(film.scenes) - 1) if film else 0

    def scene(self, time: int) -> Scene:
        still, film = self._still, self._film
        if not film or time < self._plays_at:
            return still._replace(tiles=self._lifting((time - self._began) / _LIFT_TIME))
        scene = film.scenes[self._number(film, time)]
        figures = sorted((self._as_seen(figure, scene) for figure in scene.figures), key=lambda figure: figure.is_you)
        focus = figures[-1].square if figures else still.focus
        return scene._replace(figures=figures, focus=focus, scenery=still.scenery, is_lattice=still.is_lattice)

    def _number(self, film: Film, time: int) -> int:
        return min(max(time - self._plays_at, 0) // FRAME, len(film.scenes) - 1)

    def _as_seen(self, figure: Figure, scene: Scene) -> Figure:
        view = self._view
        is_you = figure.racer == view.you
        has_tag = figure.racer not in scene.finished and (is_you or len(view.entrants) <= MOST_TAGS)
        return figure._replace(is_you=is_you, tag=short(view.entrants[figure.racer].name) if has_tag else "")

    def _lifting(self, share: float) -> bytes:
        """A circle that widens from where the viewer ended up. Outside it is only what they had seen."""
        still, tiles = self._still, bytearray(self._view.known.squares)
        (row, col), radius = divmod(still.focus, still.cols), share * (still.rows**2 + still.cols**2) ** 0.5
        for y in range(still.rows):
            if abs(y - row) <= radius:
                half = int((radius**2 - (y - row) ** 2) ** 0.5)
                first, last = y * still.cols + max(col - half, 0), y * still.cols + min(col + half + 1, still.cols)
                tiles[first:last] = still.tiles[first:last]
        return bytes(tiles)
