"""One racer is the minotaur, and those who are caught hunt too. The runners know the exits, and the hunters do not."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from msgspec.structs import replace

from mazerace.errors import BadMaze
from mazerace.game import placing
from mazerace.game.course import Course
from mazerace.game.events import Announced, Event, Heard, TaskChanged
from mazerace.game.modes.mode import LARGEST_CHANGING, Mode
from mazerace.game.race_state import RaceState
from mazerace.game.racer import Racer
from mazerace.game.rules import Rules
from mazerace.game.task import MOST_DANGER, Task
from mazerace.game.terms import Handicap, Terms
from mazerace.game.things import FLAG, SOUND, Layout
from mazerace.maze import Maze
from mazerace.work import Work

EXITS = 3
LISTEN_EVERY = 3000
# A runner who is already leaving a square gets away. This covers the time that a distant player's move is on its way.
DODGE = 100
DAZED = 2000  # How long someone who has just been caught cannot catch, so that one catch does not take a whole group.

_SOONER = 24_000  # A runner at half the speed of the fastest has exits that open half this much sooner.
_HEAD_START = 24  # steps
_SQUARES_A_DANGER = 3


class Hunt(Mode):
    sentence = "Escape before the minotaur catches you."
    chaser_sentence = "You are the minotaur. Catch them before they escape."
    headlines: ClassVar = {"caught": "Caught"}
    hunters = ("minotaur", "caught")
    details = (
        "The flags are grey until they open. The nearer a hunter, the more ! marks show, and then the edge turns red. "
        "Hunters hear the runners every few seconds, and whoever is caught hunts too."
    )
    things = (SOUND,)
    unsuited_twists = ("signposts",)  # A post would tell the minotaur where the exits are.
    size, loops = (19, 37), 0.65
    smallest, largest = 11, LARGEST_CHANGING
    fewest_racers = 2
    allows_teams = shows_exits = is_timed = False
    places_ends = has_special_part = True
    # With the exits open from the start, a round is over in ten seconds and the minotaur meets nobody.
    opens_at, time_limit = 26_000, 70_000
    latest = 0  # Otherwise a racer could save moves up, and spend them in one dash.

    def __init__(self, race: RaceState) -> None:
        super().__init__(race)
        self._minotaur = race.racers[race.featured]
        self._minotaur.square = race.course.layout.second_start or 0
        self._hunting_since = {self._minotaur: -DAZED}
        self._catches = [0] * len(race.racers)
        self._dangers = [0] * len(race.racers)
        self._came_from = [racer.square for racer in race.racers]
        self._last_heard: tuple[int, ...] = (race.course.packed.start,)
        self._opens_at = [race.terms.own(racer.index).opens_at for racer in race.racers]
        self._open_for: set[Racer] = set()
        for exit in self.exits:
            race.things.put(exit, FLAG)
        for time in sorted(set(self._opens_at)):
            race.later(time, partial(self._open, time))
        race.later(0, self._listen)

    @classmethod
    def lay_out(cls, maze: Maze, placer: placing.Placer, is_own: bool) -> Work[tuple[Maze, Layout]]:
        start, exits = maze.square(maze.start), [maze.square(exit) for exit in maze.exits if is_own]
        depths = yield from placing.reachable(maze, start)
        if not is_own:
            middle = maze.square((maze.rows // 2, maze.cols // 2))
            start = min(depths, key=lambda square: placing.apart(maze.cols, square, middle))
            depths = yield from placing.reachable(maze, start)
        placer.used.update((start, *exits))
        exits += placer.spread(maze, list(depths), EXITS - len(exits), away_from=[start, *exits])
        far = min(_HEAD_START, max((depth for s, depth in depths.items() if s not in placer.used), default=0))
        (lair,) = placer.spread(maze, [square for square, depth in depths.items() if far <= depth <= far + 4], 1)
        return placing.with_ends(maze, start, exits), Layout(second_start=lair)

    @classmethod
    def measure(cls, course: Course) -> Work[Course]:
        lair = course.layout.second_start
        if lair is None or course.field.at(lair) < 0:
            raise BadMaze("This game needs a square for the minotaur to start on.")
        return (yield from super().measure(course))

    @classmethod
    def with_handicaps(
        cls, terms: Terms, speeds: Sequence[float], course: Course, rules: Rules, featured: int
    ) -> Terms:
        """The exits open sooner for a slower runner, and later for all if the minotaur is slow."""
        times = [int(round(_SOONER * (1 - speed / max(speeds)), -3)) for speed in speeds]
        handicaps = [Handicap(sooner=time) for time in times]
        handicaps[featured] = Handicap(longer=times[featured])
        return replace(terms, opens_at=terms.opens_at + times[featured], handicaps=tuple(handicaps))

    def enter(self, racer: Racer, origin: int, at: int) -> list[Event]:
        self._came_from[racer.index] = origin
        events: list[Event] = []
        if racer in self._hunting_since:
            for runner in self._runners():
                if runner.square == racer.square and self._can_catch(racer):
                    self.race.later(at + DODGE, partial(self._close_in, racer, runner, runner.steps))
        elif catcher := next((h for h in self._hunters() if self._meets(h, racer, origin)), None):
            events = self._catch(catcher, racer)
        elif racer.square in self.exits and at >= self._opens_at[racer.index]:
            self.race.finish(racer, at)
            events = self._sides_changed()
        return events + self._feel()

    def lose(self, racer: Racer) -> list[Event]:
        return self._sides_changed()

    def task(self, racer: Racer) -> Task:
        if racer in self._hunting_since:
            return Task("catch them!", chase=tuple(runner.index for runner in self._runners()))
        hunters = tuple(hunter.index for hunter in self._hunters())
        is_open = racer in self._open_for
        return Task(
            "escape!" if is_open else "survive", self.exits, is_open, avoid=hunters, danger=self._dangers[racer.index]
        )

    def reveals(self, kind: str, racer: Racer | None) -> bool:
        return kind == FLAG and racer is not None and racer is not self._minotaur

    def next_goals(self, racer: Racer) -> tuple[int, ...]:
        return self._last_heard if racer in self._hunting_since else self.exits

    def ahead_of(self, racer: Racer) -> list[Racer]:
        return self._runners() if racer in self._hunting_since else self._hunters()

    def rank(self, racer: Racer) -> tuple[int, ...]:
        """Those who escape are timed from when their own exits opened."""
        time = 0 if racer.time is None else racer.time - self._opens_at[racer.index]
        return -self.score(racer), racer.time is None, time

    def score(self, racer: Racer) -> int:
        """The minotaur beats those who escape by keeping more than half in. The caught score for their own catches."""
        others = [other for other in self.race.racers if other is not self._minotaur]
        if racer is self._minotaur:
            return 2 * sum(other.time is None for other in others)
        return self._catches[racer.index] if racer.time is None else len(others)

    def note(self, racer: Racer) -> str:
        return "minotaur" if racer is self._minotaur else "caught" if racer in self._hunting_since else ""

    def counts(self, racer: Racer) -> dict[str, int]:
        return {"catches": self._catches[racer.index]}

    def progress(self, racer: Racer) -> float:
        return 0

    def _hunters(self) -> list[Racer]:
        return [hunter for hunter in self._hunting_since if hunter.running]

    def _runners(self) -> list[Racer]:
        return [racer for racer in self.race.racers if racer.running and racer not in self._hunting_since]

    def _can_catch(self, hunter: Racer) -> bool:
        return self.race.time >= self._hunting_since[hunter] + DAZED

    def _meets(self, hunter: Racer, runner: Racer, origin: int) -> bool:
        """Whether the runner has stepped on the hunter, or past it by swapping squares."""
        swapped = hunter.square == origin and self._came_from[hunter.index] == runner.square
        return (hunter.square == runner.square or swapped) and self._can_catch(hunter)

    def _close_in(self, hunter: Racer, runner: Racer, steps: int) -> list[Event]:
        return self._catch(hunter, runner) if runner.steps == steps and runner in self._runners() else []

    def _catch(self, hunter: Racer, runner: Racer) -> list[Event]:
        self._hunting_since[runner] = self.race.time
        self._catches[hunter.index] += 1
        caught = Announced(runner, "Caught! Now you hunt too", "{name} was caught", "bad")
        return [caught, Announced(hunter, "Got one!", mood="good"), *self._sides_changed()]

    def _sides_changed(self) -> list[Event]:
        ended = [] if self._runners() else [self.race.retire(hunter) for hunter in self._hunters()]
        return [*map(TaskChanged, self.race.racers), *ended]

    def _feel(self) -> list[Event]:
        """Danger goes by the straight line, so it tells a runner nothing of the walls."""
        events: list[Event] = []
        cols, hunters = self.race.terrain.cols, self._hunters()
        for runner in self._runners():
            nearest = min((placing.apart(cols, runner.square, hunter.square) for hunter in hunters), default=10**6)
            danger = max(MOST_DANGER - max(nearest - 1, 0) // _SQUARES_A_DANGER, 0)
            if danger != self._dangers[runner.index]:
                self._dangers[runner.index] = danger
                events.append(TaskChanged(runner))
        return events

    def _listen(self) -> list[Event]:
        race, runners = self.race, self._runners()
        self._last_heard = tuple(runner.square for runner in runners) or self._last_heard
        race.later(race.time + LISTEN_EVERY, self._listen)
        return [Heard(self._hunters(), runners, race.time + LISTEN_EVERY)]

    def _open(self, time: int) -> list[Event]:
        let_out = [runner for runner in self._runners() if self._opens_at[runner.index] == time]
        self._open_for.update(let_out)
        for runner in let_out:
            if runner.square in self.exits:
                self.race.finish(runner, self.race.time)
        if time == max(self._opens_at):
            news = [Announced(None, "", "The exits are open", "good")]
        else:
            news = [Announced(runner, "The exits are open for you", mood="good") for runner in let_out]
        return [*news, *self._sides_changed()]
