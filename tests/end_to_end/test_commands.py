"""What shells and pipes do to a command, which differs most on Windows."""

import json
import subprocess
import sys

import pytest

from mazerace_client.player import join
from tests.support.online import escape, local_server, serve_command
from tests.support.terminal import MAZERACE, TIMEOUT


def test_a_star_is_a_wall_and_not_the_files_of_the_folder(tmp_path):
    (tmp_path / "stars.txt").write_text("S*E\n...\n")
    answer = subprocess.check_output([MAZERACE, "solve", "stars.txt", "--wall", "*", "--json"], cwd=tmp_path)
    assert json.loads(answer)["steps"] == 4


async def test_a_password_is_taken_as_it_is():
    password = "~pa$$word%PATH%"
    with serve_command("--password", password) as server:
        async with join(server.url, "Mei", password=password) as mei:
            assert mei.seat.name == "Mei"


def test_a_tilde_is_the_home_folder_in_any_shell(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    subprocess.run([MAZERACE, "generate", "--seed", "1", "--output", "~/maze.txt"], check=True)
    assert (tmp_path / "maze.txt").exists() and b"shortest" in subprocess.check_output(
        [MAZERACE, "solve", "~/maze.txt"]
    )


async def test_a_pipe_gets_utf_8(monkeypatch):
    async with local_server("S.E") as server, join(server.url, "小明") as player:
        await player.next_race()
        await escape(player)
        await player.results()
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # As a pipe is on Windows.
    assert "小明" in subprocess.check_output([MAZERACE, "records"]).decode()


def test_a_reader_that_has_seen_enough_is_no_error():
    command = [MAZERACE, "generate", "--size", "601", "--seed", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(TIMEOUT)) == (b"", 0)


def test_the_module_runs_as_the_command():
    assert subprocess.check_output([sys.executable, "-m", "mazerace_client", "--version"]).startswith(b"mazerace ")


@pytest.mark.windows("only its console has to be asked")
def test_solve_asks_the_console_to_obey_escapes(tmp_path):
    (tmp_path / "maze.txt").write_text("S.E\n")
    script = """if True:
        import ctypes, msvcrt, os, sys
        from mazerace_client.commands.main import main
        sys.stdout, kernel, mode = open(os.open("CONOUT$", os.O_RDWR), "w"), ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
        assert kernel.SetConsoleMode(console, 3)
        try:
            main()
        finally:
            kernel.GetConsoleMode(console, ctypes.byref(mode))
            print(mode.value, file=sys.stderr)
    """
    command = [sys.executable, "-c", script, "solve", "maze.txt"]
    run = subprocess.run(
        command, cwd=tmp_path, input=b"", capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW
    )
    assert run.stderr.strip() == b"7"
