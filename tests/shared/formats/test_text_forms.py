"""One maze, written in every way that people and programs write it, and the files that must be refused."""

from io import BytesIO

import pytest

from mazerace import BadMaze, formats
from mazerace.formats import source
from mazerace.formats.text import plain

MAZE = "S#.E\n.#.#\n....\n"
MATRIX = "S 1 0 E\n0 1 0 1\n0 0 0 0\n"
CSV = MATRIX.replace(" ", ",")
WALLED = "#####\nS # E\n#   #\n#####\n"
POSTS = "+--+--+\n|S |E |\n+  +  +\n|     |\n+--+--+\n"


def reading(text, **flags):
    return formats.read(BytesIO(text if isinstance(text, bytes) else text.encode()), **flags)


def seen(text, **flags):
    """The maze that `text` is read as, drawn plainly."""
    return plain.write(reading(text, **flags).maze).decode()


def refusal(text, **flags):
    with pytest.raises(BadMaze) as caught:
        reading(text, **flags)
    return str(caught.value)


SPELLINGS = {
    "characters": MAZE,
    "lower case": MAZE.lower(),
    "stars": "A*.B\n.*.*\n....",
    "blocks": "P█ F\n █ █\n    ",
    "two wide": "S ##   G\n  ##  ##\n        \n",
    "two wide, dotted": "SS##..EE\n..##..##\n........\n",
    "two blocks wide": "S.██..E.\n..██..██\n........\n",
    "spaced": "S # . E\n. # . #\n. . . .\n",
    "route of X": "S#XE\nX#X#\nXXX.\n",
    "route of plus": "S#+E\n+#+#\n+++ \n",
    "route of stars": "S#*E\n*#*#\n***.\n",
    "route of arrows": "S#>E\nv#^#\n>>^.\n",
    "numbers": "3 4\n0 1 0 0\n0 1 0 1\n0 0 0 0\n0 0 0 3\n",
    "numbers on one line": "3 4 0 1 0 0 0 1 0 1 0 0 0 0 0 0 0 3",
    "numbers a line each": "\n".join("34010001010000" + "0003"),
    "numbers with packed rows": "3 4\n0100\n0101\n0000\n0 0\n0 3\n",
    "numbers from a spreadsheet": "3,4,,\n0,1,0,0\n0,1,0,1\n0,0,0,0\n0,0,0,3\n",
    "matrix": MATRIX,
    "packed": MATRIX.replace(" ", ""),
    "commas": CSV,
    "commas and spaces": MATRIX.replace(" ", ", "),
    "tabs": MATRIX.replace(" ", "\t"),
    "semicolons and an empty row": "S;1;0;E;\n0;1;0;1;\n0;0;0;0;\n;;;;\n",
    "a stray blank line": CSV.replace("\n", "\n\n", 1),
    "quoted": '"S","1","0","E"\n"0","1","0","1"\n"0","0","0","0"\n',
    "decimals": "S,1.0,0.0,E\n0.0,1.00,0.,1e0\n0.0,0.0,0.0,0.000000000000000000e+00\n",
    "full-width": "S，１，０，E\n0，1，0，1\n0，0，0，0\n",
    "characters in cells": "S,#,.,E\n.,#,.,#\n.,.,.,.\n",
    "placed at B2": ",,,,\n,S,1,0,E\n,0,1,0,1\n,0,0,0,0\n",
    "numbered heading": "0,1,2,3\n" + CSV,
    "lettered heading": "A,B,C,D\n" + CSV,
    "named heading": "c1,c2,c3,c4\n" + CSV,
    "pandas": ",0,1,2,3\n0,S,1,0,E\n1,0,1,0,1\n2,0,0,0,0\n",
    "printed pandas": "   0  1  2  3\n0  S  1  0  E\n1  0  1  0  1\n2  0  0  0  0\n",
    "R": '"","V1","V2","V3","V4"\n"1","S",1,0,"E"\n"2",0,1,0,1\n"3",0,0,0,0\n',
    "sep line": "sep=,\n" + CSV,
    "JSON": '[["S",1,0,"E"],[0,1,0,1],[0,0,0,0]]',
    "JSON strings": '[\n  "S10E",\n  "0101",\n  "0000"\n]',
    "Python strings": "maze = ['S# E', ' # #', '    ']",
    "JSON object": '{"maze": [["S",1,0,"E"],[0,1,0,1],[0,0,0,0]]}',
    "Python": "maze = [\n    ['S', 1, 0, 'E'],  # top\n    [0, 1, 0, 1],\n    [0, 0, 0, 0],\n]\n",
    "Python characters": "[['S', '#', ' ', 'E'], [' ', '#', ' ', '#'], [' ', ' ', ' ', ' ']]",
    "printed rows": "['S', 1, 0, 'E']\n[0, 1, 0, 1]\n[0, 0, 0, 0]\n",
    "numpy": "[['S' '1' '0' 'E']\n ['0' '1' '0' '1']\n ['0' '0' '0' '0']]",
    "C": "char maze[3][4] = {{'S',1,0,'E'},\n{0,1,0,1},\n{0,0,0,0}};",
    "numbered picture": "   0 1 2 3\n0  S # X E\n1  X # X #\n2  X X X .\n",
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_is_the_same_maze(text):
    assert seen(text) == MAZE


SAVINGS = {
    "Windows": lambda text: text.replace("\n", "\r\n"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "double spaced": lambda text: text.replace("\n", "\r\r\n"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "GB18030": lambda text: f"迷宫\n{text}".encode("gb18030"),
    "blank lines around": lambda text: f"\n \n{text}\n\n\t\n",
    "indented": lambda text: "".join(f"    {line}" for line in text.splitlines(keepends=True)),
    "indented with tabs": lambda text: "".join(f"\t{line}" for line in text.splitlines(keepends=True)),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "hard spaces": lambda text: text.replace(" ", "\xa0"),
    "Markdown": lambda text: f"# My maze\n\n```text\n{text}```\n\nHave fun!\n",
}
SAMPLES = {
    "characters": MAZE,
    "walled": WALLED,
    "at signs": "@@#@\n#@#@\n#@@@\n",
    "matrix": MATRIX,
    "csv": CSV,
    "numbers": SPELLINGS["numbers"],
    "list": "[[0, 1, 0],\n [0, 0, 0]]\n",
    "posts": POSTS,
    "Moving AI": "type octile\nheight 2\nwidth 3\nmap\n.@.\nGST\n",
}
TITLES = [
    "Level 1",
    "Maze #3",
    "TEST",
    "STAGE 10",
    "A maze",
    "Map 1.",
    "*** Best maze ***",
    "Title\n=====",
    "No. 7",
    "B\n",
]


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
@pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)
def test_how_a_file_was_saved_changes_nothing(text, saved):
    assert seen(saved(text)) == seen(text)


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)
def test_a_title_changes_nothing(text, title):
    assert seen(f"{title}\n{text}") == seen(text)


@pytest.mark.parametrize("size", ["3 4", "4 3", "3x4", "3,4"])
@pytest.mark.parametrize("text", [MAZE, MATRIX, "0 1 0 0\n0 1 0 1\n0 0 0 0\n", "0100\n0101\n0000\n"])
def test_a_size_line_changes_nothing(text, size):
    assert seen(f"{size}\n{text}") == seen(text)


@pytest.mark.parametrize("size", ["10", "10 10"])
@pytest.mark.parametrize("row", ["0" * 10, "0 " * 10, "." * 10])
def test_a_size_of_ones_and_noughts_is_no_row(size, row):
    maze = reading(f"{size}\n" + f"{row}\n" * 10).maze
    assert (maze.rows, maze.cols) == (10, 10)


@pytest.mark.parametrize(
    ("text", "maze", "said"),
    [
        ("@@#@\n#@#@\n#@@@", "S.#.\n#.#.\n#..E\n", ""),
        ("%%%%%\n%PG %\n%%%.%\n%%%%%", "#####\n#S..#\n###E#\n#####\n", "Pacman"),
        (POSTS, "#####\n#S#E#\n#.#.#\n#...#\n#####\n", ""),
        ("o---o---o\n        |\no---o   o\n|\no---o---o", "#####\nS...#\n###.#\n#...E\n#####\n", "gap in the edge"),
        ("+ S+--+\n|     |\n+--+ E+", "#S###\n#...#\n###E#\n", ""),
        (SAMPLES["Moving AI"], "S#.\n.E#\n", "first open square"),
        ("# ###\n#   #\n### #", "#S###\n#...#\n###E#\n", "start 0,1 (a gap in the edge)"),
        ("#####\n#   #\n#####", "#####\n#S.E#\n#####\n", "exit 1,3 (the last open square)"),
        ("## ##\n#S  #\n#####", "##E##\n#S..#\n#####\n", "exit 0,2"),
        ("S..\n.\n..E", "S..\n.##\n..E\n", "Filled line 2"),
        (" S\n# ###\n#   E\n#####", ".S###\n#.###\n#...E\n#####\n", "Filled line 1"),
        ("#S#\n   \n#E#", "#S#\n...\n#E#\n", ""),
        ("E.S.E", "E.S.E\n", ""),
        ("#*#\nS.E\n*#*", "###\nS.E\n###\n", "each of # * as wall"),
        ("[[0. 1.]\n [0. 0.]]", "S#\n.E\n", "Assumed"),
        ("array([[0, 1],\n       [0, 0]], dtype=int8)", "S#\n.E\n", "Assumed"),
        (",0,1,2\n0,0,1,0\n1,0,0,0", "S#.\n..E\n", "row numbers"),
    ],
)
def test_what_is_assumed_is_said(text, maze, said):
    assumed = " ".join(reading(text).assumed)
    assert seen(text) == maze
    assert said in assumed if said else not assumed


@pytest.mark.parametrize(
    ("text", "wall"),
    [
        ("S 0 1 E\n1 0 1 0\n1 1 1 1", "0"),
        ("S 1 2 E\n2 1 2 1\n2 2 2 0", "1"),
        ("3 4\n1 0 1 1\n1 0 1 0\n1 1 1 1\n0 0 0 3", "0"),
        ("SX.E\n.X.X\n....", "X"),
        ("Level one\nSWOE\nOWOW\nOOOO", "W"),
        ("S,W,_,E\n_,W,_,W\n_,_,_,_", "W"),
        ("S W _ E\n_ W _ W\n_ _ _ _", "W"),
        ("S#@E\n@#@T\n@@@@", "#T"),
        ("S🧱🟩E\n🟩🧱🟩🧱\n🟩🟩🟩🟩", "🧱"),
    ],
)
def test_the_wall_flag_settles_other_characters(text, wall):
    assert seen(text, wall=wall) == MAZE


def test_pairs_of_blocks_are_not_taken_for_chinese():
    assert reading(("██.." * 5 + "██\n") * 5).maze.cols == 11


def test_flags_overrule_marks():
    assert seen("S.S\n.#E", start=(1, 0), exits=[(0, 1), (0, 2)]) == ".EE\nS#.\n"


@pytest.mark.parametrize(
    ("ends", "said"),
    [
        ("3 0 0 3", "The start is outside the maze"),
        ("0 1 0 3", "The start is a wall"),
        ("0 0 -1 3", "The exit is outside the maze"),
        ("0 0 1 3", "The exit is a wall"),
    ],
)
def test_each_bad_end_has_its_own_message(ends, said):
    assert refusal(f"3 4\n0 1 0 0\n0 1 0 1\n0 0 0 0\n{ends}").startswith(said)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["empty"]),
        (" \n\n", ["empty"]),
        ("Shopping list\neggs, flour, tea", ["Line 1", "--wall"]),
        (b"\x0e\x08\x00\xff\xfe", ["UTF-8"]),
        ("##?##\nS...E\n#####", ["Line 1", "'?'", "--wall"]),
        ("#####\nS.?.E\n#####", ["Line 2", "'?'", "--wall"]),
        ("#####\nS...E\n##hmm##\n#####", ["Line 3"]),
        ("#####\nS\t\tE\n#####", ["Line 2", "'\\t'"]),
        ("#####\nS.X.E\n#####", ["Line 2", "'X'", "--wall"]),
        ("┌───┐\nS   E\n└───┘", ["box-drawing", "redraw"]),
        (" _ _ \n|_  |\n|_ _|", ["underscores", "redraw"]),
        ("B\n#####\nS...E\n#####", ["Line 1", "title"]),
        ("1\n0 1 0\n0 0 0", ["Line 1", "title"]),
        ("  01234\n0 #####\n1 S   E\n2 #####", ["Line 3", "2 squares"]),
        ("0 1 0\n1 1 1\n2 0 0", ["Line 3", "'2'"]),
        ("0 1 0\n0 0 0\n0 0\n1 1", ["Line 3", "start and exit"]),
        ("S.S\n..E", ["more than one start", "line 1", "--start"]),
        ("S#\n##", ["--exit"]),
        (f"{MAZE}\n{MAZE}", ["Line 4", "blank"]),
        (f"4 4\n{MAZE}", ["Line 1", "3x4"]),
        ("Start: (1, 1)\n####\n#..#\n#.##", ["Line 1", "--start and --exit"]),
        ('{"maze": [[0, 0], [0, 0]], "start": [1, 0]}', ["Line 1", "--start and --exit"]),
        ("s;NaN;e\n0;0;0", ["Line 1", "'NaN'"]),
        ("s;;e\n0;0;0", ["Line 1", "empty cell"]),
        ("0,1\n0,0\n\n0,0\n1,0", ["Line 3", "blank"]),
        ("0,1,NaN\n0,0,0", ["Line 1", "'NaN'"]),
        ("0,1,0\n0,0,#N/A", ["Line 2", "'#N/A'"]),
        ("0,1,0\n0,,0\n0,0,0", ["Line 2", "empty cell"]),
        (",1,0\n0,0,0", ["Line 1", "empty cell"]),
        ("0 1 0\n0 2 0\n0 0 0", ["Line 2", "'2'", "--wall"]),
        ("0 0.5\n0 0", ["Line 1", "'0.5'"]),
        ("11111\n1   1\n11111", ["Line 2", "alike"]),
        ("1 1 1\n1   1\n1 1 1", ["Line 2", "empty cell"]),
        ("3 4\n0 1 0 0\n0 1 0", ["Line 1", "16 numbers"]),
        ("2 2\n0 2\n0 0\n0 0 1 1", ["Line 2", "'2'"]),
        ("[[0, 1], [0, null]]", ["Line 1", "'null'"]),
        ("[[0 1 ... 0]\n ...\n [0 0 ... 0]]", ["Line 1", "'...'"]),
        ("[[0, 1],\n [0, 0]", ["line 2", "closing bracket"]),
        ("[[[0, 1]], [[0, 0]]]", ["Line 1", "second list"]),
        ("+--+--+\n|S  |E|\n+--+--+", ["Line 2", "posts"]),
        ("+--+--+\n|S  E |\n+- +--+", ["Line 3", "posts"]),
        ("+--+--+\n|S    |\n+--+  +\n|   E |", ["Line 4"]),
        ("+--+\n|S |\n|  |\n| E|\n+--+", ["Line 3", "posts"]),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n..", ["3 rows"]),
        ("0 0 0 1 1 1\n0 1 0 1 0 1\n0 2 1 0 0 1\n1 0 0 0 1 1", ["Line 3", "'2'"]),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(text, words):
    said = refusal(text)
    assert all(word in said for word in words), said


@pytest.mark.parametrize(
    "text",
    [
        "900000 900000\n0 0",
        "type octile\nheight 900000\nwidth 900000\nmap\n",
        "." * 4002,
        ".\n" * 4002,
        "0," * 4002,
        "0\n" * 4002,
        "." * 10**6,
        "#\n" * 10**6,
        "[" + "[0]," * 4002 + "]",
        "+-" * 2001 + "+\n|\n" + "+-" * 2001 + "+",
    ],
    ids=lambda text: f"{text[:8]!r}x{len(text)}",
)
def test_a_maze_past_the_limit_is_refused(text):
    assert "4001" in refusal(text)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(source.MAX_BYTES + 1)
    with pytest.raises(BadMaze, match="100 MB"):
        formats.load(tmp_path / "huge.txt")


def test_a_stream_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 10)
    assert "too large" in refusal("." * 11)


@pytest.mark.parametrize("name", ["missing.txt", "."])
def test_a_file_that_cannot_be_opened_is_refused(tmp_path, name):
    with pytest.raises(BadMaze, match="Cannot read"):
        formats.load(tmp_path / name)
