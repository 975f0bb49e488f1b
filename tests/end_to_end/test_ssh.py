import asyncio
import re
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager

import asyncssh
import psutil
import pytest
from asyncssh.packet import Boolean, String, UInt32

import mazerace
from mazerace.errors import Refusal
from mazerace_client import folders
from mazerace_client.player import Player, join
from mazerace_client.ssh.listener import listen_for_guests
from mazerace_server import limits
from mazerace_server.rooms.setup import Setup
from mazerace_server.server import Config, Server
from tests.support.online import eventually, reset_at_once, serve_command
from tests.support.terminal import ENTER, OPENSSH, TIMEOUT


@asynccontextmanager
async def ssh_server(password=""):
    """A server and its door in this process. Gives the server, and a way to call as a guest."""
    config = Config(folders.records_file(), Setup(), port=0, password=password, relay_key="key")
    async with Server(config) as server, listen_for_guests("127.0.0.1", 0, server.url, "key", bool(password)) as port:

        def call(name="mei", source="127.0.0.1", **options):
            alone = {"known_hosts": None, "client_keys": None, "agent_path": None, "config": None}
            return asyncssh.connect("127.0.0.1", port, username=name, local_addr=(source, 0), **alone, **options)

        call.port = port
        yield server, call


async def sit_down(connection, term="xterm-256color", size=(80, 24)):
    shell = await connection.create_process(term_type=term, term_size=size)
    return shell, await see(shell, "leave")


async def see(shell, text):
    return await asyncio.wait_for(shell.stdout.readuntil(text), TIMEOUT)


@pytest.mark.skipif(not shutil.which("ssh"), reason="OpenSSH's client is not installed")
def test_openssh_races_a_native_client(start, home):
    rules = ("--seed", 3, "--size", "7x11", "--pace", 30)
    sam = start(
        "host", "--host", "127.0.0.1", "--port", 0, "--ssh-port", 0, "--password", "sesame", *rules, "--name", "Sam"
    )
    port = re.search(r"ssh -p (\d+) NAME@127.0.0.1", sam.wait_for("NAME@127.0.0.1"))[1]
    mei = start(*OPENSSH, "-p", port, "mei@127.0.0.1", program="ssh")
    mei.wait_for("assword:")
    mei.send("sesame", ENTER)
    mei.wait_for("mei (you)")
    mei.resize(120, 30)
    mei.wait_for(lambda text: "q leave" in text.splitlines()[-1])
    for racer in (mei, sam):
        racer.send(ENTER)
    mei.await_start()
    for racer in (mei, sam):
        racer.walk(mazerace.solve(mazerace.generate((7, 11), seed=3)))
    mei.skip_playback()
    results = mei.wait_for("replay")
    assert "Finished 1st" in results and "save" not in results and "ghost" not in results
    sam.send("q", "y")
    assert mei.wait_exit() == 1 and b"The server has stopped." in mei.raw and mei.restored
    assert stat.S_IMODE((home / "ssh_host_key").stat().st_mode) == 0o600


async def test_a_guest_reaches_the_game_and_nothing_else(tmp_path):
    async with ssh_server() as (server, call):
        attempts = [
            lambda guest: guest.run("true"),
            lambda guest: guest.start_sftp_client(),
            lambda guest: guest.open_connection("127.0.0.1", server.port),
            lambda guest: guest.open_unix_connection(str(tmp_path / "socket")),
            lambda guest: guest.forward_remote_port("127.0.0.1", 0, "127.0.0.1", server.port),
            lambda guest: guest.forward_remote_path(str(tmp_path / "socket"), str(tmp_path / "other")),
        ]
        for attempt in attempts:
            async with call() as guest:
                with pytest.raises((asyncssh.ChannelOpenError, asyncssh.ChannelListenError)):
                    await attempt(guest)
        async with call() as guest:
            assert "needs a terminal" in (await guest.run()).stdout
        async with call() as guest:
            shell, lobby = await sit_down(guest)
            x11 = Boolean(False), String("MIT-MAGIC-COOKIE-1"), String("00"), UInt32(0)
            assert not await shell.channel._make_request(b"x11-req", *x11)
            assert not await shell.channel._make_request(b"auth-agent-req@openssh.com")
            with pytest.raises(asyncssh.ChannelOpenError, match="One game"):
                await guest.create_process(term_type="xterm")
            shell.stdin.write("f?")
            assert "maze file" not in lobby + await see(shell, "Help")
            shell.stdin.write("xq")
            assert (await shell.wait()).exit_status == 0  # There is no menu to go back to.
        assert not folders.settings_file().exists()


async def test_connections_that_reset_at_once_keep_no_guest_out():
    async with ssh_server() as (_, call):
        for _ in range(5):
            reset_at_once(call.port)
        async with call() as guest:
            assert "mei" in (await sit_down(guest))[1]


async def test_a_guest_keeps_no_thread_from_the_next():
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2))
    async with ssh_server() as (server, call), AsyncExitStack() as stack:
        for number in range(8):
            await sit_down(await stack.enter_async_context(call(f"g{number}")))
        assert len(server.rooms.sessions) == 8


async def test_a_guests_keys_are_decoded_and_their_locale_is_obeyed():
    async with ssh_server() as (server, call), call() as guest, join(server.url, "小明") as friend:
        shell = await guest.create_process(term_type="xterm", term_size=(80, 24), env={"LANG": "C"})
        assert (await see(shell, "leave")).isascii()
        shell.stdin.write("chi\x1bd\x1b[I!\r")
        await friend.until(lambda: friend.chat)
        assert friend.chat[-1].text == "hi!"


async def test_a_guests_dumb_terminal_is_told_so():
    async with ssh_server() as (_, call), call() as guest:
        assert "TERM is dumb" in (await guest.run(term_type="dumb")).stdout


async def test_the_host_key_is_made_once():
    keys = []
    for _ in range(2):
        async with ssh_server() as (_, call), call() as guest:
            keys.append(guest.get_server_host_key().get_fingerprint())
    assert keys[0] == keys[1]


@pytest.mark.parametrize(("term", "coloured"), [("xterm-256color", True), ("vt100", False)])
async def test_colour_follows_the_guests_terminal(term, coloured):
    async with ssh_server() as (_, call), call() as guest:
        assert ("38;5;" in (await sit_down(guest, term))[1]) == coloured


async def test_a_huge_window_is_drawn_no_larger_than_the_limit():
    async with ssh_server() as (_, call), call() as guest:
        assert len((await sit_down(guest, size=(60000, 60000)))[1]) < 60_000


async def test_guesses_count_against_the_guests_own_address_here_and_on_the_server(monkeypatch):
    monkeypatch.setattr(limits, "GUESSING", limits.Rate(0.001, 2))
    async with ssh_server("sesame") as (server, call):
        for _ in range(2):
            with pytest.raises(asyncssh.PermissionDenied):
                await call(password="wrong", source="127.0.0.2")
        with pytest.raises(asyncssh.DisconnectError, match="too many wrong guesses"):
            await call(password="sesame", source="127.0.0.2")
        with pytest.raises(Refusal, match="too many wrong guesses"):
            await Player(
                server.url, "x", "sesame", headers={"X-Mazerace-Relay": "key", "X-Forwarded-For": "127.0.0.2"}
            ).__aenter__()
        async with call(password="sesame") as guest:
            assert "mei" in (await sit_down(guest))[1]


async def test_connections_count_against_the_guests_own_address(monkeypatch):
    monkeypatch.setattr(limits, "SSH_GUESTS_EACH", 1)
    async with ssh_server() as (server, call), call(source="127.0.0.2") as first, call(source="127.0.0.2") as second:
        await sit_down(first)
        with pytest.raises(asyncssh.ChannelOpenError, match="1 SSH guests"):
            await sit_down(second)
        assert [session.address for session in server.rooms.sessions.values()] == ["127.0.0.2"]


async def test_a_guest_who_does_not_read_is_sent_no_more_frames():
    async with ssh_server() as (server, call), call() as stalled, call("sam") as other:
        shell = await stalled.create_process(term_type="xterm", term_size=(200, 60), window=1024)
        await eventually(lambda: server.rooms.sessions)
        for _ in range(30):
            shell.stdin.write("?")
            await asyncio.sleep(0.01)
            shell.stdin.write("x")
            await asyncio.sleep(0.01)
        assert "mei" in (await sit_down(other))[1]
        shell.stdin.write("q")
        assert len((await shell.wait()).stdout) < 80_000


@pytest.mark.unix("it counts file descriptors")
async def test_200_abrupt_disconnects_leave_nothing():
    async with ssh_server() as (server, call):
        tasks, files = len(asyncio.all_tasks()), psutil.Process().num_fds()

        async def vanish(number):
            guest = await call(f"g{number}")
            shell = await guest.create_process(term_type="xterm", term_size=(80, 24))
            await (see(shell, "leave") if number % 2 else asyncio.sleep(number % 7 / 1000))
            guest.abort()

        for first in range(0, 200, 10):
            await asyncio.gather(*map(vanish, range(first, first + 10)))
        await eventually(lambda: len(asyncio.all_tasks()) == tasks and psutil.Process().num_fds() == files)
        assert not any(session.place for session in server.rooms.sessions.values())


@pytest.mark.unix("on Windows the server's children include its console")
async def test_the_log_says_when_the_guests_process_has_died(tmp_path):
    with (log := tmp_path / "log").open("w") as file, serve_command("--ssh-port", 0, stderr=file) as server:
        (guests,) = psutil.Process(server.pid).children()
        guests.kill()
        await eventually(lambda: "A process of the server ended" in log.read_text())


def test_without_the_extra_it_says_how_to_install_it():
    script = "import sys; sys.modules['asyncssh'] = None; from mazerace_client.commands.main import main; main()"
    command = [sys.executable, "-c", script, "serve", "--host", "127.0.0.1", "--port", "0", "--ssh-port", "0"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT)
    assert run.returncode == 2 and 'pip install ".[ssh]"' in run.stderr
