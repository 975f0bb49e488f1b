"""Nothing that one connection does, and no pause of the server, keeps the next player out."""

import asyncio
import errno
import socket
import subprocess

import pytest

from mazerace import clock
from mazerace.errors import BadInput
from mazerace.protocol import messages as m
from mazerace_client.player import join
from mazerace_server import limits
from mazerace_server.server import listen
from tests.support.online import local_server, reset_at_once, serve_command


async def test_connections_that_reset_at_once_keep_nobody_out_and_fill_no_log():
    with serve_command(stderr=subprocess.PIPE) as server:
        for _ in range(20):
            reset_at_once(server.port)
        async with join(server.url, "Mei") as mei:
            assert mei.seat.name == "Mei"
        server.stop()
        assert "Traceback" not in server.stderr.read()


@pytest.mark.parametrize("number", [errno.ECONNABORTED, errno.EINVAL, errno.EMFILE])
async def test_an_accept_that_fails(number):
    loop = asyncio.get_running_loop()

    async def fail_once(sock):
        del loop.sock_accept
        raise OSError(number, "failed")

    loop.sock_accept = fail_once
    async with local_server() as server, join(server.url, "Mei") as mei:
        assert mei.seat.name == "Mei" and "sock_accept" not in vars(loop)


async def test_a_server_that_was_suspended_does_not_blame_its_players_for_the_silence(monkeypatch):
    async with local_server() as server, join(server.url, "Mei") as mei:
        lost, now = [], clock.now
        mei.listeners.append(lambda _: lost.append(mei.link.lost_at))
        monkeypatch.setattr(clock, "now", lambda: now() + 2 * limits.SILENCE)
        server._sweeper.cancel()
        server._sweep()
        await mei.ask(m.Say("still here"), m.Chat)
        assert set(lost) == {None}


@pytest.mark.parametrize("host", ["", "0.0.0.0"])
def test_a_port_that_is_held_on_loopback_is_in_use_even_where_the_system_would_share_it(host, monkeypatch):
    create_server = socket.create_server

    def as_on_windows(address, **options):
        return create_server(address, **options) if address[0] in ("127.0.0.1", "::1") else "a shared socket"

    with create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr(socket, "create_server", as_on_windows)
        with pytest.raises(BadInput, match="is in use"):
            listen(host, other.getsockname()[1])
