"""Run a replay through the real rules, to check it and to learn where everyone was at any moment."""

from array import array
from bisect import bisect_right
from collections.abc import Collection

from msgspec.structs import replace

from mazerace.errors import BadMaze, BadReplay, NoWayOut
from mazerace.game.course import Course, measure_course
from mazerace.game.fog import SIGHTS
from mazerace.game.known_map import KNOWN_FLOOR, KNOWN_WALL, TRAIL, UNSEEN, KnownMap
from mazerace.game.race import HINT, Race, Racer
from mazerace.game.rules import Rules
from mazerace.replays.file import Replay, Run, outcome
from mazerace.work import Work

_LONGEST_HINT = 64  # Winding a replay follows every hint of steps, and there may be thousands.


class Track:
    """One racer's run. Entry 0 is the start, and entry n is the state after its nth action."""

    def __init__(self, run: Run, course: Course, rules: Rules) -> None:
        self.run = run
        self.times = array("I", [0])
        self.squares = array("I", [course.packed.start])
        self.steps = array("I", [0])
        self.bumps: dict[int, int] = {}
        self._course = course
        self._fog = rules.fog

    def entry(self, time: int) -> int:
        return bisect_right(self.times, time) - 1

    def sight(self, entry: int) -> Collection[int]:
        maze = self._course.maze
        return SIGHTS[self._fog](self.squares[entry], maze.rows, maze.cols, lambda square: not maze.walls[square])


class Playback:
    def __init__(self, replay: Replay, course: Course, tracks: list[Track]) -> None:
        self.replay = replay
        self.course = course
        self.tracks = tracks
        self.length = max(track.times[-1] for track in tracks)

    def hint(self, track: Track, entry: int) -> bytes:
        """The way that the racer was shown at `entry`, if that action was a hint."""
        if entry and track.run.actions[entry - 1] == HINT:
            return self.course.field.way(track.squares[entry], self.replay.terms.length)
        return b""


class Memory:
    """What one racer knew, wound forwards and backwards at the cost of the squares that change."""

    def __init__(self, playback: Playback, track: Track) -> None:
        self._fogged = playback.replay.rules.fog != "off"
        self.known = playback.course.known_at_first(playback.replay.rules.fog)
        self._playback = playback
        self._track = track
        self._undo: list[list[tuple[int, int]]] = []

    def seek(self, entry: int) -> KnownMap:
        while len(self._undo) > entry + 1:
            for square, before in reversed(self._undo.pop()):
                self.known.squares[square] = before
        while len(self._undo) <= entry:
            self._undo.append(self._learn(len(self._undo)))
        return self.known

    def _learn(self, entry: int) -> list[tuple[int, int]]:
        track, squares, walls = self._track, self.known.squares, self._playback.course.maze.walls
        here = track.squares[entry]
        learnt = [track.bumps[entry]] if entry in track.bumps else []
        if self._fogged and squares[here] != TRAIL:
            learnt += track.sight(entry)
        if self._playback.replay.rules.hints == "steps":
            learnt += self.known.follow(here, self._playback.hint(track, entry))
        changes = [(square, UNSEEN) for square in learnt if not squares[square]]
        for square, _ in changes:
            squares[square] = KNOWN_WALL if walls[square] else KNOWN_FLOOR
        changes.append((here, squares[here]))
        squares[here] = TRAIL
        return changes


def verify_replay(replay: Replay) -> Work[Playback]:
    """Raises BadReplay unless the moves obey the rules and give exactly the results recorded."""
    reach = replay.terms.length
    if replay.rules.hints == "steps" and (reach is None or reach > _LONGEST_HINT):
        raise BadReplay("This replay is damaged: its hints break the rules.")
    try:
        course = yield from measure_course(replay.maze.unpack(), replay.origin, replay.seed, replay.day)
    except (BadMaze, NoWayOut) as error:
        raise BadReplay("This replay is damaged: its maze cannot be raced.") from error
    # How far a hint reaches changes no result, and a whole way for each of thousands of hints would be slow.
    race = Race(course, replay.rules, replace(replay.terms, length=0), len(replay.runs))
    tracks = [Track(run, course, replay.rules) for run in replay.runs]
    for index, (racer, track) in enumerate(zip(race.racers, tracks, strict=True)):
        for count, (time, action) in enumerate(track.run.timed_actions()):
            _act(race, racer, track, time, action)
            if count % 1024 == 0:
                yield index / len(tracks)
    if any(outcome(race, racer) != run.outcome for racer, run in zip(race.racers, replay.runs, strict=True)):
        raise BadReplay("This replay is damaged: its moves do not give its results.")
    return Playback(replay, course, tracks)


def _act(race: Race, racer: Racer, track: Track, time: int, action: int) -> None:
    step = race.move(racer, action, time) if action < HINT else None
    hinted = action == HINT and race.hint(racer, time) is not None
    if not (step or hinted) or racer.times[-1] != time:
        raise BadReplay("This replay is damaged: its moves break the rules.")
    if step and step.wall is not None:
        track.bumps[len(track.times)] = step.wall
    track.times.append(time)
    track.squares.append(racer.square)
    track.steps.append(racer.steps)
