"""What an item decides."""

from abc import ABC, abstractmethod
from functools import partial
from typing import ClassVar

from mazerace.game.events import Event, TaskChanged
from mazerace.game.race_state import RaceState
from mazerace.game.racer import Racer


class Item(ABC):
    """No item may close a way, or take the controls from anyone. `behind` is 0 for the leader and 1 for the last."""

    sentence: ClassVar[str]

    def __init__(self, race: RaceState) -> None:
        self.race = race

    @abstractmethod
    def odds(self, behind: float) -> float:
        """Its weight in a draw, which is 0 where it would be of no use."""

    def uses(self, behind: float) -> int:
        return 1

    @abstractmethod
    def use(self, racer: Racer, facing: int, ahead: list[Racer]) -> list[Event] | str:
        """Returns what happened, or a sentence that says why nothing did. The item is then kept."""

    def change_sight(self, racer: Racer, sight: str, lasting: int) -> Event:
        racer.sight, racer.sight_until = sight, self.race.time + lasting
        self.race.later(racer.sight_until, partial(self._restore_sight, racer))
        return TaskChanged(racer)

    def _restore_sight(self, racer: Racer) -> list[Event]:
        if self.race.time < racer.sight_until:  # A later item has taken over.
            return []
        racer.sight = self.race.rules.fog
        return [TaskChanged(racer)]
