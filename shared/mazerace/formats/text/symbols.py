"""Work out what unfamiliar symbols stand for, from how often and where they occur."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mazerace.errors import BadMaze
from mazerace.formats.parsed_grid import EXIT, EXIT_LETTERS, MARKS, START, START_LETTERS, Legend, quoted
from mazerace.formats.text import shape

_SURE_WALLS = "#█▓■🧱"
_LIKELY_WALLS = _SURE_WALLS + "Xx*%@Ww1"
_LIKELY_FLOORS = " .-_·0⬜□░"
_STARTS = START_LETTERS + "2@M🟩🟢🐭🐁🏃🚶"
_EXITS = EXIT_LETTERS + "3$XxC🟥🔴🧀🏁🚩🚪"


class Meanings(NamedTuple):
    legend: Legend
    assumed: list[str]


def work_out(rows: Sequence[str], first_line: int) -> Meanings | None:
    """For rows of two symbols and two ends at most. Raises BadMaze if either symbol may be the wall."""
    counts = _count(rows)
    common = [sign for sign, count in counts.most_common(2) if count > 1]
    if len(common) < 2 or len(rows) < 3 or len(set(map(len, rows))) > 1 or len(rows[0]) < 3:
        return None
    rest = {sign: count for sign, count in counts.items() if sign not in common}
    ends = _odd_ends(rest)
    if any(sign not in MARKS and sign not in ends for sign in rest):
        return None
    wall, floor = _wall_and_floor("".join(rows), len(rows[0]), common, first_line)
    legend = Legend(None, walls=wall, floor=floor)
    return Meanings(legend, [f"Took {quoted(wall)} as wall and {quoted(floor)} as floor.", *_add(legend, ends)])


def add_odd_ends(legend: Legend, rows: Sequence[str], wall: str) -> list[str]:
    """Teach `legend` the symbols that stand in for missing end letters, and say which they are."""
    text = "".join(rows)
    if all(any(sign in text for sign in letters if sign not in wall) for letters in (START_LETTERS, EXIT_LETTERS)):
        return []
    others = {sign: count for sign, count in _count(rows).items() if sign not in wall}
    floor = max(others, key=others.__getitem__, default="")
    return _add(legend, _odd_ends({sign: count for sign, count in others.items() if sign not in floor + " ."}))


def _count(rows: Sequence[str]) -> Counter[str]:
    """Removing each symbol in turn is far quicker than visiting every square, and a maze has only a few."""
    text, counts = "".join(rows), Counter[str]()
    while text and len(counts) < 8:
        rest = text.replace(text[0], "")
        counts[text[0]], text = len(text) - len(rest), rest
    return counts + Counter(text)


def _odd_ends(rare: dict[str, int]) -> dict[str, int]:
    """The marks of just two symbols that occur once each, leaving out those that are end letters anyway."""
    if list(rare.values()) != [1, 1] or any(
        sign.isascii() and not sign.isalnum() and sign not in "@$" for sign in rare
    ):
        return {}
    start, end = sorted(rare, key=lambda sign: ((sign in _EXITS) - (sign in _STARTS), sign if sign.isdigit() else ""))
    if start in EXIT_LETTERS or end in START_LETTERS:
        return {}
    return {sign: mark for sign, mark in ((start, START), (end, EXIT)) if sign not in MARKS}


def _add(legend: Legend, ends: dict[str, int]) -> list[str]:
    for sign, mark in ends.items():
        legend.add(sign, mark)
    named = " and ".join(f"{quoted(sign)} as the {'start' if mark == START else 'exit'}" for sign, mark in ends.items())
    return [f"Took {named}; choose otherwise with --start and --exit."] if ends else []


def _wall_and_floor(text: str, cols: int, common: list[str], line: int) -> tuple[str, str]:
    first, second = common
    pairs = ((first, second), (second, first))
    by_custom = [
        (wall, floor)
        for wall, floor in pairs
        if (wall in _LIKELY_WALLS and floor not in _LIKELY_WALLS) or (floor in " .⬜□░" and wall not in _LIKELY_FLOORS)
    ]
    by_shape = [
        (wall, floor)
        for wall, floor in pairs
        if shape.are_corridors(_where(text, wall, 0), cols)
        or (wall not in _LIKELY_FLOORS and floor not in _LIKELY_WALLS and _runs_round(text, wall, cols))
    ]
    if by_custom and by_custom[0][0] in _SURE_WALLS:
        return by_custom[0]
    if len(choices := {*by_custom, *by_shape}) == 1:
        return choices.pop()
    raise BadMaze(
        f"The grid from line {line} is drawn in {quoted(first)} and {quoted(second)}, and either may be wall: "
        "name the wall characters with --wall."
    )


def _runs_round(text: str, sign: str, cols: int) -> bool:
    """Whether `sign` fills the edge but for two doors, and leaves room inside. In an open field, floor fills both."""
    layer = _where(text, sign, 1)
    edge = shape.rim(layer, cols)
    inside = len(layer) - len(edge)
    return edge.count(0) <= 2 and 2 * (layer.count(0) - edge.count(0)) >= inside


def _where(text: str, sign: str, value: int) -> bytes:
    """`value` for each `sign`, and its opposite for the rest."""
    plain = text.replace(sign, "\0").encode("ascii", "replace")
    return plain.translate(bytes([value] + [1 - value] * 255))
