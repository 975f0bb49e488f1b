"""Text whose meaning comes from its shape, walls listed by cell, and forms that are refused by name."""

import pytest

from tests.shared.formats.test_text_forms import SAVINGS, reading, refusal, seen

MAZE = "#S#####\n#...#.#\n###.#.#\n#.....#\n#.###.#\n#.#...#\n#####E#\n"


def spelt(signs, between=""):
    rows = MAZE.translate(str.maketrans("#.SE", signs)).split("\n")[:-1]
    return "".join(between.join(row) + "\n" for row in rows)


def cells():
    """Each cell's row and column, and whether it has a wall to the north, east, south and west."""
    rows = MAZE.split()
    for row in range(3):
        for col in range(3):
            steps = ((0, 1), (1, 2), (2, 1), (1, 0))
            yield row, col, [int(rows[2 * row + down][2 * col + right] == "#") for down, right in steps]


SUMS = [sum(wall << bit for bit, wall in enumerate(walls)) for _, _, walls in cells()]
HEX = "".join("{:X}{:X}{:X}\n".format(*SUMS[at : at + 3]) for at in (0, 3, 6))
NUM = "".join(f"{col} {2 - row} {n} {e} {s} {w}\n" for row, col, (n, e, s, w) in cells())
PYAMAZE = "  cell  ,E,W,N,S\n" + "".join(
    f'"({row + 1}, {col + 1})",{1 - e},{1 - w},{1 - n},{1 - s}\n' for row, col, (n, e, s, w) in cells()
)
FORMS = {
    "X and dots": spelt("X.SE"),
    "x and spaces": spelt("x SE"),
    "X and O": spelt("XOAB"),
    "unknown letters": spelt("KLSE"),
    "dashes, spaced": spelt("#---", " "),
    "emoji": spelt("⬛⬜🟩🟥"),
    "light emoji as wall": spelt("🌲⬛🐭🧀"),
    "X as the exit": spelt("#.SX"),
    "X in cells": spelt("XOSE", ","),
    "2 and 3": spelt("1023", ","),
    "rows of C": "".join(f"{{{row}}},\n" for row in spelt("1000", ",").split()),
    "rows of C, each in quotes": "".join(f'"{{{row}}},"\n' for row in spelt("1000", ",").split()),
    "rows of C, each cell in quotes": "".join(f'"{{{row}}}",""\n' for row in spelt("1000", '","').split()),
    "rows in quotes": "".join(f'"{row}"\n' for row in spelt("1000", ",").split()),
    "hex": HEX,
    "sums": "".join("{} {} {}\n".format(*SUMS[at : at + 3]) for at in (0, 3, 6)),
    "num": NUM,
    "pyamaze": PYAMAZE,
    "pyamaze with another column": PYAMAZE.replace("\n", ",note\n"),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_form_is_the_same_maze_however_it_was_saved(text):
    assert seen(text) == seen(f"Level 1\n{text}") == MAZE
    for name, saved in SAVINGS.items():
        if text.isascii() or name != "GB18030":
            assert seen(saved(text)) == MAZE, name


def test_the_ends_may_follow_hex_digits():
    maze = reading(f"{HEX}\n0,0\n2,1\nESE\n").maze
    assert (maze.start, maze.exits) == ((1, 1), ((3, 5),))


def test_a_row_that_lost_its_spaces_keeps_its_door():
    assert seen("#####\n    #\n#\n#####") == "#####\nS...#\n#...E\n#####\n"


@pytest.mark.parametrize("text", ["######\nS....E\n######\n", "S.##.E\n..##..\n......\n"])
def test_walls_that_pair_up_by_chance_are_not_halved(text):
    assert seen(text) == text


@pytest.mark.parametrize("text", [spelt("0111", ","), spelt("01SE", " "), spelt("0123")])
def test_a_matrix_with_1_as_floor_gets_advice_that_works(text):
    assert "--wall 0" in refusal(text)
    assert seen(text, wall="0") == MAZE


def test_ones_that_lead_from_corner_to_corner_may_be_floor():
    assert "--wall 0" in refusal("1 0 0 0\n1 1 0 1\n0 1 0 0\n1 1 1 1")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('<?xml version="1.0"?>\n<svg>\n<line x1="2" y1="2"/>\n</svg>', "SVG"),
        ("%PDF-1.4\n", "PDF"),
        (b"PK\3\4\0", "spreadsheet"),
        (bytes(range(16)) * 16, "micromouse"),
        ("┌─┬─┐\n│ │ │\n└───┘", "box-drawing"),
        (" _ _ \n|_  |\n|_ _|", "underscores"),
        (" - - \n|S|E|\n     \n|. .|\n - - ", "no posts"),
    ],
)
@pytest.mark.parametrize("wall", [None, "|_"])
def test_a_form_that_is_not_read_is_named(text, words, wall):
    said = refusal(text, wall=wall)
    assert words in said
    assert "--wall" not in said


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (NUM.replace("0 2 0 0 1 1", "0 2 0 1 1 1"), "disagree"),
        (NUM.replace("0 2 0 0 1 1\n", ""), "each cell once"),
        (PYAMAZE + '"(4, 1)",1,0\n', "Line 11"),
        ("KLKLK\nLLKKL\nKLLKL\nLKLLK", "either may be wall"),
    ],
)
def test_a_doubtful_list_or_grid_is_refused(text, words):
    assert words in refusal(text)
