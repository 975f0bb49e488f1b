"""A grid of characters: `#` walls with letters for the ends, Pacman's `%`, or `@` and `#` alone."""

from collections.abc import Sequence

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import (
    EXIT,
    EXIT_LETTERS,
    ROUTE,
    ROUTE_SIGNS,
    START,
    Legend,
    ParsedGrid,
    fill,
    having,
    overlay,
    quoted,
    stray,
)
from mazerace.formats.source import Source
from mazerace.formats.text import route
from mazerace.formats.text.block import Block, Line, filled, is_remark, numbered
from mazerace.formats.text.layout import KNOWN, WALLS, find_grid, signs_in
from mazerace.maze import OPEN, WALL, check_size


def read(source: Source) -> ParsedGrid | None:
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
    assumed = []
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

    grid = _narrow(_draw(block.rows, legend), block)
    if drawn := {sign for sign in used if legend[ord(sign)] == ROUTE}:
        _check_route(grid, block.rows, drawn, bool(walls))
        assumed.append(f"Took {_listed(drawn)} as a route drawn on the floor.")
    grid.assumed += assumed
    return grid


def _stars_are_a_route(block: Block) -> bool:
    legend = Legend(None, walls=WALLS, floor=". " + ROUTE_SIGNS)
    legend.add("*", ROUTE)
    grid = _narrow(_draw(block.rows, legend), block)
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
    return fill([legend.read(text, number) for number, text in rows], [row.number for row in rows])


def _narrow(grid: ParsedGrid, block: Block) -> ParsedGrid:
    """Halve a grid whose squares are two characters wide, unless its size line says that they are not."""
    stated = block.stated_size()
    if grid.cols % 2 or WALL not in grid.squares or (stated and stated[1] == sorted((grid.rows, grid.cols))):
        return grid
    left, right = grid.squares[::2], grid.squares[1::2]
    if having(left, WALL) != having(right, WALL):
        return grid
    squares = overlay((left, right), len(left))
    if START | EXIT in squares:
        return grid
    grid.cols, grid.squares = grid.cols // 2, squares
    grid.assumed.append(
        "Took a square as two characters, since all walls come in pairs; a size line above overrules that."
    )
    return grid


def _listed(signs: set[str]) -> str:
    return " ".join(sorted(signs))
