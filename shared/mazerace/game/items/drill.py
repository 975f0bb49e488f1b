"""A drill opens the wall ahead, for everyone. It is the way back from behind, so the last draw it most, and best."""

from mazerace.game.events import Announced, Event, WallOpened
from mazerace.game.items.item import Item
from mazerace.game.racer import Racer

MOST_USES = 4


class Drill(Item):
    sentence = "A drill opens the wall that you push against."

    def odds(self, behind: float) -> float:
        return 6 * behind**4

    def uses(self, behind: float) -> int:
        return max(round(MOST_USES * behind**3), 1)

    def use(self, racer: Racer, facing: int, ahead: list[Racer]) -> list[Event] | str:
        _, wall = self.race.terrain.step(racer.square, facing)
        if wall is None:
            return "Push against a wall, and then drill"
        self.race.open_wall(wall)
        return [WallOpened(wall), Announced(racer, "", "{name} drilled through a wall")]
