"""A grid of characters: `#` walls with letters for the ends, Pacman's `%`, or `@` and `#` alone."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from mazerace.errors import BadMaze
from mazerace.formats import route
from mazerace.formats.block import Block, Line, filled, find_block, has_word, is_remark, numbered, title_or_row
from mazerace.formats.sketch import (
    EXIT,
    EXIT_LETTERS,
    MARKS,
    OPEN,
    ROUTE,
    ROUTE_SIGNS,
    START,
    WALL,
    Legend,
    Sketch,
    fill,
    having,
    name_lines,
    overlay,
    quoted,
    stray,
)
from mazerace.formats.source import Source
from mazerace.maze import MAX_SIDE, check_size

WALLS = "#*%█"
_KNOWN = WALLS + ". @" + MARKS + ROUTE_SIGNS


def read(source: Source) -> Sketch | None:
    wall = source.wall or ""
    block = find_block(source.lines, partial(_is_row, wall), partial(_resembles, wall))
    if not block:
        return None
    _check_edges(block, wall)
    assumed = _take_open_rows(block, source.lines, wall)
    block.dedent()
    assumed += _trim(block, wall) + _unspace(block, wall)
    rows = block.rows
    if (width := max(len(row.text) for row in rows)) > 2 * MAX_SIDE or len(rows) > MAX_SIDE:
        check_size(len(rows), width)

    used = _used(rows, _KNOWN + wall)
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
        if not is_remark(text) and (rest := text.strip().lstrip(_KNOWN + "01,;\t")):
            return stray(number, rest[0])
    number, text = lines[0] if lines else Line(1, source.lines[0])
    return BadMaze(
        f"Line {number} ({quoted(text.strip())}) starts no maze in a known form: "
        "if the file is a grid of characters, name its walls with --wall."
    )


def _is_row(wall: str, text: str) -> bool:
    text = text.strip()
    if not text or has_word(text, wall):
        return False
    if wall and any(sign in text for sign in wall):
        return True
    return not text.strip(_KNOWN)


def _resembles(wall: str, text: str, row: str) -> bool:
    text, visible = text.strip(), "".join(text.split())
    as_long = len(text) == len(row.strip())
    if as_long and set(text) <= set(_KNOWN + wall + row) and (wall or not text.replace(" ", "").isalpha()):
        return True
    if has_word(text, wall):
        return as_long and 2 * sum(map(visible.count, WALLS + ".@")) >= len(visible)
    known = sum(map(visible.count, _KNOWN))
    return 2 * known >= len(visible) or (as_long and known > 0)


def _check_edges(block: Block, wall: str) -> None:
    """Refuse a first or last line such as `B` or `EGG`, unless it is a mark that stands at a gap in the wall."""
    if len(block.rows) < 2 or wall:
        return
    for (number, text), (_, inner) in (block.rows[:2], block.rows[:-3:-1]):
        letters, at = text.strip(), len(text) - len(text.lstrip())
        if not letters.replace(" ", "").isalpha() or not inner.strip():
            continue
        at_a_gap = len(letters) == 1 and inner[at : at + 1] not in WALLS
        is_full = len(text.rstrip()) >= len(inner.rstrip()) and (len(letters) < 3 or letters.strip(MARKS))
        if not (at_a_gap or is_full):
            raise title_or_row(Line(number, text))


def _take_open_rows(block: Block, lines: Sequence[str], wall: str) -> list[str]:
    """Lines of spaces exactly as wide as a maze are rows of it, where no wall closes that side."""
    if " " in wall or not any(" " in row.text.strip() for row in block.rows):
        return []
    open_row = " " * max(len(row.text.rstrip()) for row in block.rows)

    def beyond(edge: Line, step: int) -> list[Line]:
        if 4 * sum(map(edge.text.count, wall or WALLS)) >= 3 * len(edge.text.strip()) > 6:
            return []
        numbers = range(edge.number + step, len(lines) + 1 if step > 0 else 0, step)
        return [Line(number, open_row) for number in takewhile(lambda number: lines[number - 1] == open_row, numbers)]

    above, below = beyond(block.rows[0], -1)[::-1], beyond(block.rows[-1], 1)
    block.rows = above + block.rows + below
    taken = [row.number for row in above + below]
    return [f"Took the spaces on {name_lines(taken)} as open squares."] if taken else []


def _trim(block: Block, wall: str) -> list[str]:
    """Drop spaces after the rows. Where space is floor, those within the width of the maze stay."""
    visible = [row.text.rstrip() for row in block.rows]
    width = max(map(len, visible))
    if " " in wall or any(" " in text for text in visible) or not _used(block.rows, ".@"):
        rows = [Line(number, text[:width].rstrip("\t")) for number, text in block.rows]
    else:
        rows = [Line(row.number, text) for row, text in zip(block.rows, visible, strict=True)]
    all_padded = all(len(row.text) > width for row in block.rows)
    block.rows = rows
    block.close_gaps(open_row=" " * width)
    if all_padded and any(len(text) < width for text in visible):
        return ["Ignored the spaces at the end of every row; write . for floor to keep them."]
    return []


def _unspace(block: Block, wall: str) -> list[str]:
    """Close up a grid that is written with a space after each square."""
    rows = block.rows
    if any(text[1::2].strip(" ") for _, text in rows) or not any(" " in text for _, text in rows):
        return []
    signs = wall or WALLS
    has_own_floor = any(text.strip(signs + MARKS + " ") for _, text in rows)
    if not (has_own_floor or any(f"{sign} {sign} {sign}" in text for _, text in rows for sign in signs)):
        return []
    block.rows = [Line(number, text[::2]) for number, text in rows]
    return ["Took every second column, which is blank, as spacing."]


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
    sketch.assumed.append("Took a square to be two characters wide, since all walls come in pairs.")
    return sketch


def _used(rows: Sequence[Line], signs: str) -> set[str]:
    text = "".join(row.text for row in rows)
    return {sign for sign in signs if sign in text}


def _listed(signs: set[str]) -> str:
    return " ".join(sorted(signs))
