"""Notice a matrix in which 1 is the floor, against the custom that it is wall."""

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import EXIT, START, ParsedGrid, having
from mazerace.formats.text import shape
from mazerace.maze import OPEN, WALL, Maze, Position

_MOST_SEARCHED = 40_000  # Squares. In a larger matrix only the shape is looked at.
_SWAP = bytes.maketrans(bytes([OPEN, WALL]), bytes([WALL, OPEN]))
_ADVICE = "add --wall 0 if 1 is floor, or --wall 1 if it is wall"


def check_inversion(grid: ParsedGrid, start: Position | None, exits: tuple[Position, ...]) -> None:
    """Raises BadMaze if 1 is plainly the floor. `start` and `exits` are those that the user gave."""
    start, exits = start or grid.start, exits or ((grid.exit,) if grid.exit else ())
    placed = [
        (row, col) for row, col in (*filter(None, [start]), *exits) if 0 <= row < grid.rows and 0 <= col < grid.cols
    ]
    on_ones = [grid.squares[row * grid.cols + col] == WALL for row, col in placed]
    if len(on_ones) > 1 and all(on_ones):
        raise BadMaze("The start is a wall, and so is the exit: choose open squares, or add --wall 0 if 1 is floor.")
    ones = having(grid.squares, WALL)
    if placed or min(grid.rows, grid.cols) < 2 or shape.is_mostly_rim(ones, grid.cols):
        return
    if shape.are_corridors(having(grid.squares, WALL | START | EXIT), grid.cols):
        raise BadMaze(f"The matrix has 0 all round it and 1 in lines like corridors: {_ADVICE}.")
    if len(ones) > _MOST_SEARCHED:
        return

    zeros, marks = having(grid.squares.translate(_SWAP), WALL), [grid.squares.find(mark) for mark in (START, EXIT)]
    if max(marks) < 0:
        if _joins(grid, zeros, 0, len(ones) - 1) and not _is_usual_without_marks(grid, ones):
            raise BadMaze(f"In the matrix, 1 leads from the first corner to the last: {_ADVICE}.")
    elif min(marks) >= 0 and _joins(grid, zeros, *marks) and not _joins(grid, ones, *marks):
        if min(grid.rows, grid.cols) >= shape.SMALLEST:
            raise BadMaze(f"In the matrix, only 1 leads from the start to the exit: {_ADVICE}.")
        grid.assumed.append("Took 1 as wall, though only 1 leads to the exit; add --wall 0 if 1 is floor.")


def _is_usual_without_marks(grid: ParsedGrid, ones: bytes) -> bool:
    """Whether 1 is a wall along two sides, with a way through the rest."""
    cols = grid.cols
    has_sides = all(ones[:cols] + ones[cols - 1 :: cols]) or all(ones[::cols] + ones[-cols:])
    return OPEN in ones and has_sides and _joins(grid, ones, ones.find(OPEN), ones.rfind(OPEN))


def _joins(grid: ParsedGrid, walls: bytes, first: int, last: int) -> bool:
    if walls[first] or walls[last]:
        return False
    from mazerace.solving.solvers import solve

    return bool(solve(Maze(grid.rows, grid.cols, walls, divmod(first, grid.cols), (divmod(last, grid.cols),))))
