"""Par: the time that reference bots of different habits take over a maze. It is the same on every machine."""

from collections.abc import Callable

from mazerace.bots.built_in import BuiltIn, Medium
from mazerace.bots.pathfinder import Strategy
from mazerace.game.course import Course
from mazerace.game.modes import MODES, terms_for
from mazerace.game.pace import Pace
from mazerace.game.race import MOST_ACTIONS, Race
from mazerace.game.racer import Entrant
from mazerace.game.rules import Rules
from mazerace.protocol.race_view import RaceViewer
from mazerace.protocol.visibility import Visibility
from mazerace.work import Slices, Work

SHARE_OF_PACE = 0.6  # The reference bots move at a person's speed: 6 moves a second at the default pace.
LONGEST_WAY = 10_000  # steps. A maze with a longer one has no par.

_HABITS = (
    *(Strategy(pull, foresight=0) for pull in (1, 0.5, 2, 0.8, 1.2, 4)),
    *(Strategy(pull, foresight=40) for pull in (2.5, 1.2)),
)
_MOVES_A_SLICE = 24
# Both are in moves for each step of the shortest way. They keep the work shorter than the fastest run could be.
_LONGEST_RUN, _ENOUGH = 80, 40


class Par:
    """Worked out a little at a time. `time` is None until it is known, and in a game that is not won on time."""

    def __init__(self, course: Course, rules: Rules) -> None:
        self.time: int | None = None
        self.is_settled = not MODES[rules.mode].is_timed or _shortest(course) > LONGEST_WAY
        self._slices = Slices(measure_par(course, rules))
        self._work = iter(self._slices)

    def work(self, slices: int, must_stop: Callable[[], bool] = lambda: False) -> None:
        """A slice is a few moves. Most take microseconds, but one far into a large maze may take milliseconds."""
        for _ in range(0 if self.is_settled else slices * _MOVES_A_SLICE):
            if next(self._work, None) is None:
                self.time, self.is_settled = self._slices.result, True
            if self.is_settled or must_stop():
                return

    def stop(self) -> None:
        """Leave `time` as it is for good."""
        self.is_settled = True


def measure_par(course: Course, rules: Rules) -> Work[int]:
    runs: list[int] = []
    for seed, habit in enumerate(_HABITS):
        if sum(runs) < _ENOUGH * _shortest(course):
            bot = Medium(seed)
            bot.skill = bot.skill._replace(strategy=habit, plans=habit.foresight > 0)
            runs.append((yield from _moves(bot, course, rules)))
    return round(sum(runs) / len(runs) * Pace(rules.pace).interval / SHARE_OF_PACE)


def _shortest(course: Course) -> int:
    """A mode need not work out a perfect run."""
    return len(course.way) or max(course.field.at(course.packed.start), 1)


def _moves(bot: BuiltIn, course: Course, rules: Rules) -> Work[int]:
    race = Race(course, rules, terms_for(rules, alone=True), [Entrant("Par", "bot", 0)])
    racer, visibility, viewer = race.racers[0], Visibility(race), RaceViewer()
    visibility.catch_up(visibility.add_racer(racer, viewer.hear))
    moves, most = 0, min(_LONGEST_RUN * _shortest(course), MOST_ACTIONS)
    while racer.running and moves < most:
        visibility.show(race.apply(racer, bot.choose(viewer.view), round(moves * racer.pace.interval / SHARE_OF_PACE)))
        moves += 1
        yield 0.0
    return moves
