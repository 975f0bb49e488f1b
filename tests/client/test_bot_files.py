"""Bot files as a class uses them: in the arena, in a replay, and live."""

import csv
import json
import re
from pathlib import Path

import pytest

from mazerace.replays.file import from_bytes
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from tests.support.bot_files import SMALL, arena, scores, write_bot
from tests.support.terminal import ENTER, Terminal


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bot("mine.py")
    write_bot("raises.py", "return 1 / 0")


def after_the_game(terminal):
    assert terminal.wait_exit() == 0
    return terminal.raw.rpartition(b"\x1b[?1049l")[2].decode()


@pytest.mark.parametrize("rules", ["--size 7", "--mode treasure --size 11 --pace 4 --items --teams 2"])
def test_the_order_of_the_arguments_changes_nothing_but_the_order_of_the_bots(rules):
    orders = ["mine.py", "hard", "hard", "easy"], ["hard", "easy", "hard", "mine.py"]
    first, second = (
        json.loads(arena(*bots, *rules.split(), "--races", 4, "--seed", 1, "--json").stdout) for bots in orders
    )
    assert [bot["name"] for bot in first["bots"]] == ["mine", "hard", "hard 2", "easy"]
    assert [bot["name"] for bot in second["bots"]] == ["hard", "easy", "hard 2", "mine"]
    for answer in (first, second):
        answer["bots"].sort(key=lambda bot: bot["name"])
    assert first == second


def test_files_that_are_alike_are_level_beside_bots_that_fault():
    for name in ("a", "b"):
        write_bot(f"{name}.py", "if random.random() < 0.2: return random.choice(list(view.ways()))", "import random")
    run = arena("a.py", "b.py", *["raises.py"] * 4, "--races", 12, *SMALL)
    assert len(re.findall(r"^[ab] +4 of 5 +100%", run.stdout, re.MULTILINE)) == 2
    assert "a and b were level in every race." in run.stdout


def test_a_game_with_a_score_shows_it():
    run = arena("hard", "mine.py", "--mode", "treasure", "--size", 11, "--pace", 4, "--races", 2, "--seed", 1)
    hard, mine = re.findall(r"\) +(\d+\.\d) ", run.stdout)
    assert " score " in run.stdout and f"scoring {hard} a race against {mine}." in run.stdout


def test_csv_has_a_row_a_bot_and_no_name_is_a_formula():
    write_bot("=1+1.py")
    arguments = "raises.py", "=1+1.py", "--races", 3, *SMALL
    rows = list(csv.DictReader(arena(*arguments, "--csv").stdout.removeprefix("\ufeff").splitlines()))
    assert [(row["name"], row["wins"], row["faults"]) for row in rows] == [("'=1+1", "3", "0"), ("raises", "0", "3")]
    assert float(rows[0]["median_steps"]) == scores(*arguments)["=1+1"]["median_steps"]


def test_a_teacher_marks_bots_on_their_own_mazes_and_keeps_the_worst_races():
    for name, picture in {"a.txt": "S..E\n", "b.txt": "S....E\n"}.items():
        Path(name).write_text(picture)
    run = arena("mine.py", "--maze", "a.txt", "--maze", "b.txt", "--races", 4, "--save-worst", "worst")
    assert re.search(r"mine +100% \(51% to 100%\) +100% +4 +1.00x", run.stdout)
    saved = [finish(verify_replay(from_bytes(path.read_bytes()))) for path in Path("worst").iterdir()]
    assert len(saved) == 3


def test_a_saved_race_says_whose_it_is_and_goes_one_move_at_a_time():
    Path("maze.txt").write_text("S.#\n#.E\n")
    write_bot("ann/bot.py")
    write_bot("bob/bot.py", "if bump: return bump.pop()", "from mazerace.bots import Direction; bump = [Direction.UP]")
    arena("ann/bot.py", "bob/bot.py", "--maze", "maze.txt", "--races", 1, "--save-worst", "worst")
    with Terminal("replay", "worst/bob-bot-race-1.mazerace", size=(100, 24)) as terminal:
        assert "bob/bot's view" in terminal.wait_for("Replay of bob/bot")
        terminal.send(*"," * 5)
        assert "bob/bot 0 steps" in terminal.wait_for("the start")
        for number, direction in enumerate(["up", "right", "down"], start=1):
            terminal.send(".")
            assert f"bob/bot {number - 1} step" in terminal.wait_for(f"bob/bot's move {number}: {direction}")
        terminal.send(",")
        assert "bob/bot 1 step" in terminal.wait_for("move 2: right")
        terminal.send("\t", ".")
        terminal.wait_for("ann/bot, bob/bot moved")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.py", "missing.py"),
        ("easy --mode hunt", "at least 2 bots"),
        ("easy hard --teams 1", "2 to 4 teams"),
        ("easy --json --csv", "leave one out"),
        ("easy --race 5", "add --debug"),
        ("easy --budget nan", "seconds"),
        ("easy --save-worst mine.py", "Cannot write mine.py"),
    ],
)
def test_a_bad_command_gets_one_sentence(arguments, cause):
    run = arena(*arguments.split())
    assert (run.returncode, run.stderr.count("\n")) == (2, 1) and cause in run.stderr


def test_you_can_race_bot_files_and_read_afterwards_what_they_printed_and_why_one_gave_up(home):
    write_bot("mine.py", "print('\\x1b[2Jstep', view.steps)")
    with Terminal("play", "--bot", "mine.py", "--bot", "raises.py", *SMALL, "--pace", 30) as terminal:
        terminal.wait_for("left")
        terminal.send("x", "y")
        terminal.wait_for("mine was first")
        terminal.send("q")
        left = after_the_game(terminal)
    log = home / "bot-logs" / "mine.txt"
    printed = log.read_text().splitlines()
    assert "ZeroDivisionError" in left and str(log) in left and printed[-1] in left and "\x1b[2J" not in left
    assert printed == [f"[2Jstep {step}" for step in range(len(printed))]


def test_a_host_seats_bots_for_a_final():
    for pupil in ("ann", "bob"):
        write_bot(f"{pupil}/bot.py")
    bots = "--bot", "ann/bot.py", "--bot", "bob/bot.py"
    with Terminal("host", "--host", "127.0.0.1", "--port", 0, "--name", "Mei", *bots, *SMALL, "--pace", 30) as terminal:
        terminal.wait_for(lambda text: "ann/bot" in text and "bob/bot" in text)
        terminal.send(ENTER)
        terminal.wait_for("left")
        terminal.send("x", "y")
        results = terminal.wait_for("r replay")
        assert re.search(r"ann/bot.* 0:0\d", results) and re.search(r"bob/bot.* 0:0\d", results)
