"""Choose the start and the exits. Flags come first, then marks, then the file's form, then the maze's shape."""

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import EXIT, START, ParsedGrid, having
from mazerace.maze import WALL, Position

MAX_EXITS = 100_000


def find_ends(
    grid: ParsedGrid, start: Position | None, exits: tuple[Position, ...]
) -> tuple[Position, tuple[Position, ...]]:
    """Complete the ends that the user gave, and add to `grid.assumed` any that the file does not hold."""
    start = start or _marked_start(grid) or grid.start
    exits = tuple(dict.fromkeys(exits)) or _marked_exits(grid) or ((grid.exit,) if grid.exit else ())
    if start and exits:
        return start, exits
    flags = "--exit" if start else "--start" if exits else "--start and --exit"
    if grid.doubt:
        raise BadMaze(f"{grid.doubt}: settle it with {flags}.")

    given = (start,) if start else exits
    likely = [(end, why) for end, why in _likely_ends(grid, bool(given)) if end not in given]
    if not likely:
        raise BadMaze(f"The maze marks only one of its ends: give the other with {flags}.")
    said = []
    if not start:
        start, why = likely[0]
        said.append("start {},{} ({})".format(*start, why))
    if not exits:
        end, why = likely[-1]
        exits = (end,)
        said.append("exit {},{} ({})".format(*end, why))
    grid.assumed.append(f"Assumed {' and '.join(said)}; choose otherwise with {flags}.")
    return start, exits


def _marked_start(grid: ParsedGrid) -> Position | None:
    starts = _marked(grid, START, 2)
    if starts[1:]:
        first, second = (_place(grid, position) for position in starts)
        raise BadMaze(f"The maze has more than one start, at {first} and {second}: choose one with --start.")
    return starts[0] if starts else None


def _marked_exits(grid: ParsedGrid) -> tuple[Position, ...]:
    exits = _marked(grid, EXIT, MAX_EXITS + 1)
    if len(exits) > MAX_EXITS:
        raise BadMaze(f"The maze has over {MAX_EXITS} exits: choose among them with --exit.")
    return tuple(exits)


def _marked(grid: ParsedGrid, mark: int, at_most: int) -> list[Position]:
    marks = having(grid.squares, mark)
    found: list[Position] = []
    square = -1
    while len(found) < at_most and (square := marks.find(1, square + 1)) >= 0:
        found.append(divmod(square, grid.cols))
    return found


def _place(grid: ParsedGrid, position: Position) -> str:
    row, col = position
    return f"{row},{col} (line {grid.lines[row]})" if grid.lines else f"{row},{col}"


def _likely_ends(grid: ParsedGrid, one_is_known: bool) -> list[tuple[Position, str]]:
    walls, cols = having(grid.squares, WALL), grid.cols
    if 0 not in walls:
        raise BadMaze("The maze is all wall, so it has no start: name the wall characters with --wall.")
    size = len(walls)
    edge = {*range(cols), *range(size - cols, size), *range(0, size, cols), *range(cols - 1, size, cols)}
    gaps = sorted(square for square in edge if not walls[square])
    marked_inside = one_is_known and len(gaps) == 1 and not grid.squares[gaps[0]] & (START | EXIT)
    if len(gaps) == 2 or (marked_inside and 1 in having(grid.squares, START | EXIT)):
        return [(divmod(square, cols), "a gap in the edge") for square in gaps]
    return [
        (divmod(walls.find(0), cols), "the first open square"),
        (divmod(walls.rfind(0), cols), "the last open square"),
    ]
