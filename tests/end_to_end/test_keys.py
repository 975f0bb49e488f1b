"""What keyboards and terminals really send, on the real screens."""

import os
import shlex
import shutil
import signal

import psutil
import pytest

from tests.support.online import serve_command
from tests.support.terminal import CTRL_C, DOWN, ENTER, HINT_COLOUR, MAZERACE, MEANINGLESS, RIGHT

CTRL_Z = "\x1a"
MOUSE_ON, MOUSE_OFF = b"\x1b[?1000h", b"\x1b[?1000l"


@pytest.fixture
def corridor(tmp_path):
    (file := tmp_path / "maze.txt").write_text("S......#\n.#######\n.......E\n")
    return "--maze", file, "--pace", 30


@pytest.fixture
def race(start, corridor):
    terminal = start("play", *corridor)
    terminal.wait_for("at 0,0")
    return terminal


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


def holds_mouse(terminal):
    return terminal.raw.rfind(MOUSE_ON) > terminal.raw.rfind(MOUSE_OFF)


def test_what_means_nothing_does_nothing_in_a_race(race):
    race.send(*MEANINGLESS.values(), pasted("a quick reply\r"), DOWN)
    assert " 1 step" in race.wait_for("at 1,0")


def test_what_means_nothing_leaves_a_chat_line_alone_and_a_paste_is_text(start):
    with serve_command() as server:
        mei = start("join", server.url, "--name", "Mei")
        mei.wait_for("Lobby")
        mei.send("c", "so ", *MEANINGLESS.values(), pasted("a quick\nreply\n"), " 8 😀", ENTER)
        mei.wait_for("Mei: so a quick reply 8 😀")


def test_rxvts_shift_and_right_runs(race):
    race.send("\x1b[c")
    race.wait_for("at 0,6")


@pytest.mark.parametrize("keys", ["6428", ("\x1bOv", "\x1bOt", "\x1bOr", "\x1bOx")], ids=["numeric", "application"])
def test_the_number_pad_moves(race, keys):
    for key, square in zip(keys, ("0,1", "0,0", "1,0", "0,0"), strict=True):
        race.send(key)
        race.wait_for(f"at {square}")


def test_caps_lock(race):
    race.send("M")
    race.wait_for("close map")
    race.send("M", "T")
    race.wait_for_colour(HINT_COLOUR)
    race.send("Q", "Y")
    assert race.wait_exit() == 0


@pytest.mark.parametrize("letter", "цㅈｗ", ids=ascii)
def test_a_letter_of_another_layout_gets_a_tip(race, letter):
    race.send(letter)
    race.wait_for("The arrows work.")
    race.send("x", letter)
    race.wait_for("Enter yes   Esc no")


def test_the_footer_offers_space_for_running(start):
    terminal = start("play", "--bots", 1)
    assert "Shift+←→ or Space run  t hint  m map" in terminal.wait_for("p pause")


def test_the_wheel_is_reported_so_that_it_is_not_sent_as_arrows(race):
    assert holds_mouse(race)
    race.send(CTRL_C)
    assert race.wait_exit() == 0 and not holds_mouse(race)


def test_the_lobbys_address_can_be_selected(start):
    terminal = start("host", "--host", "127.0.0.1", "--port", 0, "--name", "Mei")
    terminal.wait_for("Friends type")
    assert not holds_mouse(terminal)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("stop", ["key", "SIGTSTP", "SIGSTOP"])
def test_a_stopped_game_comes_back_whole(start, corridor, stop):
    shell = start("--norc", "-i", program="bash", env={"PS1": "ready> ", "HISTFILE": os.devnull})
    shell.whole_frames = False
    shell.wait_for("ready>")
    shell.send(shlex.join([MAZERACE, "play", *map(str, corridor)]), ENTER)
    whole = shell.wait_for("q leave")
    (game,) = psutil.Process(shell.process.pid).children()
    try:
        for _ in range(2):
            shell.send(CTRL_Z) if stop == "key" else game.send_signal(getattr(signal, stop))
            shell.wait_for("Stopped")
            if stop != "SIGSTOP":  # Which no program can hear.
                assert not holds_mouse(shell) and not shell.screen.cursor.hidden and not shell.reports_releases
            shell.send("fg", ENTER)
            shell.wait_for(lambda text: text == whole)
            assert not shell.echoes and holds_mouse(shell) and shell.reports_releases
        shell.send(RIGHT)
        shell.wait_for("at 0,1")
    finally:
        game.kill()


def test_ctrl_z_on_a_shared_server_says_why_not(start):
    terminal = start("host", "--host", "127.0.0.1", "--port", 0, "--name", "Mei")
    terminal.wait_for("Lobby")
    terminal.send(CTRL_Z)
    terminal.wait_for("Ctrl-Z is off on a shared server")


def test_ctrl_z_can_still_be_bound(start, home):
    home.mkdir()
    (home / "settings.toml").write_text('[keys]\nhint = "c-z"\n')
    terminal = start("play")
    terminal.wait_for("at 0,0")
    terminal.send(CTRL_Z)
    terminal.wait_for_colour(HINT_COLOUR)
