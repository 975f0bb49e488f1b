"""Posts and walls, `+--+` or `o---o`. Cell r,c becomes square 2r+1,2c+1."""

import re

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import EXIT, ROUTE_SIGNS, START, Legend, ParsedGrid, having, overlay, quoted
from mazerace.formats.source import Source
from mazerace.formats.text.block import Line, find_block
from mazerace.maze import WALL, check_size

_POSTS = "+o"
_FENCE = re.compile(r"\s*+([+o])(?=.*-)(?:[^+o|]{1,8}+\1)++\s*+")


def read(source: Source) -> ParsedGrid | None:
    if "-" not in source.text or not (block := find_block(source.lines, _FENCE.fullmatch, _resembles)):
        return None
    if len(block.rows) == 1:
        return None
    if not any(row.text.strip() for row in block.rows[1::2]) and any("|" in row.text for row in block.rows):
        block.close_gaps()
    block.dedent()
    top = block.rows[0].text.rstrip()
    pitch = top.find(top[0], 1)
    if top[0] not in _POSTS or pitch < 2 or len(top) % pitch != 1:
        raise _misplaced(block.rows[0])
    if len(block.rows) % 2 == 0:
        raise BadMaze(
            f"Line {block.rows[-1].number} ends the maze, but a line of posts and one of cells must alternate."
        )
    rows, cols = len(block.rows), len(top) // pitch * 2 + 1
    check_size(rows, cols)

    floor = " .*" + ROUTE_SIGNS
    across, down = Legend(source.wall, walls="-", floor=floor), Legend(source.wall, walls="|", floor=floor)
    squares = b"".join(
        _cells(_padded(line, top), pitch, down) if index % 2 else _fence(_padded(line, top), pitch, across)
        for index, line in enumerate(block.rows)
    )
    return block.account_for_rest(ParsedGrid(rows, cols, squares, [line.number for line in block.rows]))


def _resembles(text: str, fence: str) -> bool:
    return text.lstrip().startswith(("|", "+-", "o-", "+ ")) or text.rstrip().endswith(("|", "-+", "-o"))


def _padded(line: Line, top: str) -> Line:
    """The posts give the width, so a short line has only lost the spaces of its open end."""
    text = line.text.rstrip()
    if len(text) > len(top):
        raise _misplaced(line)
    return Line(line.number, text.ljust(len(top)))


def _fence(line: Line, pitch: int, legend: Legend) -> bytes:
    posts = line.text[::pitch]
    if posts.strip(_POSTS + "- ") or not posts.strip("- "):
        raise _misplaced(line)
    return _weave(bytes([WALL]) * len(posts), _between(line, pitch, legend))


def _cells(line: Line, pitch: int, legend: Legend) -> bytes:
    inside = _between(line, pitch, legend)
    if WALL in inside:
        raise _misplaced(line)
    return _weave(legend.read(line.text[::pitch], line.number), inside)


def _between(line: Line, pitch: int, legend: Legend) -> bytes:
    """A square for each stretch between two posts, which must be all wall or all open."""
    layers = [legend.read(line.text[offset::pitch], line.number) for offset in range(1, pitch)]
    squares = overlay(layers, len(layers[0]))
    if len({having(layer, WALL) for layer in layers}) > 1:
        raise _misplaced(line)
    if sum(having(layer, START | EXIT).count(1) for layer in layers) > having(squares, START | EXIT).count(1):
        raise BadMaze(
            f"Line {line.number} has several letters in one cell: keep one, S for the start or E for an exit."
        )
    return squares


def _weave(at_posts: bytes, between: bytes) -> bytes:
    row = bytearray(len(at_posts) + len(between))
    row[::2], row[1::2] = at_posts, between
    return bytes(row)


def _misplaced(line: Line) -> BadMaze:
    return BadMaze(
        f"Line {line.number} ({quoted(line.text.strip())}) does not line up with evenly spaced posts: "
        "draw each wall whole, from post to post."
    )
