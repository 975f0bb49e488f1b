"""A flare lights a wide circle, through walls."""

from mazerace.game.events import Event
from mazerace.game.items.item import Item
from mazerace.game.racer import Racer

BURNS_FOR = 2000


class Flare(Item):
    sentence = "A flare lights a wide circle."

    def odds(self, behind: float) -> float:
        return 0 if self.race.rules.fog == "off" else 1 - behind

    def use(self, racer: Racer, facing: int, ahead: list[Racer]) -> list[Event] | str:
        return [self.change_sight(racer, "flare", BURNS_FOR)]
