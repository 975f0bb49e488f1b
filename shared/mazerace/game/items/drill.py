"""A drill opens the wall ahead, for everyone. It is the way back from behind, so the last draw it most, and best."""

from mazerace.game.events import Announced, Event
from mazerace.game.fixtures import DOORS
from mazerace.game.items.item import Item
from mazerace.game.placing import apart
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
        # A hole that could be reached only through a door would be a trap when that shut.
        doors = (fixture.square for fixture in self.race.fixtures.values() if fixture.kind in DOORS)
        if any(apart(self.race.terrain.cols, wall, door) <= 1 for door in doors):
            return "That wall is too hard to drill"
        return [self.race.move_walls(to_open=[wall], to_shut=[]), Announced(racer, "", "{name} drilled through a wall")]
