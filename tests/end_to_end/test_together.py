import re
import stat
import time

import psutil

import mazerace
from mazerace.game.building import build_course
from mazerace.game.course import MazeSource
from mazerace.game.rules import Rules
from mazerace.work import finish
from tests.support.online import serve_command
from tests.support.terminal import DOWN, ENTER, LEFT, RIGHT, TIMEOUT, UP

SMALL = ("--seed", 3, "--size", "7x11", "--pace", 30)
HERE = ("--host", "127.0.0.1", "--port", 0)


def route(round_number=1):
    return mazerace.solve(finish(build_course(MazeSource(seed=3), Rules(size=(7, 11)), round_number)).maze)


def elsewhere(tmp_path, name="other"):
    """Another account, which does not own the server."""
    return {"MAZERACE_HOME": str(tmp_path / name)}


def invitation(host):
    return re.search(r"mazerace join (\S+)", host.wait_for("mazerace join 127.0.0.1:"))[1]


def test_two_people_race_to_the_results(start):
    mei = start("host", *HERE, *SMALL, "--name", "Mei")
    sam = start("join", invitation(mei), "--name", "李小龙")
    assert "known maze" in sam.wait_for("李小龙 (you)")
    sam.send("c", "你好 all", ENTER, ENTER)
    mei.wait_for("李小龙: 你好 all")
    mei.send(ENTER)
    mei.await_start()
    mei.walk(route())
    mei.wait_for("Finished 1st")
    assert "Finished" not in sam.wait_for("left")
    sam.walk(route())
    sam.wait_for(lambda text: re.search(r"1 +● Mei +0:.*\n.*2 +♦ 李小龙 \(you\)", text))
    mei.wait_for("Results")
    mei.send("i")
    assert "x remove" in mei.wait_for("Friends type")
    mei.send("q", "q")
    mei.wait_for("leaving stops the game")
    mei.send("y")
    assert (mei.wait_exit(), sam.wait_exit()) == (0, 1)
    assert b"The server has stopped." in sam.raw and mei.restored and sam.restored


def test_a_three_round_match_with_a_bot_and_a_watcher(start, tmp_path):
    with (
        (log := tmp_path / "log").open("w") as errors,
        serve_command(*SMALL, "--rounds", 3, "--bots", 1, stderr=errors) as server,
    ):
        mei = start("join", server.url, "--name", "Mei")
        mei.wait_for("Lobby")
        sam, eye = start("join", server.url, "--name", "Sam"), start("watch", server.url, "--name", "Eye")
        mei.wait_for(lambda text: "Sam" in text and "watching" in text)
        for number in (1, 2, 3):
            for racer in (mei, sam):
                racer.wait_for("Press Enter")
                racer.send(ENTER)
            assert f"Round {number}/3" in mei.await_start()
            eye.wait_for("maze stays hidden")
            for racer in (mei, sam):
                racer.walk(route(number))
            for terminal in (mei, sam, eye):
                terminal.skip_playback()
                terminal.wait_for("points")
            if number == 1:
                sam.send("p")
                sam.wait_for("You keep your points")
                sam.send("n")
        eye.wait_for(lambda text: re.search(r"1st, \d points", text))
        mei.wait_for("Tab last round")
        sam.send("q")
        mei.send("i")
        mei.wait_for("2 racers")
        mei.send("q")
        mei.wait_for(lambda text: "Match over" in text and re.search(r"\d +\S Sam +\d", text))
    assert all(word in log.read_text() for word in ("Sam joined", "round 3 starts with Mei", "results: 1."))


def test_the_host_runs_a_room_of_its_own(start, tmp_path):
    (file := tmp_path / "mine.txt").write_text("S..\n##.\nE..\n")
    with serve_command("--password", "sesame") as server:
        mei = start("join", server.url, "--name", "Mei")
        mei.wait_for("needs a password")
        mei.send("sesame", ENTER)
        mei.wait_for("Lobby")
        mei.send("o")
        mei.wait_for("MAIN")
        mei.send(UP, UP, ENTER, DOWN * 7, RIGHT, ENTER)
        code = re.search(r"Lobby of room (\w+)", mei.wait_for("Lobby of room"))[1]
        sam = start(
            "join", server.url, "--name", "Sam", "--room", code, "--password", "sesame", env=elsewhere(tmp_path)
        )
        sam.wait_for("fog torch")
        mei.send("f", str(file), ENTER)
        sam.wait_for("known maze (from a file)")
        sam.send("o")
        sam.wait_for("2/48  waiting  3x3, fog torch")
        sam.send("q")
        mei.send("+")
        sam.wait_for("Pipbot")
        mei.send(DOWN, "x", "y")
        sam.wait_for(lambda text: "The host removed you" in text and "1/48" in text)
        sam.send("p")
        sam.wait_for("exit 18,36")
        sam.send("q")
        sam.wait_for("Lobby")


def test_a_match_waits_while_its_host_chooses_new_rules(start):
    mei = start("host", *HERE, *SMALL, "--rounds", 3, "--name", "Mei")
    sam = start("join", invitation(mei), "--name", "Sam")
    mei.wait_for("Sam")
    for racer in (mei, sam):
        racer.send(ENTER)
    for racer in (mei, sam):
        racer.await_start()
        racer.send("x", "y")
    mei.wait_for("Space pause")
    mei.send("e", "y")
    sam.wait_for("Paused by the host")
    mei.send("q")
    sam.wait_for("Starting in")
    sam.send("q", "y")
    sam.wait_exit()
    mei.send("i")
    mei.wait_for("1 racer")
    mei.send("p")
    mei.wait_for("It waits half an hour for you")


def test_a_host_can_turn_from_the_daily_maze_to_others_under_the_same_rules(start):
    mei = start("host", *HERE, "--daily", "--name", "Mei")
    mei.wait_for("the daily")
    mei.send("e", "y", ENTER)
    mei.wait_for(lambda text: "Friends type" in text and "daily" not in text)


def test_a_lost_link_is_shown_and_the_player_can_leave(start):
    with serve_command() as server:
        mei = start("join", server.url, "--name", "Mei")
        mei.wait_for("Lobby")
        server.kill()
        mei.wait_for("Connection lost. Reconnecting")
        mei.send("q")
        assert mei.wait_exit() == 0 and mei.restored


def test_a_frozen_host_delays_nobody_and_a_killed_one_leaves_no_server(start):
    mei = start("host", *HERE, *SMALL, "--name", "Mei")
    sam = start("join", invitation(mei), "--name", "Sam")
    mei.wait_for("Sam")
    mei.send(ENTER)
    sam.send(ENTER)
    sam.await_start()
    host = psutil.Process(mei.process.pid)
    (server,) = host.children()
    host.suspend()
    sam.walk(route())
    sam.wait_for("Finished 1st")
    host.kill()
    assert sam.wait_exit() == 1
    deadline = time.monotonic() + TIMEOUT
    while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_leaving_a_room_for_one_always_leads_back_to_the_lobby(start):
    with serve_command() as server:
        mei = start("join", server.url, "--name", "Mei")
        for keys in ("p", "op", "op"):
            mei.wait_for("Lobby")
            mei.send(keys)
            mei.wait_for("exit 18,36")
            mei.send("q")
        mei.wait_for("Lobby")


def test_footers_show_rebound_keys_and_the_cursor_moves_in_chat(start, home):
    home.mkdir()
    (home / "settings.toml").write_text('[keys]\nup = "8"\ndown = "2"\nleave = ["z", "f2"]\n')
    with serve_command("--bots", 1) as server:
        mei = start("join", server.url, "--name", "Mei")
        assert "z leave" in mei.wait_for("8 2 choose")
        mei.send("c", "hllo", LEFT * 3, "e")
        mei.wait_for("F2 cancel")
        mei.send(ENTER)
        mei.wait_for("Mei: hello")


def test_a_first_time_player_is_asked_their_name_and_it_is_remembered(start, home):
    with serve_command() as server:
        mei = start("join", server.url)
        mei.wait_for("What is your name?")
        mei.send("Mei", ENTER)
        mei.wait_for("Mei (you)")
        mei.send("q")
        assert mei.wait_exit() == 0 and "What is" not in start("join", server.url).wait_for("Mei (you)")


def test_the_owner_takes_over_from_a_pupil_who_came_first(start, tmp_path, home):
    with serve_command() as server:
        pupil = start("join", server.url, "--name", "Pupil", env=elsewhere(tmp_path))
        pupil.wait_for("x remove")
        start("watch", server.url, "--name", "Teacher").wait_for("x remove")
        pupil.wait_for(lambda text: "x remove" not in text)
    assert stat.S_IMODE((home / "account_key").stat().st_mode) == 0o600


def test_a_crashed_game_comes_back_to_its_points_and_everyone_is_left_with_the_scores(start, tmp_path):
    mei = start("host", *HERE, *SMALL, "--rounds", 3, "--name", "Mei")
    joining = ("join", invitation(mei), "--name", "Sam")
    sam = start(*joining, env=elsewhere(tmp_path))
    mei.wait_for("Sam")
    for racer in (mei, sam):
        racer.send(ENTER)
    sam.await_start()
    for racer in (sam, mei):
        racer.walk(route())
    mei.wait_for("Space pause")
    mei.send(" ", "i")
    sam.wait_for("Paused by the host")
    sam.process.kill()
    mei.wait_for("away")
    sam = start(*joining, env=elsewhere(tmp_path))
    sam.wait_for("Finished 1st")
    mei.send("q", "q", "y")
    for racer in (mei, sam):
        racer.wait_exit()
        assert b"Final scores:\r\n  1. Sam: 2 points\r\n  2. Mei: 1 point" in racer.raw.rpartition(b"\x1b[?1049l")[2]


def test_the_menu_hosts_with_a_password_and_the_file_prompt_completes(start, tmp_path, lan):
    (tmp_path / "my maze.txt").write_text("S..E\n")
    mei = start(*lan[0], "--name", "Mei", program="ip")
    mei.wait_for("Daily maze")
    mei.send(UP * 3, ENTER, UP * 2, ENTER, "sesame", ENTER, UP * 2, ENTER)
    mei.wait_for("asked for your password")
    mei.send("f", str(tmp_path / "my"), "\t", ENTER)
    mei.wait_for("from a file")


def test_a_finisher_flies_a_lantern_that_the_other_racer_sees(start):
    mei = start("host", *HERE, *SMALL, "--name", "Mei")
    sam = start("join", invitation(mei), "--name", "Sam", "--theme", "plain")
    sam.wait_for("Sam (you)")
    for terminal in (sam, mei):
        terminal.send(ENTER)
    mei.await_start()
    mei.walk(route())
    mei.wait_for("flying your lantern")
    mei.send(LEFT)
    sam.wait_for("{}")
    sam.send("x", "y")
    mei.wait_for("Press Enter")
