"""Run a replay through the engine, to check that its moves give its results."""

from msgspec import Struct

from mazerace.errors import BadMaze, BadReplay, NoWayOut
from mazerace.game.course import Course, measure_course
from mazerace.game.events import Bumped, Stepped
from mazerace.game.race import Race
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
        course = yield from measure_course(replay.maze.unpack(), replay.origin, replay.seed, replay.day)
    except (BadMaze, NoWayOut) as error:
        raise BadReplay("This replay is damaged: its maze cannot be raced.") from error
    race, length = _new_race(replay, course), 0
    for done, (time, index, action) in enumerate(replay.log.entries()):
        events = race.apply(race.racers[index], action, time) if index < len(race.racers) else []
        if len(race.log.actions) == done or race.time != time:
            raise BadReplay("This replay is damaged: its moves break the rules.")
        length = max(length, time, *(event.at for event in events if isinstance(event, Stepped | Bumped)))
        if done % _SLICE == 0:
            yield done / len(replay.log.actions)
    race.stop(replay.time)
    if race.outcomes() != replay.outcomes:
        raise BadReplay("This replay is damaged: its moves do not give its results.")
    return VerifiedReplay(replay, course, length)


def _new_race(replay: Replay, course: Course) -> Race:
    return Race(course, replay.rules, replay.terms, len(replay.entrants))
