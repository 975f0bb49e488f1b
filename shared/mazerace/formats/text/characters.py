"""A grid of characters: `#` walls with letters for the ends, Pacman's `%`, or `@` and `#` alone."""

from collections.abc import Sequence
from contextlib import suppress

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import (
    EXIT,
    EXIT_LETTERS,
    MARKS,
    ROUTE,
    ROUTE_SIGNS,
    START,
    Legend,
    ParsedGrid,
    fill,
    having,
    name_lines,
    quoted,
    stray,
)
from mazerace.formats.source import Source
from mazerace.formats.text import any_symbols, route
from mazerace.formats.text.block import Block, Line, filled, is_remark, numbered
from mazerace.formats.text.layout import KNOWN, WALLS, find_grid, signs_in
from mazerace.formats.text.pairs import halve_pairs
from mazerace.formats.text.shape import SMALLEST
from mazerace.formats.text.symbols import add_odd_ends
from mazerace.maze import OPEN, WALL, check_size


def read(source: Source) -> ParsedGrid | None:
    """The usual symbols come first. Where they make no sense of the grid, its shape may."""
    try:
        grid = read_usual(source)
    except BadMaze:
        if grid := any_symbols.read(source):
            return grid
        raise
    if grid and _is_implausible(grid) and source.text.strip("#.SEX\n"):
        with suppress(BadMaze):
            return any_symbols.read(source) or grid
    return grid or any_symbols.read(source)


def _is_implausible(grid: ParsedGrid) -> bool:
    """With no walls, or with a mark on every fifth square, some symbol likely means something else."""
    size = len(grid.squares)
    is_open = WALL not in grid.squares or 5 * having(grid.squares[:10_000], START | EXIT).count(1) > min(size, 10_000)
    return is_open and min(grid.rows, grid.cols) >= SMALLEST


def read_usual(source: Source) -> ParsedGrid | None:
    wall = source.wall or ""
    if not (found := find_grid(source.lines, wall)):
        return None
    block, assumed = found
    rows = block.rows
    used = signs_in(rows, KNOWN + wall)
    if not wall and "@" in used and used <= {"@", "#"}:
        grid = _draw(rows, Legend(None, walls="#", floor="@"))
        grid.start, grid.exit = (0, 0), (grid.rows - 1, grid.cols - 1)
    else:
        grid = _read_marked(block, used, wall)
    check_size(grid.rows, grid.cols)
    grid.assumed += assumed
    return block.account_for_rest(grid)


def unknown_form(source: Source) -> BadMaze:
    """The refusal for a file that no reader claimed."""
    lines = filled(numbered(source.lines))
    for number, text in lines:
        if not is_remark(text) and (rest := text.strip().lstrip(KNOWN + "01,;\t")):
            return stray(number, rest[0])
    number, text = lines[0] if lines else Line(1, source.lines[0])
    return BadMaze(
        f"Line {number} ({quoted(text.strip())}) starts no maze in a known form: "
        "if the file is a grid of characters, name its walls with --wall."
    )


def _read_marked(block: Block, used: set[str], wall: str) -> ParsedGrid:
    legend = Legend(wall, walls=WALLS, floor=". ", route=ROUTE_SIGNS)
    walls = used & set(wall or WALLS)
    assumed = add_odd_ends(legend, [row.text for row in block.rows], wall) if wall else []
    if walls == {"%"} and not used & (set(EXIT_LETTERS) - set("Gg")):
        legend.add("Ggo", OPEN)
        legend.add(".", EXIT)
        assumed.append("Read the % grid as Pacman's, where . is an exit and G is floor.")
    elif len({letter.upper() for letter in used if legend[ord(letter)] == EXIT}) > 1:
        assumed.append(f"Took each of {_listed(used & set(EXIT_LETTERS) - walls)} as an exit; choose with --exit.")

    if not wall and len(walls) > 1:
        if "*" in walls and _stars_are_a_route(block):
            legend.add("*", ROUTE)
        else:
            assumed.append(f"Took each of {_listed(walls)} as wall; choose with --wall.")

    grid = halve_pairs(_draw(block.rows, legend), block)
    if drawn := {sign for sign in used if legend[ord(sign)] == ROUTE}:
        _check_route(grid, block.rows, drawn, bool(walls))
        assumed.append(f"Took {_listed(drawn)} as a route drawn on the floor.")
    grid.assumed += assumed
    return grid


def _stars_are_a_route(block: Block) -> bool:
    legend = Legend(None, walls=WALLS, floor=". " + ROUTE_SIGNS)
    legend.add("*", ROUTE)
    grid = halve_pairs(_draw(block.rows, legend), block)
    if not route.is_unbroken(grid):
        return False
    if not all(1 in having(grid.squares, mark) for mark in (START, EXIT)):
        raise _wall_or_route(block.rows, "*")
    return True


def _check_route(grid: ParsedGrid, rows: Sequence[Line], drawn: set[str], has_walls: bool) -> None:
    if not has_walls and not route.is_single_file(grid):
        raise _wall_or_route(rows, min(drawn))
    if (crosses := drawn & set("Xx")) and not route.is_unbroken(grid):
        raise _wall_or_route(rows, min(crosses))


def _wall_or_route(rows: Sequence[Line], sign: str) -> BadMaze:
    number = next(number for number, text in rows if sign in text)
    return BadMaze(
        f"Line {number} holds {quoted(sign)}, which may be wall or a drawn route: name the wall characters with --wall."
    )


def _draw(rows: Sequence[Line], legend: Legend) -> ParsedGrid:
    squares, lines = [legend.read(text, number) for number, text in rows], [row.number for row in rows]
    cols = max(map(len, squares))
    if all(len(row) == cols for row in squares) or not _is_space_floor(rows, legend):
        return fill(squares, lines)
    # A mark that stands alone above or below the maze is at a door, and the rest of its line is outside.
    outside = [index for index in (0, len(rows) - 1) if rows[index].text.strip() in set(MARKS)]
    short = [index for index, row in enumerate(squares) if len(row) < cols and index not in outside]
    for index in short:
        squares[index] = squares[index].ljust(cols, bytes([OPEN]))
    grid = fill(squares, lines)
    if short:
        grid.assumed.append(f"Took the missing end of {name_lines([lines[at] for at in short])} as open floor.")
    if edges := [lines[index] for index in short if index in (0, len(rows) - 1)]:
        grid.doubt = f"Line {edges[0]} is short, so the corner beyond it may be floor or lie outside the maze"
    return grid


def _is_space_floor(rows: Sequence[Line], legend: Legend) -> bool:
    """Then a short row has lost its spaces to an editor."""
    if legend[ord(" ")] != OPEN:
        return False
    if any(" " in text.strip() for _, text in rows):
        return True
    return not any(OPEN in legend.read(text.strip(), number) for number, text in rows)


def _listed(signs: set[str]) -> str:
    return " ".join(sorted(signs))
