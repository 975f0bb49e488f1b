"""The `.map` files of the Moving AI pathfinding benchmarks."""

import re

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import Legend, ParsedGrid
from mazerace.formats.source import Source
from mazerace.formats.text.block import filled, is_remark, numbered
from mazerace.maze import check_size

_TYPE = re.compile(r"^[ \t]*+type[ \t]++octile\b", re.MULTILINE | re.IGNORECASE)
_HEADER = re.compile(r"\s++(height|width)\s++(\d{1,9})\s++(?!\1)(?:height|width)\s++(\d{1,9})\s++map\b", re.IGNORECASE)
_PREFACE = 4000


def read(source: Source) -> ParsedGrid | None:
    if not (kind := _TYPE.search(source.text, 0, _PREFACE)):
        return None
    first = source.line_at(kind.start())
    if not (header := _HEADER.match(source.text, kind.end())):
        raise BadMaze(f"Line {first} starts a Moving AI map, but `height N`, `width N` and `map` do not follow it.")
    rows, cols = int(header[2]), int(header[3])
    if header[1].lower() == "width":
        rows, cols = cols, rows
    check_size(rows, cols)

    last = source.line_at(header.end())
    below = filled(numbered(source.lines[last:], last + 1))
    found = {number: text.strip() for number, text in below[:rows]}
    found |= {number: text for number, text in below[rows:] if not is_remark(text)}
    if len(found) != rows:
        raise BadMaze(f"The header from line {first} promises {rows} rows, but {len(found)} follow: correct either.")
    # Here G is ground, S is swamp, T is trees and W is water, so no letter marks an end.
    legend = Legend(source.wall, walls="@OTW", floor=".GS", marks=False)
    for number, row in found.items():
        if len(row) != cols:
            raise BadMaze(f"Line {number} has {len(row)} squares, but the header promises {cols}: correct either.")
    return ParsedGrid(rows, cols, b"".join(legend.read(row, number) for number, row in found.items()), list(found))
