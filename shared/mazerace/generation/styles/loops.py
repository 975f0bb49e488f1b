"""Opens dead ends, so that there is more than one way."""

from array import array

from mazerace.compiled import SLICE, fastest, subroutine
from mazerace.generation.noise import Noise
from mazerace.generation.styles.cells import choose_step
from mazerace.grid import Grid, integers
from mazerace.maze import OPEN, WALL
from mazerace.work import Work


def add_loops(grid: Grid, spacing: int, share: float, noise: Noise) -> Work[None]:
    """Open `share` of the dead ends, which lie on rows and columns that are multiples of `spacing`.

    Each is opened through one wall into an open square. In a scatter some have none that near, and stay.
    """
    ends = integers(grid.area // spacing)
    found = 0
    band = spacing * max(1, SLICE * spacing // grid.cols)
    for row in range(0, grid.rows, band):
        stop = min(row + band, grid.rows)
        found = fastest(list_dead_ends, grid.area)(grid.squares, grid.width, grid.cols, row, stop, spacing, ends, found)
        yield stop / grid.rows / 2

    at, wanted, ahead = 0, round(share * found), found
    draws = noise.large_draws("loops")
    while wanted > 0 and at < found:
        batch = next(draws)[: found - at]
        wanted, ahead = fastest(open_dead_ends, grid.area)(grid.squares, grid.width, batch, ends, at, wanted, ahead)
        at += len(batch)
        yield (1 + at / found) / 2


@subroutine
def is_dead_end(squares: bytearray, width: int, place: int) -> bool:
    return squares[place] == OPEN and (
        (squares[place - width] == OPEN)
        + (squares[place + width] == OPEN)
        + (squares[place + 1] == OPEN)
        + (squares[place - 1] == OPEN)
        == 1
    )


def list_dead_ends(
    squares: bytearray,
    width: int,
    cols: int,
    first_row: int,
    stop_row: int,
    spacing: int,
    ends: memoryview,
    found: int,
) -> int:
    """Add the dead ends of some rows to the `found` that `ends` holds. Returns how many it holds now."""
    for row in range(first_row, stop_row, spacing):
        for place in range(row * width, row * width + cols, spacing):
            if is_dead_end(squares, width, place):
                ends[found] = place
                found += 1
    return found


def open_dead_ends(
    squares: bytearray, width: int, draws: array[int], ends: memoryview, at: int, wanted: int, ahead: int
) -> tuple[int, int]:
    """Decide on one of `ends` for each draw. Returns how many are still wanted, and how many still lie ahead.

    Each is opened with the odds `wanted` in `ahead`, which spreads them evenly and ends on the number asked for.
    """
    for draw in draws:
        place = ends[at]
        at += 1
        if not is_dead_end(squares, width, place):
            continue
        chosen = draw * ahead >> 32 < wanted
        ahead -= 1
        if not chosen:
            continue
        step = choose_step(
            squares[place - width] == WALL and squares[place - 2 * width] == OPEN,
            squares[place + width] == WALL and squares[place + 2 * width] == OPEN,
            squares[place + 1] == WALL and squares[place + 2] == OPEN,
            squares[place - 1] == WALL and squares[place - 2] == OPEN,
            width,
            draw,
        )
        if not step:
            continue
        gap = place + step
        # One gap can open several dead ends, some of them still ahead.
        for beside in (gap - width, gap + width, gap + 1, gap - 1):
            if is_dead_end(squares, width, beside):
                wanted -= 1
                ahead -= beside > place
        squares[gap] = OPEN
    return wanted, ahead
