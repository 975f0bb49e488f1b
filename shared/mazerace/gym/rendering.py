"""Draw an observation, as text or as pixels."""

from typing import NamedTuple

import numpy as np

from mazerace.game.terrain import KNOWN_FLOOR, KNOWN_WALL, TRAIL, UNSEEN
from mazerace.gym import observations as o
from mazerace.gym.observations import Grid, Observation

_LARGEST_SQUARE, _LONGEST_SIDE = 16, 1024  # pixels


class _Look(NamedTuple):
    character: str
    colour: tuple[int, int, int]


_YOU = _Look("@", (255, 255, 255))
_SQUARES = {
    UNSEEN: _Look("?", (12, 12, 20)),
    KNOWN_FLOOR: _Look(" ", (52, 56, 72)),
    KNOWN_WALL: _Look("#", (140, 148, 176)),
    TRAIL: _Look(".", (48, 84, 124)),
}
_MARKS = {
    o.GOAL: _Look("G", (64, 208, 112)),
    o.A_COIN: _Look("o", (240, 200, 64)),
    o.A_GEM: _Look("*", (80, 220, 232)),
    o.A_BOX: _Look("b", (176, 124, 72)),
    o.RIVAL: _Look("r", (200, 120, 240)),
    o.HUNTER: _Look("H", (240, 64, 64)),
    o.PREY: _Look("p", (248, 148, 48)),
}


def as_text(observation: Observation) -> str:
    return "".join("".join(look.character for look in row) + "\n" for row in _looks(observation))


def as_pixels(observation: Observation) -> Grid:
    """Rows, columns, and red, green and blue."""
    colours = np.array([[look.colour for look in row] for row in _looks(observation)], np.uint8)
    side = min(_LARGEST_SQUARE, _LONGEST_SIDE // max(observation["map"].shape))
    return colours.repeat(side, axis=0).repeat(side, axis=1)


def _looks(observation: Observation) -> list[list[_Look]]:
    looks = [
        [_MARKS.get(mark) or _SQUARES[square] for square, mark in zip(squares, marks, strict=True)]
        for squares, marks in zip(observation["map"].tolist(), observation["marks"].tolist(), strict=True)
    ]
    row, col = observation["position"]
    looks[row][col] = _YOU
    return looks
