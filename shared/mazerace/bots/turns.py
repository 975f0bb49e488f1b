"""Run a race in turns, with no waiting. All choose from how things stand, and then all move at the same moment."""

from random import Random
from typing import Protocol

from mazerace.game.actions import Action
from mazerace.game.race import MOST_ACTIONS, Race
from mazerace.game.racer import Racer
from mazerace.maze import OPEN
from mazerace.protocol.messages import Report
from mazerace.protocol.viewers import Viewer
from mazerace.protocol.visibility import Visibility

TURNS_A_SQUARE = 10  # A search that bumps into every wall and backs out of every square takes about five.


class BotFault(Exception):
    """Why a bot loses a race, in lines that are fit to show its author."""


class TurnTaker(Protocol):
    def hear(self, report: Report, /) -> None: ...

    def choose(self) -> int:
        """Returns a Direction or an Action. Raises BotFault."""


class Turns:
    """Racers who arrive on the same turn share a place. `draw` settles who gets a thing that two reach for at once.

    A game with no time limit of its own gets one, so that a racer who is lost cannot keep it going.
    """

    def __init__(self, race: Race, draw: Random) -> None:
        self.race = race
        self.time = 0  # When the next turn is.
        self.faults: dict[int, str] = {}  # By the racer's index.
        self._draw = draw
        self._interval = race.racers[0].pace.interval
        self._visibility = Visibility(race)
        self._takers: list[tuple[Racer, TurnTaker]] = []
        self._viewers: dict[Racer, Viewer] = {}
        if race.terms.time_limit is None:
            turns = TURNS_A_SQUARE * race.maze.walls.count(OPEN) + 2 * len(race.course.way)
            race.limit(min(turns, MOST_ACTIONS) * self._interval)

    def start(self, takers: list[TurnTaker]) -> None:
        """Show the race to those who will choose for its racers, in the racers' order."""
        self._takers = list(zip(self.race.racers, takers, strict=True))
        for racer, taker in self._takers:
            self._viewers[racer] = self._visibility.add_racer(racer, taker.hear)
            self._visibility.catch_up(self._viewers[racer])
        self._visibility.show(self.race.advance(0))

    def take(self) -> None:
        """One turn of the pace. A racer whom a hint holds still is not asked."""
        race, show, now = self.race, self._visibility.show, self.time
        choices = []
        for racer, taker in self._takers:
            if not racer.running:
                if viewer := self._viewers.pop(racer, None):
                    self._visibility.remove(viewer)
            elif racer.pace.due <= now:
                try:
                    choices.append((racer, taker.choose()))
                except BotFault as fault:
                    self.faults[racer.index] = str(fault)
                    choices.append((racer, Action.GIVE_UP))
        if len(choices) > 1:
            self._draw.shuffle(choices)
        for racer, choice in choices:
            show(race.apply(racer, choice, now))
        self.time += self._interval
        if self.time >= race.due:
            show(race.advance(self.time))
