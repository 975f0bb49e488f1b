"""Keys that are held, pauses, and terminals that stop taking output."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from mazerace.protocol import messages as m
from mazerace_client.player import join
from tests.support.online import serve_command
from tests.support.terminal import CTRL_C, DOWN, ENTER, FLAG_COLOUR, MAZERACE, OPENSSH, RIGHT

if sys.platform != "win32":
    import termios

RELEASE = "\x1b[1;1:3C"


@pytest.fixture
def corridor(tmp_path):
    (file := tmp_path / "maze.txt").write_text("S" + "." * 200 + "\n." + "#" * 200 + "\nE" + "#" * 200 + "\n")
    return "--maze", file, "--pace", 30


def column(text):
    return int(found[1]) if (found := re.search(r"at 0,(\d+)", text)) else 0


def hold_and_let_go(terminal, letting_go):
    """One press, and no repeat, takes the racer several squares. Afterwards a tap back is one square."""
    terminal.send(RIGHT)
    terminal.wait_for(lambda text: column(text) > 2)
    terminal.send(letting_go, "m")
    stopped = column(terminal.wait_for("close map"))
    terminal.send("\x1b[D\x1b[1;1:3D")
    terminal.wait_for(f"at 0,{stopped - 1} ")


@pytest.mark.parametrize("letting_go", [RELEASE, "\x1b[O", "?x"], ids=["release", "lost focus", "another screen"])
def test_a_key_that_is_down_moves_the_racer_until_it_is_let_go(start, corridor, letting_go):
    terminal = start("play", *corridor, releases=True)
    terminal.wait_for("at 0,0")
    hold_and_let_go(terminal, letting_go)
    assert terminal.reports_releases
    terminal.send("\x1b[99;5u")
    assert terminal.wait_exit() == 0 and terminal.restored


@pytest.mark.skipif(not shutil.which("ssh"), reason="OpenSSH's client is not installed")
def test_so_it_does_over_ssh(start, corridor):
    with serve_command(*corridor, "--ssh-port", 0) as server:
        server.stdout.readline()
        port = re.search(r"-p (\d+)", server.stdout.readline())[1]
        guest = start(*OPENSSH, "-p", port, "eve@127.0.0.1", program="ssh", releases=True)
        guest.wait_for("Lobby")
        guest.send(ENTER)
        guest.wait_for("at 0,0")
        hold_and_let_go(guest, RELEASE)
        guest.send(CTRL_C)
        assert guest.wait_exit() == 0 and guest.restored


def test_a_pause_hides_the_maze_and_the_run_does_not_rank(start):
    terminal = start("play", "--size", 5, "--fog", "off")
    terminal.wait_for("at 0,0")
    terminal.send(RIGHT, DOWN)
    terminal.wait_for(lambda text: re.search(r"[12] step", text))
    terminal.send("p")
    terminal.wait_for("Paused. Press p to go on.")
    assert not terminal.shows_colour(FLAG_COLOUR)
    terminal.send("p")
    terminal.wait_for_colour(FLAG_COLOUR)
    terminal.send("x", "y")
    terminal.wait_for("Results")
    (race,) = json.loads(subprocess.check_output([MAZERACE, "records", "--json"]))
    assert race["racers"][0]["marks"] == ["paused"]


def test_always_run_is_remembered(start, corridor):
    first = start("play", *corridor)
    first.wait_for("at 0,0")
    first.send(" ")
    first.wait_for("running")
    first.send(CTRL_C)
    first.wait_exit()
    start("play", *corridor).wait_for("running")


def test_ctrl_l_repaints(start):
    terminal = start("play")
    whole = terminal.wait_for("q leave")
    terminal.stream.feed(b"\x1b[5;5HA message from the system")
    assert terminal.text != whole
    terminal.send("\x0c")
    terminal.wait_for(lambda text: text == whole)


async def test_serve_goes_on_while_its_terminal_takes_no_output(start):
    server = start("serve", "--host", "127.0.0.1", "--port", 0)
    address = re.search(r"join (\S+)", server.wait_for("Friends type"))[1]
    termios.tcflow(server.slave, termios.TCOOFF)
    async with join(address, "Mei") as mei:
        await mei.ask(m.AskRooms(), m.RoomList)
        assert "Mei" not in server.text
        termios.tcflow(server.slave, termios.TCOON)
        server.wait_for("Mei joined")


async def test_a_game_stays_connected_while_its_terminal_takes_no_output(start):
    host = start("host", "--host", "127.0.0.1", "--port", 0, "--name", "Mei")
    address = re.search(r"join (\S+)", host.wait_for("Friends type"))[1]
    termios.tcflow(host.slave, termios.TCOOFF)
    async with join(address, "Sam") as sam:
        for number in range(3):  # Each key is answered with a frame that cannot be written.
            host.send("c", f"line {number}", ENTER)
            await sam.until(lambda count=number + 1: sum(line.name == "Mei" for line in sam.chat) == count)
        termios.tcflow(host.slave, termios.TCOON)
        host.wait_for("Mei: line 2")
