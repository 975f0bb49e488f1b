"""What a mode decides. The race asks these questions, and nothing asks which mode it is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import hypot
from typing import ClassVar

from msgspec.structs import replace

from mazerace.game.course import Course
from mazerace.game.events import Event
from mazerace.game.placing import Placer
from mazerace.game.race_state import RaceState
from mazerace.game.racer import Racer
from mazerace.game.rules import Rules, TwistName
from mazerace.game.task import Task
from mazerace.game.terms import LATEST_MOVE, Banking, Handicap, Terms
from mazerace.game.things import Layout
from mazerace.generation.options import DEFAULT_LOOPS, DEFAULT_SIZE, MIN_SIDE
from mazerace.maze import MAX_RACE_SIDE, Maze
from mazerace.work import Work

# A side. Where goals or walls change, distances are measured again during the race, and that must be quick.
LARGEST_CHANGING = 151

LONGEST_WAIT = 15_000
GIVEN_BACK = 0.75  # Of what a slower racer usually loses. With all of it, being slow on purpose would be free.
_STEPS_IN_FOG = 1.7  # How many a racer usually takes, for each step of the shortest way.


class Mode(ABC):
    """Every racer begins on the maze's start, unless `__init__` moves it."""

    sentence: ClassVar[str]
    chaser_sentence: ClassVar[str] = ""  # For a racer who starts out with others to catch.
    headlines: ClassVar[dict[str, str]] = {}  # By a racer's last note, what their results say in place of a place.
    hunters: ClassVar[tuple[str, ...]] = ()  # The notes that racers have while they hunt the rest, the leader's first.
    details: ClassVar[str] = ""  # The rest of its rules, for the help.
    things: ClassVar[tuple[str, ...]] = ()  # The kinds that it puts in the maze.
    size: ClassVar[tuple[int, int]] = DEFAULT_SIZE
    loops: ClassVar[float] = DEFAULT_LOOPS
    smallest: ClassVar[int] = MIN_SIDE
    largest: ClassVar[int] = MAX_RACE_SIDE
    fewest_racers: ClassVar[int] = 1
    allows_teams: ClassVar[bool] = True
    unsuited_twists: ClassVar[tuple[TwistName, ...]] = ()
    has_special_part: ClassVar[bool] = False  # For the race's `featured` racer.
    places_ends: ClassVar[bool] = False
    shows_exits: ClassVar[bool] = True
    is_timed: ClassVar[bool] = True  # The first to finish wins, and racers do not affect each other.
    medals_by_score: ClassVar[bool] = False  # Otherwise a level of the tour is about getting out soonest.

    # These become the race's terms, which is where a mode reads them.
    grace: ClassVar[int | None] = None
    opens_at: ClassVar[int] = 0
    time_limit: ClassVar[int | None] = None
    latest: ClassVar[int] = LATEST_MOVE
    banking: ClassVar[Banking | None] = None

    def __init__(self, race: RaceState) -> None:
        self.race = race
        self.exits = race.course.packed.exits

    # Before the race

    @classmethod
    def lay_out(cls, maze: Maze, placer: Placer, is_own: bool) -> Work[tuple[Maze, Layout]]:
        """Move the ends and place things. The walls of a player's own maze stay as they are. Raises BadMaze."""
        yield from ()
        return maze, Layout()

    @classmethod
    def measure(cls, course: Course) -> Work[Course]:
        """Add the course's landmarks and perfect way. Raises BadMaze if its layout does not suit the mode."""
        yield from ()
        return course

    @classmethod
    def with_handicaps(
        cls, terms: Terms, speeds: Sequence[float], course: Course, rules: Rules, featured: int
    ) -> Terms:
        """`speeds` are the racers' steps a second. The slowest sets off first, and the rest follow."""
        steps = len(course.way) * (1 if rules.fog == "off" else _STEPS_IN_FOG)
        times = [1000 * steps / speed for speed in speeds]
        share = min(GIVEN_BACK, LONGEST_WAIT / (max(times) - min(times) or 1))
        waits = [int(round(share * (max(times) - time), -3)) for time in times]
        return replace(terms, handicaps=tuple(Handicap(wait=wait) for wait in waits))

    # During it

    @abstractmethod
    def enter(self, racer: Racer, origin: int, at: int) -> list[Event]:
        """Do what the square that the racer has stepped on does. The step counts from `at`."""

    def lose(self, racer: Racer) -> list[Event]:
        """The racer has given up."""
        return []

    @abstractmethod
    def task(self, racer: Racer) -> Task:
        """This is sent to the racer, so it holds only what the racer may know."""

    def reveals(self, kind: str, racer: Racer | None) -> bool:
        """Whether this racer, or a watcher, knows where things of this kind are without seeing them."""
        return False

    def next_goals(self, racer: Racer) -> tuple[int, ...]:
        """A hint leads to the nearest of these."""
        return self.goals_from(racer.square, racer)

    def goals_from(self, square: int, racer: Racer) -> tuple[int, ...]:
        """Where this racer would do best to go from that square, in a game that is won on time."""
        return self.exits

    def ahead_of(self, racer: Racer) -> list[Racer]:
        """The rivals, still running, who would beat this racer as things stand."""
        rank = self.rank(racer)
        return [r for r in self.race.racers if r.running and not r.is_with(racer) and self.rank(r) < rank]

    # How racers stand

    def rank(self, racer: Racer) -> tuple[int, ...]:
        """Lower is better, and equals share a place."""
        return self.left(racer), racer.time or 0

    def left(self, racer: Racer) -> int:
        """The true number of steps to the finish."""
        return self.race.distances_to(self.exits).at(racer.square)

    def score(self, racer: Racer) -> int | None:
        """Everyone is shown this."""
        return None

    def note(self, racer: Racer) -> str:
        """A word or two that everyone is shown beside the racer's name."""
        return ""

    def counts(self, racer: Racer) -> dict[str, int]:
        """What the racer has gathered, such as "coins", for the awards."""
        return {}

    def progress(self, racer: Racer) -> float:
        """0 at the start and 1 at the end, for all to see. It goes by the straight line: the true way is a hint."""
        cols = self.race.terrain.cols

        def distance(square: int, other: int) -> float:
            return hypot(square // cols - other // cols, square % cols - other % cols)

        exit = min(self.exits, key=lambda exit: distance(racer.square, exit))
        return 1 - distance(racer.square, exit) / (distance(self.race.course.packed.start, exit) or 1)
