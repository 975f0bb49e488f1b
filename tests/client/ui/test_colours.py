"""Racers stay apart for people who are colour blind."""

from itertools import combinations
from math import dist

import pytest

from mazerace.game.modes import MODES
from mazerace_client.ui.drawing.board.scenery import SCENERIES, scenery_for
from mazerace_client.ui.drawing.colours import from_table, nearest_in_table, parts
from mazerace_client.ui.drawing.theme import PALETTES

# From Machado, Oliveira and Fernandes (2009), at full severity. They apply to linear RGB.
VISIONS = {
    "usual": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "protanopia": ((0.152286, 1.052583, -0.204868), (0.114503, 0.786281, 0.099216), (-0.003882, -0.048116, 1.051998)),
    "deuteranopia": ((0.367322, 0.860646, -0.227968), (0.280085, 0.672501, 0.047413), (-0.011820, 0.042940, 0.968881)),
    "tritanopia": ((1.255528, -0.076749, -0.178779), (-0.078411, 0.930809, 0.147602), (0.004733, 0.691367, 0.303900)),
}
TO_XYZ = (0.4124, 0.3576, 0.1805), (0.2126, 0.7152, 0.0722), (0.0193, 0.1192, 0.9505)
WHITE = 0.9505, 1, 1.089
LEAST_DISTANCE = 20  # In CIELAB, where about 2 can just be told apart.


def times(matrix, vector):
    return [sum(a * b for a, b in zip(row, vector, strict=True)) for row in matrix]


def in_lab(colour, vision):
    linear = [((part / 255 + 0.055) / 1.055) ** 2.4 if part > 10 else part / 255 / 12.92 for part in parts(colour)]
    seen = [min(max(part, 0), 1) for part in times(VISIONS[vision], linear)]
    shares = [part / white for part, white in zip(times(TO_XYZ, seen), WHITE, strict=True)]
    x, y, z = (share ** (1 / 3) if share > 0.008856 else 7.787 * share + 16 / 116 for share in shares)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize("theme", ["dark", "light"])
def test_the_first_eight_seats_and_so_the_four_teams_stay_apart(theme, vision):
    seen = [in_lab(colour, vision) for colour in PALETTES[theme].racers[:8]]
    assert min(dist(*pair) for pair in combinations(seen, 2)) > LEAST_DISTANCE


def test_the_measure_finds_a_pair_that_looks_alike():
    red, green = 0xAF5F00, 0x5F8700
    assert dist(in_lab(red, "deuteranopia"), in_lab(green, "deuteranopia")) < LEAST_DISTANCE
    assert dist(in_lab(red, "usual"), in_lab(green, "usual")) > LEAST_DISTANCE


def test_no_trail_has_the_colour_of_the_shortest_way():
    for palette in (PALETTES["dark"], PALETTES["light"]):
        assert len({*palette.racers, palette.hint}) == 17


def test_a_colour_of_the_table_is_its_own_nearest():
    assert all(from_table(nearest_in_table(from_table(number))) == from_table(number) for number in range(16, 256))


def test_each_game_has_scenery_of_its_own_which_changes_from_race_to_race():
    owned = [{scenery_for(mode, race) for race in range(1, 7)} for mode in MODES]
    assert sum(map(len, owned)) == len(set().union(*owned)) == len(SCENERIES)
    assert all(scenery_for(mode, race) != scenery_for(mode, race + 1) for mode in MODES for race in range(1, 7))
