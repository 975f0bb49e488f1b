"""Awards for a match, from the events of its races. A replay gives the same events, and so the same awards."""

from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from mazerace.game.events import Stepped
from mazerace.game.race import Race
from mazerace.game.racer import Name

_PHOTO_FINISH = 1000


class Award(Struct, frozen=True):
    title: str
    name: Name
    detail: str


class Feat(NamedTuple):
    """Of those with one title, the greatest `merit` gets the award."""

    title: str
    merit: float
    racer: int
    detail: str


class WrongTurns:
    """A wrong turn is a stretch that a racer walks straight back along."""

    def __init__(self, racers: int) -> None:
        self.longest = [0] * racers
        self._backed_up = [0] * racers
        self._ways: list[list[int]] = [[] for _ in range(racers)]

    def note(self, step: Stepped) -> None:
        index, way = step.racer.index, self._ways[step.racer.index]
        if way and way[-1] == step.square:
            way.pop()
            self._backed_up[index] += 1
            self.longest[index] = max(self.longest[index], self._backed_up[index])
        else:
            way.append(step.origin)
            self._backed_up[index] = 0


def feats(race: Race, wrong_turns: WrongTurns) -> list[Feat]:
    found = [Feat("Longest wrong turn", steps, n, f"{steps} steps") for n, steps in enumerate(wrong_turns.longest)]
    found += [Feat("Most steps in a round", r.steps, r.index, f"{r.steps} steps") for r in race.racers]
    finishers = sorted((r for r in race.racers if r.time is not None and race.mode.is_timed), key=lambda r: r.time or 0)
    for racer in finishers:
        share = len(race.course.way) / max(racer.steps, len(race.course.way))
        found.append(Feat("Straightest run", share, racer.index, f"{share:.0%} direct"))
    for first, second in pairwise(finishers):
        margin = (second.time or 0) - (first.time or 0)
        found.append(Feat("Closest finish", _PHOTO_FINISH - margin, first.index, f"by {margin / 1000:.2f} s"))
    return [feat for feat in found if feat.merit > 0]
