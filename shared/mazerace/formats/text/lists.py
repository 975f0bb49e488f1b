"""A list of rows in brackets: JSON, or the way Python, numpy and C write one."""

import re

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import ParsedGrid, quoted
from mazerace.formats.source import MAX_LINE, Source
from mazerace.formats.text.block import Block, Line, filled, numbered
from mazerace.formats.text.cells import draw, spell
from mazerace.maze import MAX_SIDE

_OPENING = re.compile(r"""[\[{](?=\s*+[\[{]\s*+[\w"'-])""")
_OPENING_OF_STRINGS = re.compile(r"""\[(?=\s*+["'][^"'\n]{2})""")
_GAP = r"[\s,]*+(?:(?://|#)[^\n]*+\s*+)*+"  # Commas and comments.
_ROW = re.compile(_GAP + r"""(?:[\[{](?P<cells>[^\[\]{}]*+)[\]}]|["'](?P<string>[^"'\n]++)["'])""")
_CLOSING = re.compile(_GAP + r"[\]}]")


def read(source: Source) -> ParsedGrid | None:
    text = source.text
    head = text[:MAX_LINE]
    if not (opening := _OPENING.search(head) or _OPENING_OF_STRINGS.search(head)):
        return None
    rows: list[str] = []
    lines: list[int] = []
    at, line = opening.end(), source.line_at(opening.end())
    while match := _ROW.match(text, at):
        row = match["string"] or match["cells"]
        line += text.count("\n", at, match.end() - len(row) - 1)
        if len(rows) == MAX_SIDE or len(row) > MAX_LINE:
            raise BadMaze(f"Line {line} makes the maze too large: each side must be 1 to {MAX_SIDE} squares.")
        rows.append(match["string"] or spell(_cells(row), line))
        lines.append(line)
        at, line = match.end(), line + row.count("\n")
    if not rows or not (closing := _CLOSING.match(text, at)):
        rest = text[at : at + 200].lstrip(" \t\n,")
        found = f"goes on with {quoted(rest.splitlines()[0])}" if rest else "ends"
        raise BadMaze(f"After line {line} the list {found}, where a row or a closing bracket belongs: correct it.")

    before, after = text[: opening.start()], text[closing.end() :]
    if second := _OPENING.search(text, closing.end()):
        raise BadMaze(f"Line {source.line_at(second.start())} starts a second list of rows: keep one maze to a file.")
    if len(after.rstrip()) > MAX_LINE:
        raise BadMaze(f"The list on line {lines[0]} is a small part of the file: save it in a file of its own.")
    block = Block(_remarks(before, 1), [], _remarks(after.rstrip(), source.line_at(closing.end())))
    return block.account_for_rest(draw(rows, lines, source.wall))


def _cells(row: str) -> list[str]:
    if "," in row:
        return row.rstrip().removesuffix(",").split(",")
    return re.findall(r"""'[^']*+'|"[^"]*+"|\S++""", row) if "'" in row or '"' in row else row.split()


def _remarks(text: str, first_line: int) -> list[Line]:
    return [line for line in filled(numbered(text.split("\n"), first_line)) if line.text.strip("{}() ")]
