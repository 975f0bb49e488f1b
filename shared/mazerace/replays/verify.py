"""Run a replay through the engine, to check that its moves give its results."""

from msgspec import Struct
from msgspec.structs import replace

from mazerace.errors import BadInput, BadReplay, NoWayOut
from mazerace.game.actions import Action
from mazerace.game.building import measure_course
from mazerace.game.course import Course
from mazerace.game.events import Bumped, Stepped
from mazerace.game.modes import check_rules
from mazerace.game.race import Race
from mazerace.game.racer import Outcome
from mazerace.replays.replay import Replay
from mazerace.work import Work

_LONGEST_HINT = 64  # Playing a replay follows every hint of steps, and there may be thousands.
_SLICE = 1024


class VerifiedReplay(Struct, frozen=True):
    """`length` is when the last move counted from."""

    replay: Replay
    course: Course
    length: int

    def new_race(self) -> Race:
        return _new_race(self.replay, self.course)


def verify_replay(replay: Replay) -> Work[VerifiedReplay]:
    """Raises BadReplay unless the moves obey the rules and give exactly the results recorded."""
    reach = replay.terms.length
    if replay.rules.hints == "steps" and (reach is None or reach > _LONGEST_HINT):
        raise BadReplay("This replay is damaged: its hints break the rules.")
    try:
        check_rules(replace(replay.rules, party=False), replay.maze)  # A party takes no maze but the ones it made.
        course = yield from measure_course(replay.maze.unpack(), replay.rules, replay.layout)
    except (BadInput, NoWayOut) as error:
        raise BadReplay("This replay is damaged: its maze cannot be raced.") from error
    if replay.featured >= len(replay.entrants):
        raise BadReplay("This replay is damaged: its moves break the rules.")
    race, length = _new_race(replay, course), 0
    for done, (time, index, action, late) in enumerate(replay.log.entries()):
        events = race.apply(race.racers[index], action, time, late) if index < len(race.racers) else []
        if len(race.log.actions) == done or race.time != time:
            raise BadReplay("This replay is damaged: its moves break the rules.")
        length = max(length, time, *(event.at for event in events if isinstance(event, Stepped | Bumped)))
        if done % _SLICE == 0 or action >= Action.USE_UP:
            yield done / len(replay.log.actions)
    race.advance(replay.time)
    if list(map(_result, race.outcomes())) != list(map(_result, replay.outcomes)):
        raise BadReplay("This replay is damaged: its moves do not give its results.")
    return VerifiedReplay(replay, course, max([length, *(outcome.time or 0 for outcome in replay.outcomes)]))


def _result(outcome: Outcome) -> tuple[int | None, ...]:
    """What every stored replay holds. A statistic that is added to `Outcome` is left out, since old ones lack it."""
    return outcome.place, outcome.time, outcome.score, outcome.left, outcome.steps, outcome.hints


def _new_race(replay: Replay, course: Course) -> Race:
    return Race(course, replay.rules, replay.terms, replay.entrants, replay.featured)
