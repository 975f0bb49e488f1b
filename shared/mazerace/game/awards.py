"""Awards for a match, from the events of its races. A replay gives the same events, and so the same awards."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from mazerace.game.events import Stepped
from mazerace.game.race import Race
from mazerace.game.racer import Name

_PHOTO_FINISH = 1000


class _Plainly(NamedTuple):
    """How a feat is told of someone who did it, though another did better."""

    title: str
    detail: str


# Someone who holds several records is given the one that comes first here.
_RECORDS = {
    "Closest finish": _Plainly("Photo finish", "beat a rival {}"),
    "Most catches in a round": _Plainly("Hunter", "{} caught in one round"),
    "Most coins in a round": _Plainly("Collector", "a haul of {}"),
    "Straightest run": _Plainly("Good nose", "a run that was {}"),
    "Longest wrong turn": _Plainly("Sightseer", "a wrong turn of {}"),
    "Most steps in a round": _Plainly("Explorer", "{} in one round"),
}
_NOTABLE = 0.5  # of the record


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
    for racer in race.racers:
        counts = race.mode.counts(racer).items()
        found += [Feat(f"Most {what} in a round", count, racer.index, str(count)) for what, count in counts]
    finishers = sorted((r for r in race.racers if r.time is not None and race.mode.is_timed), key=lambda r: r.time or 0)
    for racer in finishers:
        share = len(race.course.way) / max(racer.steps, len(race.course.way))
        found.append(Feat("Straightest run", share, racer.index, f"{share:.0%} direct"))
    for first, second in pairwise(finishers):
        margin = (second.time or 0) - (first.time or 0)
        found.append(Feat("Closest finish", _PHOTO_FINISH - margin, first.index, f"by {margin / 1000:.2f} s"))
    return [feat for feat in found if feat.merit > 0]


def give_awards(done: Iterable[tuple[str, Feat]], people: Mapping[str, str]) -> dict[str, Award]:
    """One award each for `people`, who are names by key. `done` is every racer's feats, with that racer's key.

    Only whoever did best of all, bots included, is told that they did. The rest are told what they did best.
    """
    records: dict[str, Feat] = {}
    bests: dict[str, dict[str, Feat]] = {key: {} for key in people}
    for key, feat in done:
        for best in (records, bests.get(key, {})):
            if feat.title not in best or feat.merit > best[feat.title].merit:
                best[feat.title] = feat

    awards: dict[str, Award] = {}
    times_given: Counter[str] = Counter()
    for key, name in people.items():
        own = [bests[key][title] for title in _RECORDS if title in bests[key]]
        notable = [feat for feat in own if feat.merit >= _NOTABLE * records[feat.title].merit]
        if held := [feat for feat in own if feat is records[feat.title]]:
            awards[key] = Award(title=held[0].title, name=name, detail=held[0].detail)
        elif own:
            feat = min(notable or own[-1:], key=lambda feat: times_given[feat.title])
            times_given[feat.title] += 1
            plainly = _RECORDS[feat.title]
            awards[key] = Award(title=plainly.title, name=name, detail=plainly.detail.format(feat.detail))
        else:
            awards[key] = Award(title="Good sport", name=name, detail="took part")
    return awards
