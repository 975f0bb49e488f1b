"""Smoke leaves those who are ahead only their own square to see by, and wipes the map round them."""

from mazerace.game.events import Announced, Event, Smoked
from mazerace.game.items.item import Item
from mazerace.game.racer import Racer

HANGS_FOR = 3000


class Smoke(Item):
    sentence = "Smoke blinds those ahead of you, and wipes the map round them."

    def odds(self, behind: float) -> float:
        return (
            0 if self.race.rules.fog in ("off", "hard") or len(self.race.racers) == 1 else 2 * behind * (1.2 - behind)
        )

    def use(self, racer: Racer, facing: int, ahead: list[Racer]) -> list[Event] | str:
        if not ahead:
            return "Nobody is ahead of you"
        events: list[Event] = [Announced(racer, "Smoke for those ahead!", "{name} threw smoke", "good")]
        for rival in ahead:
            events += [self.change_sight(rival, "hard", HANGS_FOR), Announced(rival, "Smoke!", mood="bad")]
            if reach := self.race.terms.smoke_reach:
                events.append(Smoked(rival, reach))
        return events
