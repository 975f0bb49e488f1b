"""Coins go to the first comer, and count once they are banked at the flag.

Stored replays also have the game without `banking` in its terms. There nothing is banked, grows back or spills, and
those who are not home at the end keep half.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import msgspec

from mazerace.game import placing
from mazerace.game.course import Course
from mazerace.game.events import Announced, Event, TaskChanged, ThingChanged
from mazerace.game.fog import box
from mazerace.game.modes.mode import GIVEN_BACK, LARGEST_CHANGING, Mode
from mazerace.game.modes.spilling import spill
from mazerace.game.race_state import RaceState
from mazerace.game.racer import Racer
from mazerace.game.rules import Rules
from mazerace.game.task import Task
from mazerace.game.terms import Banking, Handicap, Terms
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
_HINT_LOAD = 15  # A hint leads a racer who carries this much to the flag.
_HINT_STEP_TIME, _HINT_MARGIN = 250, 5000  # A hint leads home once the way would take about this long.


class Treasure(Mode):
    sentence = "Grab coins, and bank them at the flag before they are spilt."
    details = (
        f"A gem is worth {WORTH[GEM]} coins, and both grow back. When two racers meet, the one who carries more spills "
        "some. Only what is banked counts, and in the last ten seconds banking ends your race."
    )
    unsuited_twists = ("signposts",)  # There is no one better way.
    things = COIN, GEM
    size, loops = (19, 37), 0.3
    smallest, largest = 11, LARGEST_CHANGING
    places_ends = True
    is_timed, medals_by_score = False, True
    opens_at, time_limit = 50_000, 60_000
    banking = Banking(
        coin_grows_in=12_000, gem_grows_in=20_000, spilt_percent=50, safe_for=4000, safe_reach=_HALL_REACH
    )

    def __init__(self, race: RaceState) -> None:
        super().__init__(race)
        self._carried = [0] * len(race.racers)
        self._banked = [0] * len(race.racers)
        self._safe_until = [0] * len(race.racers)
        self._grows = {thing.square: thing for thing in race.course.layout.things}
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

    @classmethod
    def with_handicaps(
        cls, terms: Terms, speeds: Sequence[float], course: Course, rules: Rules, featured: int
    ) -> Terms:
        """A slower racer's coins count for more, so nobody has to sit out part of the minute."""
        bonuses = [int(round(100 * GIVEN_BACK * (max(speeds) / speed - 1), -1)) for speed in speeds]
        return msgspec.structs.replace(terms, handicaps=tuple(Handicap(bonus=bonus) for bonus in bonuses))

    def enter(self, racer: Racer, origin: int, at: int) -> list[Event]:
        opens_at, banking = self.race.terms.opens_at, self.race.terms.banking
        if racer.square in self.exits and (self._is_open or at >= opens_at):
            self.race.finish(racer, max(at, opens_at))
        elif self.race.things.at(racer.square, racer) in WORTH:
            # It is decided when the step was due, so sending moves early wins no coin.
            self.race.later(at, partial(self._take, racer, racer.square))
        if not banking:
            return []
        return self._bank(racer) if racer.square in self.exits else self._meet(racer, banking)

    def task(self, racer: Racer) -> Task:
        carried = self._carried[racer.index]
        if not self.race.terms.banking:
            return Task(f"{carried} coin{'' if carried == 1 else 's'}", self.exits, finishes=self._is_open)
        text = f"{self.score(racer)} banked, {carried} in hand"
        return Task(text, self.exits, finishes=self._is_open, carried=carried)

    def reveals(self, kind: str, racer: Racer | None) -> bool:
        return kind == GEM

    def next_goals(self, racer: Racer) -> tuple[int, ...]:
        race = self.race
        if race.time + self.left(racer) * _HINT_STEP_TIME + _HINT_MARGIN >= (race.terms.time_limit or 0):
            return self.exits
        if race.terms.banking and self._carried[racer.index] >= _HINT_LOAD:
            return self.exits
        prizes = [square for square, kind in race.things.kinds.items() if kind in WORTH and square != racer.square]
        return tuple(prizes) or self.exits

    def rank(self, racer: Racer) -> tuple[int, ...]:
        return -self.score(racer), racer.time is None, racer.time or 0

    def score(self, racer: Racer) -> int:
        if self.race.terms.banking:
            return self._with_bonus(racer, self._banked[racer.index])
        carried = self._carried[racer.index]
        return carried if racer.time is not None else carried // 2

    def note(self, racer: Racer) -> str:
        carried = self._carried[racer.index]
        if not self.race.terms.banking:
            return f"${carried}"
        return f"${self.score(racer)}+{carried}" if carried else f"${self.score(racer)}"

    def counts(self, racer: Racer) -> dict[str, int]:
        """An award is for coins that were really gathered, with no bonus."""
        return {"coins": self._banked[racer.index] if self.race.terms.banking else self.score(racer)}

    def progress(self, racer: Racer) -> float:
        return self._fortune(racer) / max(*map(self._fortune, self.race.racers), 1)

    def _fortune(self, racer: Racer) -> int:
        """Its score, were it to bank now."""
        return self._with_bonus(racer, self._banked[racer.index] + self._carried[racer.index])

    def _with_bonus(self, racer: Racer, coins: int) -> int:
        return coins * (100 + self.race.terms.handicap(racer.index).bonus) // 100

    def _bank(self, racer: Racer) -> list[Event]:
        if not self._carried[racer.index]:
            return []
        gain = self._fortune(racer) - self.score(racer)
        self._banked[racer.index] += self._carried[racer.index]
        self._carried[racer.index] = 0
        return [TaskChanged(racer), Announced(racer, f"Banked! +{gain}", mood="good")]

    def _meet(self, racer: Racer, banking: Banking) -> list[Event]:
        """It does not matter who ran into whom, so a quicker racer or link gains nothing by it."""
        race = self.race
        met = [r for r in race.racers if r.square == racer.square and r.running and not r.is_with(racer)]
        if not met or racer.square in box(banking.safe_reach, self.exits[0], race.terrain.rows, race.terrain.cols):
            return []
        loads = {rival: self._carried[rival.index] for rival in (racer, *met)}
        carrier = max(loads, key=loads.__getitem__)
        if race.time < self._safe_until[carrier.index]:
            return []
        fallen = spill(race, racer.square, (loads[carrier] - min(loads.values())) * banking.spilt_percent // 100)
        if not fallen:
            return []
        for square, kind in fallen.items():
            race.things.put(square, kind)
        self._carried[carrier.index] -= sum(WORTH[kind] for kind in fallen.values())
        self._safe_until[carrier.index] = race.time + banking.safe_for
        news = Announced(carrier, "You spilt some coins!", "{name} spilt some coins", "bad")
        return [*map(ThingChanged, fallen), TaskChanged(carrier), news]

    def _take(self, racer: Racer, square: int) -> list[Event]:
        if (kind := self.race.things.at(square, racer)) not in WORTH:
            return [Announced(racer, "Someone got there first", mood="bad")]
        del self.race.things.kinds[square]
        self._carried[racer.index] += WORTH[kind]
        if (banking := self.race.terms.banking) and square in self._grows:
            grows_in = banking.gem_grows_in if kind == GEM else banking.coin_grows_in
            self.race.later(self.race.time + grows_in, partial(self._appear, self._grows[square]))
        own, others = (f"A gem! +{WORTH[kind]}", "{name} took a gem") if kind == GEM else (f"+{WORTH[kind]}", "")
        return [ThingChanged(square), TaskChanged(racer), Announced(racer, own, others, "good")]

    def _appear(self, thing: Placed) -> list[Event]:
        self.race.things.put(thing.square, thing.kind)
        news = [Announced(None, "", "A new gem has appeared")] if thing.kind == GEM else []
        return [ThingChanged(thing.square), *news]

    def _open(self) -> list[Event]:
        self._is_open = True
        for racer in self.race.racers:
            if racer.running and racer.square in self.exits:
                self.race.finish(racer, self.race.time)
        news = Announced(None, "", "The door is open: get back to the flag", "good")
        return [*map(TaskChanged, self.race.racers), *([] if self.race.terms.banking else [news])]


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
