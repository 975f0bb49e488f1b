"""`mazerace solve` and `mazerace generate`, through the real command."""

import json
import os
import subprocess

import pytest
from PIL import Image

import mazerace
from tests.shared.formats.drawing import draw, walled_maze
from tests.support.terminal import CTRL_C, ENTER, MAZERACE, Terminal

MAZE = "S#.E\n.#.#\n....\n"
SOLVED = """\
Maze of 3x4 squares, start 0,0, exit 0,3

   0 1 2 3
0  S # . E
1  . # . #
2  . . . .

A shortest way to the exit at 0,3 takes 7 steps.

   0 1 2 3
0  S # X E
1  X # X #
2  X X X .

From start to exit, as (row,column):
(0,0) (1,0) (2,0) (2,1) (2,2) (1,2) (0,2) (0,3)
"""


def run(*args, given="", **options):
    return subprocess.run([MAZERACE, *map(str, args)], input=given, capture_output=True, text=True, **options)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "maze.txt"
    path.write_text(MAZE)
    return path


def test_it_draws_the_route_on_the_picture_that_it_was_given(tmp_path):
    maze, photo, solved = walled_maze(5, 6, seed=1), tmp_path / "photo.jpg", tmp_path / "solved.jpg"
    draw(maze, caption=True).save(photo)
    done = run("solve", photo, "--output", solved, "--json")
    assert json.loads(done.stdout)["steps"] == len(mazerace.solve(maze)) - 1
    with Image.open(photo) as before, Image.open(solved) as after:
        assert (after.format, after.size) == ("JPEG", before.size)
    assert "coloured" in run("solve", solved).stderr


def test_it_shows_the_maze_the_route_and_the_coordinates(file):
    done = run("solve", file)
    assert (done.returncode, done.stdout, done.stderr) == (0, SOLVED, "")


def test_json_is_alone_on_standard_output():
    done = run("solve", "--json", "--method", "dfs", "--animate", given="0 0\n0 0")
    assert json.loads(done.stdout) == {
        "rows": 2,
        "cols": 2,
        "start": [0, 0],
        "exits": [[1, 1]],
        "method": "dfs",
        "solvable": True,
        "steps": 2,
        "path": [[0, 0], [1, 0], [1, 1]],
    }
    assert "Assumed start 0,0" in done.stderr
    assert "Skipped the animation" in done.stderr


def test_no_way_out_exits_with_1():
    done = run("solve", "-", "--json", given="S#E")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["solvable"], answer["steps"], answer["path"]) == (1, False, None, [])
    assert "no way out" in done.stderr


@pytest.mark.parametrize(
    ("flags", "given", "words"),
    [
        (["--start", "-1,0"], MAZE, "The start is outside the maze"),
        (["--exit", "here"], MAZE, "'--exit'"),
        (["--output", "maze.jpg"], MAZE, ".txt or .png"),
        ([], "###\nS\x1b[2JE\n###", "Line 2"),
    ],
)
def test_bad_input_is_one_safe_sentence(flags, given, words):
    done = run("solve", *flags, given=given)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert done.stderr.removesuffix("\n").isprintable()


@pytest.mark.parametrize("flags", [[], ["--start", "18,36"]], ids=["two ends", "start on the exit"])
def test_what_it_prints_can_be_solved_again(flags):
    printed = run("solve", *flags, given=run("generate", "--seed", 7).stdout).stdout
    assert run("solve", given=printed).stdout == printed


def test_a_large_maze_gets_a_summary():
    done = run("solve", given="@" * 2000)
    assert "1999 steps" in done.stdout
    assert "--output" in done.stdout
    assert len(done.stdout) < 300


@pytest.mark.parametrize("ending", ["txt", "PNG"])
def test_both_commands_write_what_loads_again(tmp_path, ending):
    made, solved = tmp_path / f"made.{ending}", tmp_path / f"solved.{ending}"
    run("generate", "--size", "6x8", "--style", "scatter", "--loops", 0, "--seed", 7, "--output", made)
    run("solve", made, "--output", solved)
    assert made.read_bytes() != solved.read_bytes()
    assert mazerace.load(made) == mazerace.load(solved) == mazerace.generate((6, 8), "scatter", 0, 7)


def test_solving_never_replaces_the_maze_itself(file):
    done = run("solve", file, "--output", file.parent / "." / file.name)
    assert (done.returncode, file.read_text()) == (2, MAZE) and "another name" in done.stderr


def test_generate_tells_the_seed_that_it_chose():
    first = run("generate")
    assert run("generate", "--seed", first.stderr.split()[-1].rstrip(".")).stdout == first.stdout


@pytest.mark.unix("Windows has no limit on a file's size")
def test_a_failed_write_leaves_the_old_file_whole(file):
    import resource

    done = run("generate", "--output", file, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
    assert (done.returncode, file.read_text(), list(file.parent.iterdir())) == (2, MAZE, [file])


@pytest.mark.parametrize("args", [["generate", "--seed", "1"], ["solve"]])
def test_a_closed_pipe_is_not_an_error(args):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([MAZERACE, *args], input=MAZE.encode(), stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_it_asks_for_a_maze_and_asks_again_after_each_mistake():
    with Terminal("solve", size=(100, 60), env={"NO_COLOR": "1"}) as terminal:
        for answer, reply in [
            ("", "Size"),
            ("big", "is not a size"),
            ("3 4", "Row 0"),
            ("0 1 0", "4 squares, not 3"),
            ("0 1 0 2", "'2' is not a square"),
            ("0 1 0 0\r0101\r0,0,0,0", "Start"),
            ("3 0", "The start is outside the maze"),
            ("0 1", "The start is a wall"),
            ("0 0", "Exit"),
            ("-1 3", "The exit is outside the maze"),
            ("1,3", "The exit is a wall"),
            ("0,3", SOLVED),
        ]:
            terminal.send(answer, ENTER if answer else "")
            terminal.wait_for(reply)
        assert terminal.wait_exit() == 0
        assert b"\x1b" not in terminal.raw


def test_the_questions_end_with_the_input():
    with Terminal("solve") as terminal:
        terminal.wait_for("Size")
        terminal.send("\x04")
        assert terminal.wait_exit() == 2
        assert "The input ended" in terminal.text


@pytest.mark.parametrize(("flags", "top_row"), [([], "0  S ##* E"), (["--ascii", "--theme", "light"], "0  S ##* E")])
def test_a_colour_terminal_gets_the_look_of_the_game(file, flags, top_row):
    with Terminal("solve", file, *flags) as terminal:
        assert terminal.wait_exit() == 0
        assert top_row in terminal.text
        assert b"\x1b[48;5;" in terminal.raw


def test_a_narrow_terminal_gets_a_closer_picture():
    with Terminal("solve", "/dev/stdin", size=(40, 24)) as terminal:
        terminal.send("S" + "." * 28 + "E", ENTER, "\x04\x04")
        terminal.wait_for("0  S" + "X" * 28 + "E")


def test_the_animation_backs_out_of_a_dead_end(file):
    file.write_text("S.E\n.##\n.##\n")
    with Terminal("solve", file, "--method", "dfs", "--animate", "--theme", "plain") as terminal:
        terminal.wait_for(lambda text: "backed out of 2" in text and text.count("·") == 2 * 9)
        assert terminal.wait_exit() == 0
        assert terminal.restored


def test_ctrl_c_stops_the_animation_and_restores_the_terminal(file):
    with Terminal("solve", file, "--animate") as terminal:
        terminal.wait_for("entered")
        terminal.send(CTRL_C)
        assert terminal.wait_exit() == 130
        assert terminal.restored


def test_long_work_shows_progress(tmp_path):
    with Terminal("generate", "--size", 4001, "--output", tmp_path / "large.txt") as terminal:
        terminal.wait_for("Generating [")
        terminal.send(CTRL_C)
        assert terminal.wait_exit() == 130
        assert not list(tmp_path.iterdir())
