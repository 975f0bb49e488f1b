"""Race bots against each other on the real engine, with no sockets and no waiting."""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from mazerace.bots.turns import BotFault, Turns, TurnTaker
from mazerace.game.building import build_course
from mazerace.game.course import Course, MazeSource, seed_from
from mazerace.game.modes import terms_for
from mazerace.game.race import Race
from mazerace.game.racer import Entrant, Outcome
from mazerace.game.rules import Rules
from mazerace.protocol.messages import Report
from mazerace.replays.replay import Replay
from mazerace.text import MAX_NAME
from mazerace.work import finish


class Contestant(Struct, frozen=True):
    """`enter` makes it ready for one race, given the seed for its luck, or raises BotFault.

    Contestants with the same `copy` number get the same seed, so two files that are alike race alike.
    """

    name: str
    enter: Callable[[int], TurnTaker]
    copy: int = 0


class RaceScore(Struct, frozen=True):
    """One race, by contestant. `shortest` is the steps of a perfect run, or 0 in a game that has none."""

    outcomes: list[Outcome]
    faults: dict[int, str]
    shortest: int

    @property
    def winners(self) -> list[int]:
        """All who share the best place, among those who finished or scored without a fault."""
        places = {
            bot: outcome.place
            for bot, outcome in enumerate(self.outcomes)
            if bot not in self.faults and (outcome.time is not None or outcome.score)
        }
        best = min(places.values(), default=None)
        return [bot for bot, place in places.items() if place == best]

    def is_ahead(self, bot: int, rival: int) -> bool:
        """A bot with a fault is behind all that have none, and level with the rest."""
        if bot in self.faults:
            return False
        return rival in self.faults or self.outcomes[bot].place < self.outcomes[rival].place


class ArenaRace(RaceScore, frozen=True):
    replay: Replay


class Arena(Struct, frozen=True):
    """Races take `sources` in turn. Unless `with_grace`, a finish sets no time limit for the rest."""

    contestants: Sequence[Contestant]
    rules: Rules
    seed: int
    sources: Sequence[MazeSource] = ()
    with_grace: bool = False

    def run(self, number: int, forfeits: Mapping[int, str] | None = None) -> ArenaRace:
        """Run race `number`, from 0. The contestants in `forfeits` lose it unasked, for the reason given."""
        draw = Random(seed_from(f"arena draw {self.seed} {number}"))
        terms = terms_for(self.rules, alone=False)
        if not self.with_grace:
            terms = replace(terms, grace=None)
        # The special part goes round, and on mazes that are raced in turn everyone has it on each.
        lap = number // max(len(self.sources), 1)
        featured = lap % len(self.contestants)
        race = Race(self._course(number), self.rules, terms, self._entrants(draw), featured)
        turns = Turns(race, draw)
        turns.start([self._enter(index, number, forfeits or {}) for index in range(len(self.contestants))])
        while not race.over:
            turns.take()
        replay = Replay.of(race)
        return ArenaRace(outcomes=replay.outcomes, faults=turns.faults, shortest=len(race.course.way), replay=replay)

    def _enter(self, index: int, number: int, forfeits: Mapping[int, str]) -> TurnTaker:
        if index in forfeits:
            return _NonStarter(forfeits[index])
        contestant = self.contestants[index]
        try:
            return contestant.enter(seed_from(f"arena bots {self.seed} {number} {contestant.copy}"))
        except BotFault as fault:
            return _NonStarter(str(fault))

    def _entrants(self, draw: Random) -> list[Entrant]:
        """Teams are drawn for each race, so that nobody keeps a strong teammate or a weak one."""
        count, teams = len(self.contestants), self.rules.teams
        lots = draw.sample(range(count), count)
        return [
            Entrant(name=contestant.name[: 2 * MAX_NAME], kind="bot", slot=slot, team=lot % teams if teams else None)
            for slot, (contestant, lot) in enumerate(zip(self.contestants, lots, strict=True))
        ]

    def _course(self, number: int) -> Course:
        seed = self.seed if number == 0 else seed_from(f"arena {self.seed} {number}")
        source = self.sources[number % len(self.sources)] if self.sources else MazeSource()
        return finish(build_course(replace(source, seed=seed), self.rules))


class _NonStarter:
    def __init__(self, fault: str) -> None:
        self._fault = fault

    def hear(self, report: Report) -> None:
        """It has lost already."""

    def choose(self) -> int:
        raise BotFault(self._fault)
