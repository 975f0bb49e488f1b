"""Coins go to the first comer, and count in full only for those who are back at the flag in time."""

from dataclasses import replace
from functools import partial

from mazerace.game import placing
from mazerace.game.events import Announced, Event, TaskChanged, ThingChanged
from mazerace.game.modes.mode import LARGEST_CHANGING, Mode
from mazerace.game.race_state import RaceState
from mazerace.game.racer import Racer
from mazerace.game.task import Task
from mazerace.game.things import COIN, GEM, WORTH, Layout, Placed
from mazerace.maze import DIRECTIONS, OPEN, Maze, neighbour
from mazerace.work import Work

_HALL_REACH = 2
_DEEPEST = 100  # steps. Anything further away could not be fetched in time.
_SQUARES_A_COIN = 7
_MOST_COINS = 300
# Gems go on appearing, so that a full room has something to race for when the coins are gone.
_GEMS_APPEAR = (0, 0, 0, 0, 0, 15_000, 22_000, 29_000, 36_000, 43_000)
_LAST_CALL = 10_000
_HINT_STEP_TIME, _HINT_MARGIN = 250, 5000  # A hint leads home once the way would take about this long.


class Treasure(Mode):
    sentence = "Grab coins, and be back at the flag in time."
    details = f"A gem is worth {WORTH[GEM]} coins. Whoever is not back when time runs out keeps only half."
    things = COIN, GEM
    size, loops = (19, 37), 0.3
    smallest, largest = 11, LARGEST_CHANGING
    places_ends = True
    is_timed, medals_by_score = False, True
    opens_at, time_limit = 40_000, 60_000

    def __init__(self, race: RaceState) -> None:
        super().__init__(race)
        self._coins = [0] * len(race.racers)
        self._is_open = False
        for thing in race.course.layout.things:
            if thing.appears_at:
                race.later(thing.appears_at, partial(self._appear, thing))
        race.later(race.terms.opens_at, self._open)
        race.later(race.deadline - _LAST_CALL, lambda: [Announced(None, "", "Ten seconds to get back!", "bad")])

    @classmethod
    def lay_out(cls, maze: Maze, placer: placing.Placer, is_own: bool) -> Work[tuple[Maze, Layout]]:
        flag = maze.square(maze.start)
        if not is_own:
            flag = maze.square((maze.rows // 4 * 2, maze.cols // 4 * 2))
            maze = _with_hall(maze, flag, (yield from placing.reachable(maze, maze.square(maze.start))))
        maze = placing.with_ends(maze, flag, [flag])
        placer.used.add(flag)
        depths = yield from placing.reachable(maze, flag)
        outside = [square for square, depth in depths.items() if 2 * _HALL_REACH < depth <= _DEEPEST] or list(depths)
        outside.sort(key=depths.__getitem__)
        deep = outside[len(outside) * 3 // 5 :]
        gems = placer.spread(maze, deep, max(min(len(_GEMS_APPEAR), len(deep) // 2), 1))
        coins = placer.scatter(outside, min(len(outside) // _SQUARES_A_COIN, _MOST_COINS))
        things = [Placed(square, GEM, time) for square, time in zip(gems, _GEMS_APPEAR, strict=False)]
        things += [Placed(square, COIN) for square in coins]
        return maze, Layout(tuple(things))

    def enter(self, racer: Racer, origin: int, at: int) -> list[Event]:
        opens_at = self.race.terms.opens_at
        if racer.square in self.exits and (self._is_open or at >= opens_at):
            self.race.finish(racer, max(at, opens_at))
        elif self.race.things.at(racer.square, racer) in WORTH:
            # It is decided when the step was due, so sending moves early wins no coin.
            self.race.later(at, partial(self._take, racer, racer.square))
        return []

    def task(self, racer: Racer) -> Task:
        coins = self._coins[racer.index]
        return Task(f"{coins} coin{'' if coins == 1 else 's'}", self.exits, finishes=self._is_open)

    def reveals(self, kind: str, racer: Racer | None) -> bool:
        return kind == GEM

    def next_goals(self, racer: Racer) -> tuple[int, ...]:
        race = self.race
        if race.time + self.left(racer) * _HINT_STEP_TIME + _HINT_MARGIN >= (race.terms.time_limit or 0):
            return self.exits
        prizes = [square for square, kind in race.things.kinds.items() if kind in WORTH and square != racer.square]
        return tuple(prizes) or self.exits

    def rank(self, racer: Racer) -> tuple[int, ...]:
        return -self.score(racer), racer.time is None, racer.time or 0

    def score(self, racer: Racer) -> int:
        coins = self._coins[racer.index]
        return coins if racer.time is not None else coins // 2

    def note(self, racer: Racer) -> str:
        return f"${self._coins[racer.index]}"

    def counts(self, racer: Racer) -> dict[str, int]:
        return {"coins": self.score(racer)}

    def progress(self, racer: Racer) -> float:
        return self._coins[racer.index] / max(*self._coins, 1)

    def _take(self, racer: Racer, square: int) -> list[Event]:
        if (kind := self.race.things.at(square, racer)) not in WORTH:
            return [Announced(racer, "Someone got there first", mood="bad")]
        del self.race.things.kinds[square]
        self._coins[racer.index] += WORTH[kind]
        own, others = (f"A gem! +{WORTH[kind]}", "{name} took a gem") if kind == GEM else (f"+{WORTH[kind]}", "")
        return [ThingChanged(square), TaskChanged(racer), Announced(racer, own, others, "good")]

    def _appear(self, thing: Placed) -> list[Event]:
        self.race.things.put(thing.square, thing.kind)
        return [ThingChanged(thing.square), Announced(None, "", "A new gem has appeared")]

    def _open(self) -> list[Event]:
        self._is_open = True
        for racer in self.race.racers:
            if racer.running and racer.square in self.exits:
                self.race.finish(racer, self.race.time)
        news = Announced(None, "", "The door is open: get back to the flag", "good")
        return [*map(TaskChanged, self.race.racers), news]


def _with_hall(maze: Maze, middle: int, reachable: dict[int, int]) -> Maze:
    """Clear a hall, and dig a way out of each side until it meets the maze."""
    walls = bytearray(maze.walls)
    for down in range(-_HALL_REACH, _HALL_REACH + 1):
        for right in range(-_HALL_REACH, _HALL_REACH + 1):
            walls[middle + down * maze.cols + right] = OPEN
    for direction in DIRECTIONS:
        square: int | None = middle
        dug = 0
        while square is not None and (dug <= _HALL_REACH or square not in reachable):
            walls[square] = OPEN
            square, dug = neighbour(square, direction, maze.rows, maze.cols), dug + 1
    return replace(maze, walls=bytes(walls))
