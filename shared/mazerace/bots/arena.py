"""Race bots against each other on the real engine, with no sockets and no waiting."""

import random
from collections.abc import Callable, Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from mazerace.bots.bot_file import Chooser, checked, describe
from mazerace.bots.drivers import Drivers
from mazerace.game.actions import Action
from mazerace.game.building import build_course
from mazerace.game.course import Course, MazeSource, seed_from
from mazerace.game.modes import terms_for
from mazerace.game.race import MOST_ACTIONS, Race
from mazerace.game.racer import Entrant, Outcome, Racer
from mazerace.game.rules import Rules
from mazerace.maze import OPEN
from mazerace.protocol.race_view import RaceViewer
from mazerace.protocol.visibility import Visibility
from mazerace.replays.replay import Replay
from mazerace.text import MAX_NAME
from mazerace.work import finish

TURNS_A_SQUARE = 10  # A search that bumps into every wall and backs out of every square takes about five.


class Contestant(Struct, frozen=True):
    name: str
    new_bot: Callable[[], Chooser]


class ArenaRace(Struct, frozen=True):
    """`outcomes` and `faults` are by contestant. The replay has them in the order of their turns."""

    outcomes: list[Outcome]
    faults: dict[int, str]
    winner: int | None
    shortest: int
    replay: Replay


class Arena(Struct, frozen=True):
    """Races take `sources` in turn. Unless `with_grace`, a finish sets no time limit for the rest."""

    contestants: Sequence[Contestant]
    rules: Rules
    seed: int
    sources: Sequence[MazeSource] = ()
    with_grace: bool = False

    def run(
        self, number: int, absent: Collection[int] = (), thinking: Callable[[int], object] = lambda _: None
    ) -> ArenaRace:
        """Run race `number`, from 0. `thinking` is told each contestant just before its code runs."""
        count, course = len(self.contestants), self._course(number)
        terms = terms_for(self.rules, alone=False)
        # The first turn goes round, and mazes that are raced in turn each see every order.
        lap = number // max(len(self.sources), 1)
        order = [(turn + lap) % count for turn in range(count)]
        entrants = [
            Entrant(self.contestants[index].name[:MAX_NAME], "bot", index, self._team(index)) for index in order
        ]
        featured = order.index((lap + lap // count) % count)
        race = Race(course, self.rules, terms if self.with_grace else replace(terms, grace=None), entrants, featured)
        turns = min(TURNS_A_SQUARE * course.maze.walls.count(OPEN) + 2 * len(course.way), MOST_ACTIONS)
        race.limit(terms.time_limit or turns * race.racers[0].pace.interval)
        visibility, faults = Visibility(race), dict[int, str]()
        drivers = Drivers(race, visibility.show)
        random.seed(seed_from(f"arena bots {self.seed} {number}"))
        for index, racer in zip(order, race.racers, strict=True):
            turn_taker = _TurnTaker(index, self.contestants[index], racer, faults, thinking, index in absent)
            visibility.catch_up(visibility.add_racer(racer, turn_taker.hear))
            drivers.add(racer, turn_taker)
        drivers.run_until(race.deadline)
        while not race.over:
            race.advance(race.due)
        replay = Replay.of(race)
        outcomes = [replay.outcomes[order.index(index)] for index in range(count)]
        sound = [index for index in order if index not in faults and index not in absent]
        able = [index for index in sound if outcomes[index].time is not None or outcomes[index].score]
        winner = min(able, key=lambda index: outcomes[index].place, default=None)
        return ArenaRace(outcomes, faults, winner, len(course.way), replay)

    def _team(self, contestant: int) -> int | None:
        return contestant % self.rules.teams if self.rules.teams else None

    def _course(self, number: int) -> Course:
        seed = self.seed if number == 0 else seed_from(f"arena {self.seed} {number}")
        source = self.sources[number % len(self.sources)] if self.sources else MazeSource()
        return finish(build_course(replace(source, seed=seed), self.rules))


class _TurnTaker(RaceViewer):
    """Asks a bot at every turn of the pace, a millisecond after the racer before it. A fault makes it give up."""

    def __init__(
        self,
        index: int,
        contestant: Contestant,
        racer: Racer,
        faults: dict[int, str],
        thinking: Callable[[int], object],
        absent: bool,
    ) -> None:
        self._index, self._contestant, self._pace = index, contestant, racer.pace
        self._faults, self._thinking, self._absent = faults, thinking, absent
        self._bot: Chooser | None = None
        self._next_turn = racer.index

    @property
    def due(self) -> int:
        return max(self._next_turn, self._pace.due)

    def act(self) -> int:
        self._next_turn = self.due + self._pace.interval
        if self._absent:
            return Action.GIVE_UP
        self._thinking(self._index)
        try:
            if self._bot is None:
                self._bot = self._contestant.new_bot()
            return checked(self._bot.choose(self.view))
        except (Exception, SystemExit) as error:
            self._faults[self._index] = describe(error)
            return Action.GIVE_UP
