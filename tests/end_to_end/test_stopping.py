"""However a server is asked to stop, it tells the players, stores their races and exits with 0."""

import asyncio
import json
import re
import signal
import subprocess
from contextlib import asynccontextmanager

import psutil
import pytest

from mazerace.errors import Refusal
from mazerace.game.rules import Rules
from mazerace_client.player import Player
from tests.support import console_events
from tests.support.online import escape, serve_command
from tests.support.raw_client import RawClient
from tests.support.terminal import MAZERACE, TIMEOUT

signals = pytest.mark.unix("Windows has console events, not signals")


@asynccontextmanager
async def mid_race(url):
    """The block stops the server, on which Mei has finished and Sam is racing."""
    port = int(url.rpartition(":")[2])
    async with Player(url, "Mei") as mei, Player(url, "Sam") as sam, RawClient(port):
        for player in (mei, sam):
            await player.create(Rules(size=(5, 5), pace=30), "alone")
        await asyncio.gather(mei.next_race(), sam.next_race())
        await escape(mei)
        await sam.hint()
        yield
        for player in (mei, sam):
            with pytest.raises(Refusal, match="The server has stopped"):
                await player.until(lambda: False)


async def exits_with_races_stored(process):
    assert await asyncio.to_thread(process.wait, TIMEOUT) == 0
    races = json.loads(subprocess.check_output([MAZERACE, "records", "--json"]))
    racers = {racer["name"]: racer for race in races for racer in race["racers"]}
    assert racers["Mei"]["seconds"] > 0 and (racers["Sam"]["seconds"], racers["Sam"]["hints"]) == (None, 1)


@signals
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
async def test_a_signal(name):
    with serve_command() as server:
        async with mid_race(server.url):
            server.send_signal(getattr(signal, name))
        await exits_with_races_stored(server)


@pytest.mark.windows("only it has console events")
@pytest.mark.parametrize("event", console_events.EVENTS)
async def test_a_console_event(event):
    with serve_command() as server:
        async with mid_race(server.url):
            server.raise_console_event(event)
        await exits_with_races_stored(server)


@pytest.mark.parametrize("command", ["serve", "host"])
async def test_the_terminal_closes(start, command):
    terminal = start(command, "--host", "127.0.0.1", "--port", 0, env={"PYTHONUNBUFFERED": ""})
    address = terminal.wait_for(lambda text: re.search(r"join \S+:\d+\s", text))
    async with mid_race("ws://" + re.search(r"join (\S+)", address)[1]):
        terminal.hang_up()
    await exits_with_races_stored(terminal.process)


async def test_the_hosted_server_itself_is_hung_up_on(start):
    terminal = start("host", "--host", "127.0.0.1", "--port", 0, "--name", "Mei")
    address = re.search(r"join (\S+)", terminal.wait_for("Friends type"))[1]
    (child,) = psutil.Process(terminal.process.pid).children()
    async with mid_race(f"ws://{address}"):
        child.send_signal(signal.SIGHUP)


@signals
async def test_under_nohup_a_hang_up_is_still_ignored():
    with serve_command(prefix=("nohup",)) as server:
        server.send_signal(signal.SIGHUP)
        async with mid_race(server.url):
            server.terminate()
        await exits_with_races_stored(server)
