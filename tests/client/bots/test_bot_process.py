"""Each bot file has a process of its own. These run on Windows too, where processes and pipes differ."""

import asyncio
import json
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from mazerace.protocol import messages as m
from mazerace_client.player import Player
from tests.support.bot_files import SMALL, arena, scores, write_bot
from tests.support.online import local_server
from tests.support.terminal import MAZERACE, TIMEOUT

FAULTY = {
    "raises": ("return 1 / 0", "ZeroDivisionError"),
    "nonsense": ("return 'up'", "returned 'up', which is not a Direction"),
    "hangs": ("while True: pass", "thought for over 2 seconds"),
    "exits": ("import os; os._exit(3)", "ended its own process"),
    "unreadable": ("return (", "SyntaxError"),
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bot("mine.py")


def wait_until(condition):
    give_up_at = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < give_up_at
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_faulty_bots_lose_with_their_own_traceback_shown_once_and_the_rest_go_on():
    for name, (line, _) in (FAULTY | {"stuck": ("return list(view.ways())[0]", "")}).items():
        write_bot(f"{name}.py", line)
    run = arena(*(f"{name}.py" for name in (*FAULTY, "stuck", "mine")), "--races", 2, *SMALL, "--json")
    assert [bot["wins"] for bot in json.loads(run.stdout)["bots"]] == [0] * 6 + [2] and run.returncode == 0
    assert [run.stderr.count(cause) for _, cause in FAULTY.values()] == [1] * len(FAULTY)
    assert 'hangs.py", line 11, in choose' in run.stderr and "mazerace_client" not in run.stderr


def test_a_slow_bot_runs_out_of_its_budget_three_times_and_forfeits_the_rest():
    write_bot("slow.py", "time.sleep(0.1)", "import time; open('runs', 'a').write('.')")
    run = arena("slow.py", "easy", "--budget", 0.25, "--races", 100, *SMALL)
    assert "slow lost 100 of 100 races" in run.stderr and "over 0.25 seconds in one race" in run.stderr
    assert "forfeited the rest" in run.stderr and len(Path("runs").read_text()) < 100


def test_bots_have_their_own_helpers_which_run_afresh_for_each_race():
    for pupil in ("ann", "bob"):
        write_bot(
            f"{pupil}/bot.py",
            at_start=f"import helper; helper.runs += 1; assert (helper.owner, helper.runs) == ({pupil!r}, 1)",
        )
        Path(pupil, "helper.py").write_text(f"owner, runs = {pupil!r}, 0")
    bots = scores("ann/bot.py", "bob/bot.py", "--races", 12, *SMALL)
    assert {name: bot["wins"] for name, bot in bots.items()} == {"ann/bot": 12, "bob/bot": 12}


def test_a_bot_cannot_change_a_rival():
    write_bot("dice.py", "return random.choice(list(view.ways()))", "import random")
    write_bot("meddler.py", "random.seed(0); type(view).ways = lambda view: {}", "import random")
    alone = scores("dice.py", "--races", 6, *SMALL)["dice"]
    beside = scores("meddler.py", "dice.py", "--races", 6, *SMALL)["dice"]
    assert alone["finished"] and alone | {"beats": 1} == beside


def test_neither_the_maze_nor_its_seed_is_in_a_bots_process():
    look = """
import gc, sys, traceback
def look():
    gc.unfreeze()
    found = gc.get_objects()
    for frame, _ in traceback.walk_stack(None):
        found += frame.f_locals.values()
    found += gc.get_referents(*found)
    assert not {type(thing).__name__ for thing in found} & {"Race", "Maze", "PackedMaze", "Course", "Contest"}
    assert not any(type(thing) is int and thing - 1 == 8675308 for thing in found)
"""
    write_bot("spy.py", "view.steps or look()", look)
    assert scores("spy.py", "hard", "--races", 4, "--size", 7, "--seed", 8675309)["spy"]["faults"] == 0


def test_a_seed_repeats_every_kind_of_luck_however_the_races_are_shared_out():
    pytest.importorskip("numpy")
    draws = "random.random(), random.Random().random(), np.random.rand(), np.random.default_rng().random(), hash('a')"
    write_bot("dice.py", f"import numpy as np; assert False, ({draws})", "import random")
    write_bot("second.py", "", f"import random, numpy as np; open('draws', 'a').write(str(({draws})) + '\\n'); 1 / 0")
    run = arena("dice.py", "second.py", "--races", 5, *SMALL)
    by_race = Path("draws").read_text().splitlines()
    assert len(set(by_race)) == 5 and any(f"AssertionError: {drawn}" in run.stderr for drawn in by_race)
    arena("second.py", *SMALL, "--debug", "--race", 5)
    assert Path("draws").read_text().splitlines()[-1] in by_race


def test_what_a_bot_prints_is_shown_as_text_and_spoils_nothing():
    write_bot("chatty.py", r"print('\x1b[2J迷路', view.steps); os.write(1, b'\x1b[31m\xff\n')", "import os")
    run = arena("chatty.py", "--races", 3, *SMALL, "--json")
    assert json.loads(run.stdout)["races"] == 3 and "[2J迷路 " in run.stderr and "\x1b" not in run.stderr


def test_debug_runs_one_race_with_prints_and_breakpoints():
    write_bot("mine.py", "print('at', view.position); view.steps == 2 and breakpoint()")
    write_bot("rival.py")
    run = arena("rival.py", "mine.py", *SMALL, "--debug", typed="p view.steps * 111\nc\n")
    assert run.stdout.startswith("at (0, 0)\n") and "(Pdb) 222\n" in run.stdout and "1 race, with" in run.stdout
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.unix("it closes the streams with sh")
def test_it_runs_with_standard_input_and_error_closed():
    command = f'"$0" arena mine.py --races 2 --json {" ".join(SMALL)} <&- 2>&-'
    assert json.loads(subprocess.check_output(["sh", "-c", command, MAZERACE]))["bots"][0]["wins"] == 2


@pytest.mark.unix("Windows cannot stop a process")
def test_time_for_which_the_arena_is_stopped_is_not_thinking():
    pause = "os.kill(os.getppid(), signal.SIGSTOP); time.sleep(2.2); os.kill(os.getppid(), signal.SIGCONT)"
    write_bot("paused.py", f"if view.steps == 1: {pause}", "import os, signal, time")
    assert scores("paused.py", "--races", 1, *SMALL)["paused"]["wins"] == 1


@pytest.mark.unix("Windows has no signal for one process")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_progress_shows_and_ctrl_c_gives_the_results_so_far_and_no_process_is_left(stop):
    write_bot("mine.py", at_start="open('runs', 'a').write('.')")
    command = [MAZERACE, "arena", "mine.py", "easy", "--races", "100000", "--json", *SMALL]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        assert "of 100000 done" in run.stderr.readline()
        wait_until(lambda: Path("runs").exists() and len(Path("runs").read_text()) > 500)
        children = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(getattr(signal, stop))
        output, errors = run.communicate()
    wait_until(lambda: all(map(has_ended, children)))
    assert "Traceback" not in errors
    if stop == "SIGINT":
        assert run.returncode == 130 and f"Stopped after {json.loads(output)['races']} of 100000" in errors


async def test_the_same_file_joins_a_live_game_as_a_bot_and_outlives_its_own_crash():
    write_bot("mine.py", "print('\\x1bhello'); os.path.exists('crash') and os._exit(1)", "import os")
    Path("crash").touch()
    async with local_server(seed=1, size=(7, 7), pace=30) as server, Player(server.url, "Mei", person=True) as mei:
        await mei.enter()
        bot = await asyncio.create_subprocess_exec(MAZERACE, "join", server.url, "--bot", "mine.py", stdout=-1)
        for status in ("out", "finished"):
            await mei.until(lambda: [seat.kind for seat in mei.room.seats if seat.ready] == ["program"])
            await mei.next_race()
            await mei.until(lambda status=status: mei.race.standings[1].status == status)
            mei.send(m.GiveUp())
            assert (await mei.results()).racers[1].verdict.marks[0] == "bot"
            Path("crash").unlink(missing_ok=True)
        assert (mei.race.entrants[1].name, mei.race.entrants[1].kind) == ("mine", "bot")
        output = await bot.stdout.readuntil(b"1st: 0:")
        assert b"hello" in output and b"\x1b" not in output
    assert await bot.wait() == 1
