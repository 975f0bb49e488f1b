"""Build the course for a round: make or take a maze, let the mode lay it out, and measure it."""

from weakref import WeakValueDictionary

from msgspec.structs import replace

from mazerace.errors import BadMaze, NoWayOut
from mazerace.game import placing
from mazerace.game.course import Course, MazeSource, seed_from
from mazerace.game.distances import Distances, measure_to
from mazerace.game.items.boxes import place_boxes
from mazerace.game.modes import MODES, check_rules
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.rules import DEFAULT, Rules
from mazerace.game.things import Layout
from mazerace.game.twists import TWISTS
from mazerace.game.twists.fitting import check_fixtures, fit_twist
from mazerace.generation.generators import fresh_seed, generate_in_slices
from mazerace.maze import Maze
from mazerace.solving.solvers import DistanceField, measure_distances
from mazerace.work import Work, finish

_BARE = Layout()
# A replay, a ghost race or another round often follows on a maze whose course is still about.
_fields = WeakValueDictionary[PackedMaze, DistanceField]()


def build_course(source: MazeSource, rules: Rules, round_number: int = 1, day: str = "") -> Work[Course]:
    """The daily maze needs `day`, its date.

    Raises BadInput for rules that make no sense, and BadMaze or NoWayOut for a maze that cannot be raced.
    """
    day = day if source.daily else ""
    if source.daily:
        assert day
        seed = seed_from(f"mazerace daily {day}")
    elif source.seed is None:
        seed = fresh_seed()
    else:
        seed = source.seed if round_number == 1 else seed_from(f"{source.seed} round {round_number}")
    check_rules(rules, source.maze)
    if source.maze and source.layout:
        return (yield from measure_course(source.maze.unpack(), rules, source.layout))
    if source.maze:
        course = yield from measure_course(source.maze.unpack())
        maze = course.maze
        if all(getattr(rules, name) == getattr(DEFAULT, name) for name in ("mode", "ends", "items", "twist")):
            return course
    else:
        maze = yield from generate_in_slices(rules.size, rules.style, rules.loops, seed)
    maze, layout = yield from _lay_out(maze, rules, placing.Placer(seed_from(f"layout {seed}")), bool(source.maze))
    course = yield from measure_course(maze, rules, layout)
    if source.maze:
        return course
    is_secret = source.origin == "seed" and round_number == 1 and rules.rounds > 1
    return replace(course, origin=source.origin, seed=seed, day=day, seed_is_secret=is_secret)


def measure_course(maze: Maze, rules: Rules = DEFAULT, layout: Layout = _BARE) -> Work[Course]:
    """Raises BadMaze or NoWayOut if the maze cannot be raced as it is laid out."""
    packed, mode = PackedMaze.of(maze), MODES[rules.mode]
    yield from check_fixtures(TWISTS[rules.twist], maze, layout)
    field: Distances
    if layout.fixtures:
        field = yield from measure_to(packed.exits, maze, layout)
    else:
        field = _fields[packed] = _fields.get(packed) or (yield from measure_distances(maze))
    if field.at(packed.start) < 0:
        raise NoWayOut("This maze has no way out, so nobody could finish a race on it.")
    squares = *(thing.square for thing in layout.things), *filter(None, [layout.second_start])
    if any(field.at(square) < 0 for square in squares):
        raise BadMaze("Something in this maze lies where nobody can reach it.")
    return (yield from mode.measure(Course(maze, packed, layout, field)))


def raceable(maze: Maze, rules: Rules = DEFAULT) -> MazeSource:
    """Raises BadInput or NoWayOut."""
    source = MazeSource(maze=PackedMaze.of(maze))
    finish(build_course(source, rules))
    return source


def _lay_out(maze: Maze, rules: Rules, placer: placing.Placer, is_own: bool) -> Work[tuple[Maze, Layout]]:
    if rules.ends == "random":
        maze = yield from _with_random_ends(maze, placer)
    maze, layout = yield from MODES[rules.mode].lay_out(maze, placer, is_own)
    layout = yield from fit_twist(TWISTS[rules.twist], maze, layout, placer, is_own)
    if rules.items:
        layout = yield from place_boxes(maze, layout, placer)
    return maze, layout


def _with_random_ends(maze: Maze, placer: placing.Placer) -> Work[Maze]:
    """The start is in the outer part of the maze, and the exit is far from it both as one walks and as one sees."""
    squares = list((yield from placing.reachable(maze, maze.square(maze.start))))
    (start,) = placer.spread(maze, squares, 1, away_from=[maze.square((maze.rows // 2, maze.cols // 2))])
    depths = yield from placing.reachable(maze, start)
    far = 0.7 * max(depths.values())
    exits = placer.spread(maze, [square for square, depth in depths.items() if depth >= far], 1, away_from=[start])
    return placing.with_ends(maze, start, exits)
