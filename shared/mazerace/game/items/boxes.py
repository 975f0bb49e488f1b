"""Boxes: where they lie, and what each racer draws from them. Each racer can open each box once."""

from msgspec.structs import replace

from mazerace.game import placing
from mazerace.game.course import seed_from
from mazerace.game.events import Announced, Event, TaskChanged, ThingChanged
from mazerace.game.items.drill import Drill
from mazerace.game.items.flare import Flare
from mazerace.game.items.item import Item
from mazerace.game.items.smoke import Smoke
from mazerace.game.modes.mode import Mode
from mazerace.game.race_state import RaceState
from mazerace.game.racer import Racer
from mazerace.game.things import BOX, Layout, Placed
from mazerace.maze import Maze
from mazerace.work import Work

ITEMS: dict[str, type[Item]] = {"flare": Flare, "drill": Drill, "smoke": Smoke}

_SQUARES_A_BOX = 20
_MOST_BOXES = 500
_NEAREST = 6  # steps from the start, where everyone is still level


def place_boxes(maze: Maze, layout: Layout, placer: placing.Placer) -> Work[Layout]:
    depths = yield from placing.reachable(maze, maze.square(maze.start))
    placer.used.update(map(maze.square, maze.exits))
    squares = [square for square, depth in depths.items() if depth >= _NEAREST]
    boxes = placer.scatter(squares, min(-(-len(squares) // _SQUARES_A_BOX), _MOST_BOXES))
    return replace(layout, things=(*layout.things, *(Placed(box, BOX) for box in boxes)), luck=placer.below(2**31))


class Boxes:
    def __init__(self, race: RaceState, mode: Mode) -> None:
        self._race = race
        self._mode = mode
        self._items = {name: item(race) for name, item in ITEMS.items()}

    def enter(self, racer: Racer) -> list[Event]:
        """A racer who holds an item leaves the box for later."""
        if racer.item or self._race.things.at(racer.square, racer) != BOX:
            return []
        racer.taken.add(racer.square)
        rivals = sum(other.running and not other.is_with(racer) for other in self._race.racers)
        behind = len(self._mode.ahead_of(racer)) / rivals if rivals else 0.5
        racer.item = self._draw(racer, behind)
        racer.uses = self._items[racer.item].uses(behind)
        return [
            ThingChanged(racer.square),
            TaskChanged(racer),
            Announced(racer, f"You found: {racer.item}", "", "good"),
        ]

    def use(self, racer: Racer, facing: int) -> list[Event]:
        events = self._items[racer.item].use(racer, facing, self._mode.ahead_of(racer))
        if isinstance(events, str):
            return [Announced(racer, events)]
        racer.uses -= 1
        if not racer.uses:
            racer.item = ""
        return [*events, TaskChanged(racer)]

    def _draw(self, racer: Racer, behind: float) -> str:
        """The luck of a draw depends on the box and on when it is reached, and so is the same in a replay."""
        if (only := self._race.course.layout.only_item) in self._items:
            return only
        odds = {name: weight for name, item in self._items.items() if (weight := item.odds(behind))} or {"drill": 1}
        luck = seed_from(f"{self._race.course.layout.luck} {racer.square} {racer.steps}") / 2**64 * sum(odds.values())
        for name, weight in odds.items():
            if (luck := luck - weight) < 0:
                return name
        return next(iter(odds))
