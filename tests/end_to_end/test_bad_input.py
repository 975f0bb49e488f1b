import os
import socket
import subprocess

import pytest

from tests.support.online import serve_command
from tests.support.terminal import MAZERACE


def complaint(terminal, code):
    """What is left once the program has gone: one sentence, on a terminal that works."""
    assert terminal.wait_exit() == code and terminal.restored
    text = terminal.raw.rpartition(b"\x1b[?1049l")[2].decode()
    assert text.count("\n") == 1 and text.rstrip().endswith(".")
    return text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("play --size 4", "5 to 501"),
        ("play --size 19x502", "5 to 501"),
        ("play --size big", "ROWSxCOLS"),
        ("play --pace 99", "--pace"),
        ("play --loops nan", "--loops"),
        ("play --seed -1", "--seed"),
        ("play --daily --no-memory", "--daily cannot go with --memory"),
        ("play --maze missing.txt", "missing.txt"),
        ("play --maze missing.txt --seed 0", "--maze cannot go with --seed"),
        ("play --start 0,0", "--maze"),
        ("play --name " + "x" * 21, "1 to 20 characters"),
        ("join den:port", "not an address"),
        ("replay", "No race has been recorded"),
        ("replay 12", "no race 12"),
        ("replay /dev/zero", "not a Mazerace replay"),
        ("ply", "ply"),
    ],
)
def test_a_bad_command_gets_one_sentence(start, arguments, cause):
    assert cause in complaint(start(*arguments.split()), 2)


@pytest.mark.parametrize("command", ["host", "serve"])
def test_a_port_in_use(start, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        terminal = start(command, "--host", "127.0.0.1", "--port", taken.getsockname()[1])
        assert "is in use" in complaint(terminal, 2)


def test_an_unsolvable_maze_is_refused_before_anyone_joins(start, tmp_path):
    (file := tmp_path / "maze.txt").write_text("S#E\n")
    assert "no way out" in complaint(start("serve", "--host", "127.0.0.1", "--port", 0, "--maze", file), 1)


def test_nobody_at_the_address(start):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert "No game answers" in complaint(start("join", f"127.0.0.1:{unused.getsockname()[1]}"), 1)


def test_what_a_server_refuses(start, tmp_path):
    with serve_command("--password", "sesame") as server:
        known = ("join", server.url, "--password", "sesame")
        start(*known, "--name", "Mei").wait_for("Lobby")
        elsewhere = {"MAZERACE_HOME": str(tmp_path / "elsewhere")}
        assert "already called Mei" in complaint(start(*known, "--name", "Mei", env=elsewhere), 2)
        assert "no room ZZZZ" in complaint(start(*known, "--room", "ZZZZ"), 2)
        assert "not this server's password" in complaint(start("join", server.url, "--password", "x"), 2)


def test_a_mistake_in_the_settings(start, home):
    home.mkdir()
    (home / "settings.toml").write_text("name = Mei\n")
    assert "line 1, column 8" in complaint(start("play", "--name", "Sam"), 2)
    assert (home / "settings.toml").read_text() == "name = Mei\n"


def test_no_terminal():
    run = subprocess.run([MAZERACE, "play"], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1) and "needs a terminal" in run.stderr


def test_shell_completion():
    env = os.environ | {"_MAZERACE_COMPLETE": "bash_complete", "COMP_WORDS": "mazerace play --fog t", "COMP_CWORD": "3"}
    assert subprocess.check_output([MAZERACE], env=env, text=True) == "plain,torch\n"
