"""Random keys and window sizes on the real screens, against a real server. Any fault in drawing or keys is raised."""

import asyncio
import io
from contextlib import asynccontextmanager
from functools import partial
from random import Random

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from mazerace.course import Choice
from mazerace.rules import RULES, Rules
from mazerace_client import discovery
from mazerace_client.commands.home import ThisMachine
from mazerace_client.commands.race_flags import Listening
from mazerace_client.game import Doorway, Game
from mazerace_client.screens.menu import MainMenu
from mazerace_client.screens.visit import join_game, play_alone
from mazerace_client.stage import Stage
from mazerace_server import room
from tests.online import local_server
from tests.terminal import ARROWS

KEYS = [*ARROWS * 5, *"\r\r\r\r\r\t tmxxyyyc?qefnopbrgv+-SD李", "\x7f", "\x1b[1;2B", "\x1b[200~pasted\x07\x1b[201~"]
SIZES = [Size(12, 40), Size(16, 50), Size(24, 80), Size(13, 131), Size(50, 41), Size(40, 150), Size(1, 1)]


class Loopback(ThisMachine):
    @asynccontextmanager
    async def host(self, rules, choice, name):
        async with local_server(size=(5, 5), pace=30, bots=1) as server:
            yield Doorway(server.url, "", ("mazerace join somewhere", "ssh -p 2222 NAME@somewhere"))


async def monkey(seed, flow, presses, *wanted):
    """Press at least this many keys, and go on until each wanted kind of screen has come up."""
    random, seen, size = Random(seed), set(), SIZES[2]

    async def again_and_again(game):
        while True:
            await flow(game)

    with create_pipe_input() as keys:
        output = Vt100_Output(io.StringIO(), lambda: size, enable_cpr=False)
        with create_app_session(keys, output):
            stage = Stage(
                keys, output, random.choice(["dark", "light", "plain"]), seed % 3 == 0, ColorDepth.DEPTH_8_BIT
            )
            game = Game(stage, random.choice(["Bartholomew-Montague", "李" * 20]), home=Loopback(Listening()))
            playing = asyncio.create_task(stage.run(again_and_again(game)))
            while not playing.done() and ((presses := presses - 1) > 0 or not seen.issuperset(wanted)):
                await asyncio.sleep(0.004)
                keys.send_text(random.choice(KEYS))
                size = random.choice(SIZES) if random.random() < 0.1 else size
                seen.update(type(screen).__name__ for screen in stage.screens)
            assert not playing.done(), playing.result()
            stage.quit()
            await playing


@pytest.fixture(autouse=True)
def quick_and_local(monkeypatch, tmp_path):
    async def browse(show):
        """The LAN is left alone."""

    monkeypatch.setattr(discovery, "browse", browse)
    monkeypatch.setattr("mazerace_client.screens.find.join_game", lambda *args, **options: asyncio.sleep(0))
    monkeypatch.setattr(room, "COUNTDOWN", 50)
    monkeypatch.chdir(tmp_path)


def small_rules(seed):
    random = Random(seed)
    chosen = {name: random.choice(RULES[name].choices) for name in ("fog", "hints")}
    return chosen | {"size": (5, 5), "pace": 30, "rounds": 2, "bots": random.choice([0, 15]), "memory": seed % 2 == 0}


@pytest.mark.parametrize("seed", range(2))
async def test_the_menu(seed, caplog):
    await monkey(seed, lambda game: MainMenu(game).show(), 400, "MainMenu", "Help")
    assert not caplog.records


@pytest.mark.parametrize("seed", range(3))
async def test_playing_alone(seed, caplog):
    rules = Rules(**small_rules(seed))
    await monkey(seed, lambda game: play_alone(game, rules, Choice()), 400, "RaceScreen", "ResultsScreen")
    assert not caplog.records


@pytest.mark.parametrize("seed", range(2))
async def test_sharing_a_server(seed, caplog):
    async with local_server(**small_rules(seed), open_view=bool(seed % 2)) as server:
        flows = [partial(join_game, address=server.url, watch=watch) for watch in (False, False, True)]
        await asyncio.gather(*(monkey(seed * 3 + n, flow, 400, "Lobby") for n, flow in enumerate(flows)))
    assert not caplog.records
