"""No background task dies unnoticed."""

import pytest

from mazerace.errors import BadInput, Refusal
from mazerace.protocol import messages as m
from mazerace_client.net import link
from mazerace_client.player import Player, join
from tests.support.online import local_server


async def test_a_command_that_cannot_be_written_ends_the_connection_with_a_sentence():
    async with local_server() as server, join(server.url, "Mei") as mei:
        with pytest.raises(Refusal, match=r"A fault ended the connection \(UnicodeEncodeError"):
            await mei.ask(m.Say("\ud83d"), m.Chat)


async def test_so_does_a_fault_in_the_keepalive(monkeypatch):
    async def faulty(self):
        raise ZeroDivisionError

    monkeypatch.setattr(link._Socket, "keep_alive", faulty)
    async with local_server() as server, Player(server.url, "Mei") as mei:
        with pytest.raises(Refusal, match="ZeroDivisionError"):
            await mei.until(lambda: False)


async def test_so_does_a_fault_in_hearing_a_report():
    async with local_server() as server, join(server.url, "Mei") as mei:
        mei.listeners.append(lambda report: report and 1 / 0)
        with pytest.raises(Refusal, match="ZeroDivisionError"):
            await mei.ask(m.Say("hello"), m.Chat)


async def test_a_password_that_is_not_text_is_bad_input():
    async with local_server() as server:
        with pytest.raises(BadInput, match="not UTF-8"):
            await Player(server.url, "Mei", "\udcff").__aenter__()
