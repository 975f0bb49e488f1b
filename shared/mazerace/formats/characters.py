"""A grid of characters: `#` walls with letters for the ends, Pacman's `%`, or `@` and `#` alone."""

from collections.abc import Sequence

from mazerace.errors import BadMaze
from mazerace.formats import route
from mazerace.formats.block import Block, Line, filled, is_remark, numbered
from mazerace.formats.layout import KNOWN, WALLS, find_grid, signs_in
from mazerace.formats.sketch import (
    EXIT,
    EXIT_LETTERS,
    OPEN,
    ROUTE,
    ROUTE_SIGNS,
    START,
    WALL,
    Legend,
    Sketch,
    fill,
    having,
    overlay,
    quoted,
    stray,
)
from mazerace.formats.source import Source
from mazerace.maze import check_size


def read(source: Source) -> Sketch | None:
    wall = source.wall or ""
    if not (found := find_grid(source.lines, wall)):
        return None
    block, assumed = found
    rows = block.rows
    used = signs_in(rows, KNOWN + wall)
    if not wall and "@" in used and used <= {"@", "#"}:
        sketch = _draw(rows, Legend(None, walls="#", floor="@"))
        sketch.start, sketch.exit = (0, 0), (sketch.rows - 1, sketch.cols - 1)
    else:
        sketch = _read_marked(block, used, wall)
    check_size(sketch.rows, sketch.cols)
    sketch.assumed += assumed
    return block.account_for_rest(sketch)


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


def _read_marked(block: Block, used: set[str], wall: str) -> Sketch:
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

    sketch = _narrow(_draw(block.rows, legend), block)
    if drawn := {sign for sign in used if legend[ord(sign)] == ROUTE}:
        _check_route(sketch, block.rows, drawn, bool(walls))
        assumed.append(f"Took {_listed(drawn)} as a route drawn on the floor.")
    sketch.assumed += assumed
    return sketch


def _stars_are_a_route(block: Block) -> bool:
    legend = Legend(None, walls=WALLS, floor=". " + ROUTE_SIGNS)
    legend.add("*", ROUTE)
    sketch = _narrow(_draw(block.rows, legend), block)
    if not route.is_unbroken(sketch):
        return False
    if not all(1 in having(sketch.squares, mark) for mark in (START, EXIT)):
        raise _wall_or_route(block.rows, "*")
    return True


def _check_route(sketch: Sketch, rows: Sequence[Line], drawn: set[str], has_walls: bool) -> None:
    if not has_walls and not route.is_single_file(sketch):
        raise _wall_or_route(rows, min(drawn))
    if (crosses := drawn & set("Xx")) and not route.is_unbroken(sketch):
        raise _wall_or_route(rows, min(crosses))


def _wall_or_route(rows: Sequence[Line], sign: str) -> BadMaze:
    number = next(number for number, text in rows if sign in text)
    return BadMaze(
        f"Line {number} holds {quoted(sign)}, which may be wall or a drawn route: name the wall characters with --wall."
    )


def _draw(rows: Sequence[Line], legend: Legend) -> Sketch:
    return fill([legend.read(text, number) for number, text in rows], [row.number for row in rows])


def _narrow(sketch: Sketch, block: Block) -> Sketch:
    """Halve a grid whose squares are two characters wide, unless its size line says that they are not."""
    stated = block.stated_size()
    if sketch.cols % 2 or WALL not in sketch.squares or (stated and stated[1] == sorted((sketch.rows, sketch.cols))):
        return sketch
    left, right = sketch.squares[::2], sketch.squares[1::2]
    if having(left, WALL) != having(right, WALL):
        return sketch
    squares = overlay((left, right), len(left))
    if START | EXIT in squares:
        return sketch
    sketch.cols, sketch.squares = sketch.cols // 2, squares
    sketch.assumed.append(
        "Took a square as two characters, since all walls come in pairs; a size line above overrules that."
    )
    return sketch


def _listed(signs: set[str]) -> str:
    return " ".join(sorted(signs))
