"""A bot file in the arena, and live."""

import asyncio
import json
import re
import subprocess
from pathlib import Path

import pytest

from mazerace.protocol import messages as m
from mazerace.replays.file import from_bytes
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_client.player import Player
from tests.support.online import local_server
from tests.support.terminal import MAZERACE, Terminal

PAGE = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")
SMALL = ("--size", "7", "--seed", "1")
FAULTY = {
    "raises": ("return 1 / 0", "ZeroDivisionError"),
    "nonsense": ("print('chatter'); return 'up'", "returned 'up', which is not a Direction"),
    "hangs": ("while True: pass", "thought for over 2 seconds"),
    "exits": ("import os; os._exit(3)", "ended its own process"),
    "unreadable": ("return (", "SyntaxError"),
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1])
    for name, (body, _) in (FAULTY | {"stuck": ("return list(view.ways())[0]", "")}).items():
        Path(f"{name}.py").write_text(f"class Bot:\n    def choose(self, view):\n        {body}\n")


def arena(*arguments):
    return subprocess.run([MAZERACE, "arena", *arguments], capture_output=True, encoding="utf-8")


def test_the_same_seed_gives_the_same_scores():
    first, second = (arena("mine.py", "hard", "hard", "--races", "30", *SMALL, "--json").stdout for _ in range(2))
    answer = json.loads(first)
    assert first == second and answer["races"] == sum(bot["wins"] for bot in answer["bots"]) == 30
    assert [(bot["name"], bot["finished"]) for bot in answer["bots"]] == [("mine", 30), ("hard", 30), ("hard 2", 30)]


def test_faulty_bots_lose_with_their_own_traceback_shown_once_and_the_rest_go_on():
    run = arena(*(f"{name}.py" for name in (*FAULTY, "stuck", "mine")), "--races", "2", *SMALL, "--json")
    assert [bot["wins"] for bot in json.loads(run.stdout)["bots"]] == [0] * 6 + [2] and run.returncode == 0
    assert [run.stderr.count(cause) for _, cause in FAULTY.values()] == [1] * len(FAULTY)
    assert 'hangs.py", line 3, in choose' in run.stderr and "arena.py" not in run.stderr


def test_a_teacher_marks_bots_on_their_own_mazes_and_keeps_the_worst_races():
    for name, picture in {"a.txt": "S..E\n", "b.txt": "S....E\n"}.items():
        Path(name).write_text(picture)
    run = arena("mine.py", "--maze", "a.txt", "--maze", "b.txt", "--races", "4", "--save-worst", "worst")
    assert re.search(r"mine +100% \(51% to 100%\) +100% .* 4 +1.00x", run.stdout)
    saved = [finish(verify_replay(from_bytes(path.read_bytes()))) for path in Path("worst").iterdir()]
    assert len(saved) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("missing.py", "missing.py"), ("easy --mode hunt", "at least 2 bots"), ("easy hard --teams 1", "2 to 4 teams")],
)
def test_a_bad_command_gets_one_sentence(arguments, cause):
    run = arena(*arguments.split())
    assert (run.returncode, run.stderr.count("\n")) == (2, 1) and cause in run.stderr


async def test_the_same_file_joins_a_live_game_as_a_bot():
    async with local_server(seed=1, size=(7, 7), pace=30) as server, Player(server.url, "Mei", person=True) as mei:
        await mei.enter()
        bot = await asyncio.create_subprocess_exec(MAZERACE, "join", server.url, "--bot", "mine.py", stdout=-1)
        await mei.until(lambda: [seat.kind for seat in mei.room.seats if seat.ready] == ["program"])
        await mei.next_race()
        await mei.until(lambda: mei.race.standings[1].status == "finished")
        mei.send(m.GiveUp())
        assert (await mei.results()).racers[1].verdict.marks[0] == "bot"
        assert (mei.race.entrants[1].name, mei.race.entrants[1].kind) == ("mine", "bot")
        assert [await bot.stdout.readline() for _ in range(2)][1].startswith(b"1st: 0:")
    assert await bot.wait() == 1


def test_you_can_race_bot_files_and_see_why_one_gave_up():
    with Terminal("play", "--bot", "mine.py", "--bot", "raises.py", *SMALL, "--pace", 30) as terminal:
        terminal.wait_for("left")
        terminal.send("x", "y")
        terminal.wait_for("mine was first")
        terminal.send("q")
        assert terminal.wait_exit() == 0 and b"ZeroDivisionError" in terminal.raw.rpartition(b"\x1b[?1049l")[2]
