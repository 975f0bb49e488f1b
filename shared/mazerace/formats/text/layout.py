"""Find a grid of characters in a file, and strip its titles, indentation and spacing."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from mazerace.formats.parsed_grid import MARKS, ROUTE_SIGNS, name_lines
from mazerace.formats.text.block import Block, Line, find_block, has_word, title_or_row
from mazerace.maze import MAX_SIDE, check_size

WALLS = "#*%█"
KNOWN = WALLS + ". @" + MARKS + ROUTE_SIGNS


def find_grid(lines: Sequence[str], wall: str) -> tuple[Block, list[str]] | None:
    """The grid in `lines` and what was assumed about it, or None if they hold none. Raises BadMaze."""
    block = find_block(lines, partial(_is_row, wall), partial(_resembles, wall))
    if not block:
        return None
    _check_edges(block, wall)
    assumed = _take_open_rows(block, lines, wall)
    block.dedent()
    assumed += _trim(block, wall) + _unspace(block, wall)
    width = max(len(row.text) for row in block.rows)
    if len(block.rows) > MAX_SIDE or width > 2 * MAX_SIDE:  # Squares may yet turn out to be two characters wide.
        check_size(len(block.rows), width)
    return block, assumed


def signs_in(rows: Sequence[Line], signs: str) -> set[str]:
    text = "".join(row.text for row in rows)
    return {sign for sign in signs if sign in text}


def _is_row(wall: str, text: str) -> bool:
    text = text.strip()
    if not text or has_word(text, wall):
        return False
    if wall and any(sign in text for sign in wall):
        return True
    return not text.strip(KNOWN)


def _resembles(wall: str, text: str, row: str) -> bool:
    """Whether `text` is more like `row` with a slip in it than like a title."""
    text, visible = text.strip(), "".join(text.split())
    as_long = len(text) == len(row.strip())
    if as_long and set(text) <= set(KNOWN + wall + row) and (wall or not text.replace(" ", "").isalpha()):
        return True
    if has_word(text, wall):
        return as_long and 2 * sum(map(visible.count, WALLS + ".@")) >= len(visible)
    known = sum(map(visible.count, KNOWN))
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
        walls, length = sum(map(edge.text.count, wall or WALLS)), len(edge.text.strip())
        if walls > 2 and walls >= 0.75 * length:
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
    if " " in wall or any(" " in text for text in visible) or not signs_in(block.rows, ".@"):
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
