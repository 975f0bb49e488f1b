import base64
import json
import os
import re
import signal
import subprocess
import sys

import pytest

import mazerace
from mazerace.clock import today
from mazerace.game.building import build_course
from mazerace.game.course import DAILY_RULES, MazeSource
from mazerace.game.rules import RULES
from mazerace.work import finish
from tests.support.terminal import CTRL_C, DOWN, ENTER, ESCAPE, FIRST_COLOUR, LEFT, MAZERACE, RIGHT, UP

SMALL = ("--seed", 3, "--size", "7x11", "--pace", 30)
ROUTE = mazerace.solve(mazerace.generate((7, 11), seed=3))


def escape(terminal):
    terminal.wait_for("exit 6,10")
    terminal.walk(ROUTE)
    return terminal.wait_for("Results")


@pytest.mark.parametrize("fog", RULES["fog"].choices)
def test_a_solo_escape(start, fog):
    terminal = start("play", *SMALL, "--fog", fog)
    steps = len(ROUTE) - 1
    results = escape(terminal)
    assert "Finished in " in results and f"{steps}/{steps}" in results
    terminal.wait_for("Press Enter")
    terminal.send(ENTER)
    terminal.wait_for("at 0,0")
    terminal.send("q")
    assert terminal.wait_exit() == 0 and terminal.restored


def test_classic(start):
    terminal = start("play", "--classic", "--seed", 5, "--pace", 30, "--ascii")
    route = mazerace.solve(mazerace.generate(16, "scatter", 0, 5))
    assert "*" not in terminal.wait_for("exit 15,15")
    terminal.send("t")
    terminal.wait_for(lambda text: text.count("*") == len(route) - 2)
    terminal.walk(route[:2])
    assert "*" not in terminal.wait_for("1 step")
    terminal.walk(route[1:])
    terminal.wait_for("You escaped!")
    assert terminal.raw.isascii()


def test_the_menu_leads_to_a_race_and_back(start):
    terminal = start()
    terminal.wait_for("Play alone")
    terminal.send(DOWN, ENTER, DOWN, ENTER)
    terminal.wait_for("exit 18,36")
    terminal.send(RIGHT, DOWN)
    terminal.wait_for(lambda text: "at 0,0" not in text)
    terminal.send(ESCAPE)
    terminal.wait_for("Leave in the middle of the race?")
    terminal.send("y")
    terminal.wait_for("Daily maze")
    terminal.send(UP * 2, ENTER, ENTER)
    terminal.wait_for("History")
    terminal.send(ENTER)
    terminal.wait_for("Replay")
    terminal.send("q", "q", "q", "q")
    assert terminal.wait_exit() == 0


def test_a_maze_file_is_raced_with_the_reading_flags(start, tmp_path):
    (file := tmp_path / "maze.csv").write_text("1,0,1\n1,1,1\n")
    terminal = start("play", "--maze", file, "--wall", "0", "--start", "0,0", "--exit", "0,2")
    terminal.wait_for("exit 0,2")
    terminal.walk([(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)])
    terminal.wait_for("Not ranked: custom maze")


def test_replay_save_and_ghost(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    terminal = start("play", *SMALL, "--name", "Mei")
    escape(terminal)
    terminal.send("v")
    terminal.wait_for("Saved.")
    terminal.send("r", " ", LEFT, "\t")
    assert "0:00.0/" in terminal.wait_for("Mei's view")
    terminal.send(*[RIGHT] * 21)
    terminal.wait_for("Space again")

    (file,) = tmp_path.glob("*.mazerace")
    friend = start("replay", file, "--name", "Sam", env={"MAZERACE_HOME": str(tmp_path / "friend")})
    friend.wait_for("open maze")
    friend.send("g")
    friend.await_start()
    friend.wait_for("left")
    friend.walk(ROUTE)
    assert "Mei's ghost" in friend.wait_for("Results") and "Finished 2nd" in friend.text
    friend.send("?")
    assert "rules" not in friend.wait_for("Any key")
    friend.send("x", "q")
    friend.wait_for("open maze")


def test_new_rules_start_a_race_unless_the_maze_does_not_suit_them(start, tmp_path):
    (file := tmp_path / "maze.txt").write_text("S" + "." * 160 + "E\n")
    terminal = start("play", "--maze", file)
    terminal.wait_for("at 0,0")
    terminal.send("x", "y")
    terminal.wait_for("Results")
    terminal.send("e", RIGHT, RIGHT, ENTER)
    assert "Results" in terminal.wait_for("Treasure needs a maze of")
    terminal.send("e", DOWN * 3, RIGHT, ENTER)
    terminal.wait_for("at 0,0")


def test_no_team_wins_a_race_that_everyone_gave_up(start):
    terminal = start("host", "--host", "127.0.0.1", "--port", 0, "--teams", 2, "--name", "Mei")
    terminal.wait_for("Lobby")
    terminal.send(ENTER)
    terminal.wait_for("at 0,0")
    terminal.send("x", "y")
    assert "wins" not in terminal.wait_for("Results")


def test_the_banner_takes_no_line_from_the_table_when_the_maze_only_just_fits(start):
    terminal = start("play", "--seed", 7, "--size", "19x5", "--pace", 30, "--bots", 1, size=(80, 32))
    terminal.await_start()
    terminal.walk(mazerace.solve(mazerace.generate((19, 5), seed=7)))
    assert re.search(r"\d +♦ Pipbot", terminal.wait_for("to go again"))


@pytest.fixture
def clipboard(tmp_path, monkeypatch):
    """Stands in for the programs that set the clipboard, on Linux and on macOS."""
    (folder := tmp_path / "bin").mkdir()
    for name in ("xclip", "pbcopy"):
        (folder / name).write_text(f'#!/bin/sh\ncat > "{tmp_path}/clipboard"\n')
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("DISPLAY", ":none")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    return tmp_path / "clipboard"


def test_a_friend_races_the_ghost_of_a_run_from_its_code(start, clipboard, tmp_path):
    mei = start("play", "--name", "Mei", "--seed", 2, "--size", 5, "--pace", 30)
    mei.wait_for("at 0,0")
    mei.walk(mazerace.solve(mazerace.generate(5, seed=2)))
    mei.wait_for("u challenge")
    mei.send("u")
    mei.wait_for("Copied.")
    time, code = re.fullmatch(r"Beat my (\S+): mazerace play --challenge (\w+)", clipboard.read_text()).groups()
    assert base64.b64encode(clipboard.read_bytes()) in mei.raw
    sam = start("play", "--challenge", code[:30], code[30:], env={"MAZERACE_HOME": str(tmp_path / "sam")})
    sam.wait_for(lambda text: "Mei's ghost" in text and time[:-1] in text.partition("\n")[2])
    refusal = subprocess.run([MAZERACE, "play", "--challenge", code[:-3]], capture_output=True, text=True, check=False)
    assert refusal.returncode == 2 and "damaged or cut short" in refusal.stderr


def test_the_daily_maze_ends_with_a_line_to_paste(start, clipboard):
    course = finish(build_course(MazeSource(daily=True), DAILY_RULES, day=today()))
    terminal = start("play", "--daily")
    terminal.wait_for("exit 18,36")
    if today() != course.day:
        pytest.skip("midnight came as the game started")
    terminal.walk(mazerace.solve(course.maze))
    assert "Your time to beat" in terminal.wait_for("100% direct (first try)")
    terminal.wait_for(lambda text: text.count("■") == 10 and "The next " in text)
    terminal.send("y")
    terminal.wait_for("Copied.")
    assert re.fullmatch(r"Mazerace daily .*\n[🟩🟨]{10}", clipboard.read_text())
    terminal.send("q")
    assert terminal.wait_exit() == 0
    assert f"Mazerace daily {course.day}: ".encode() in terminal.raw.rpartition(b"\x1b[?1049l")[2]
    (race,) = json.loads(subprocess.check_output([MAZERACE, "records", "--json"]))
    assert race["racers"][0]["steps"] == len(course.way) and race["racers"][0]["seconds"] > 0


def test_name_theme_keys_and_rules_are_remembered(start, home):
    home.mkdir()
    (home / "settings.toml").write_text('[keys]\nhint = "i"\n')
    terminal = start("play", "--name", "Mei", "--theme", "light", "--rounds", 4)
    terminal.wait_for("i hint")
    terminal.send("i")
    terminal.wait_for_colour("ffaf00")
    terminal.send(CTRL_C)
    assert terminal.wait_exit() == 0
    menu = start()
    menu.wait_for("More")
    menu.send(UP, ENTER)
    menu.wait_for("Mei")
    assert menu.screen.buffer[0][0].bg == "dadada"
    menu.send("q", DOWN * 2, ENTER, UP, ENTER)
    menu.wait_for(lambda text: "Rounds 4" in " ".join(text.split()))


def test_playing_with_no_flags_leaves_the_settings_as_they_were_typed(start, home):
    home.mkdir()
    (home / "settings.toml").write_text(typed := '[rules]\nsize = "29x57"\n')
    terminal = start("play")
    terminal.wait_for("exit 18,36")
    terminal.send("x", "y")
    terminal.wait_for("You did not get out")
    terminal.send("q")
    assert terminal.wait_exit() == 0 and (home / "settings.toml").read_text() == typed


def test_a_map_hint_too_large_for_the_window_still_shows_walls_to_steer_by(start):
    terminal = start("play", "--seed", 1, "--size", 101, "--hints", "map", "--ascii")
    terminal.wait_for("exit 100,100")
    terminal.send("t")
    text = terminal.wait_for("*")
    assert text.count("##  ##") > 20


def test_no_color_writes_no_colour(start):
    terminal = start("play", *SMALL, env={"NO_COLOR": "1"})
    escape(terminal)
    assert {(cell.fg, cell.bg) for row in terminal.screen.buffer.values() for cell in row.values()} == {
        ("default",) * 2
    }


def test_the_view_follows_the_racer_and_survives_resizing(start):
    terminal = start("play", "--seed", 1, "--size", 201, "--pace", 30, size=(50, 16))
    terminal.wait_for("exit 200,200")
    route = mazerace.solve(mazerace.generate(201, seed=1))[:60]
    terminal.walk(route)
    assert terminal.shows_colour(FIRST_COLOUR) and max(route)[0] > 14
    terminal.resize(30, 8)
    terminal.wait_for("too small")
    terminal.resize(120, 40)
    terminal.wait_for(lambda text: terminal.shows_colour(FIRST_COLOUR) and "q leave" in text.splitlines()[-1])


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_restores_the_terminal(start, number):
    terminal = start("play")
    terminal.wait_for("at 0,0")
    terminal.process.send_signal(number)
    assert terminal.wait_exit() == 0 and terminal.restored


def test_a_fault_in_a_timer_ends_the_game_and_is_shown(start):
    script = "import mazerace_client.player as p; p.Player._wake = lambda _: 1 / 0; import mazerace_client.__main__"
    terminal = start("-c", script, "play", *SMALL[:4], "--pace", 4, program=sys.executable)
    terminal.wait_for("at 0,0")
    terminal.send(RIGHT, DOWN, LEFT, UP)
    assert terminal.wait_exit() == 1 and terminal.restored and "ZeroDivisionError" in terminal.text
