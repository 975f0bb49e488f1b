"""Random keys and window sizes on the real screens, against a real server. Any fault in drawing or keys is raised."""

import asyncio
import io
from contextlib import asynccontextmanager, suppress
from functools import partial
from random import Random

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from mazerace import clock
from mazerace.errors import MazeraceError
from mazerace.game.course import MazeSource
from mazerace.game.modes import MODES
from mazerace.game.rules import RULES, Rules
from mazerace.protocol import messages as m
from mazerace.tour.chapters import all_levels
from mazerace_client import folders
from mazerace_client.hosting.this_machine import ThisMachine
from mazerace_client.listening import Listening
from mazerace_client.net import discovery
from mazerace_client.player import Player
from mazerace_client.ui.app.context import AppContext, Attempt, ServerAddress, ServerSession
from mazerace_client.ui.app.terminal_app import TerminalApp
from mazerace_client.ui.navigation import Navigation
from mazerace_client.ui.room_screens import show_room_screens
from mazerace_client.ui.screens import tour
from mazerace_client.ui.screens.menu import MainMenu
from mazerace_server.rooms import room
from mazerace_server.rooms.setup import Setup
from mazerace_server.server import Config, Server
from tests.support.offline import World
from tests.support.online import eventually, local_server
from tests.support.terminal import ARROWS, UP

KEYS = [*ARROWS * 5, *"\r\r\r\r\r\t tmxxyyyc?qefnopbrgvziu!+-SD李", "\x7f", "\x1b[1;2B", "\x1b[200~pasted\x07\x1b[201~"]
SIZES = [Size(12, 40), Size(16, 50), Size(24, 80), Size(13, 131), Size(50, 41), Size(40, 150), Size(1, 1)]


class Loopback(ThisMachine):
    async def copy(self, text):
        """The clipboard of whoever runs the tests is left alone."""
        return False

    @asynccontextmanager
    async def host(self, rules, source, name, for_a_class=False, carries_on=False):
        async def invitations():
            yield "mazerace join somewhere", "ssh -p 2222 NAME@somewhere"

        setup = Setup(Rules(size=(5, 5), pace=30, bots=2, rounds=2, teams=2), for_a_class=for_a_class)
        async with Server(Config(folders.records_file(), setup, port=0, owner_key=self.account.key)) as server:
            yield ServerAddress(server.url, "", invitations())


@asynccontextmanager
async def running(seed, flow):
    """Runs `flow` again and again. Gives a way to press keys, one to resize, and the name of the screen on top."""
    random, size = Random(seed), [SIZES[2]]

    async def again_and_again(context):
        while True:
            with suppress(MazeraceError):  # A sentence is a proper way to end.
                await flow(context)
            await asyncio.sleep(0)

    with create_pipe_input() as keys:
        output = Vt100_Output(io.StringIO(), lambda: size[0], enable_cpr=False)
        with create_app_session(keys, output):
            app = TerminalApp(
                keys, output, random.choice(["dark", "light", "plain"]), seed % 3 == 0, ColorDepth.DEPTH_8_BIT
            )
            context = AppContext(
                app, Navigation, random.choice(["Bartholomew-Montague", "李" * 20]), machine=Loopback(Listening())
            )
            playing = asyncio.create_task(app.run(again_and_again(context)))

            def top():
                assert not playing.done(), playing.result()
                return type(app.screens[-1]).__name__ if app.screens else None

            try:
                yield keys.send_text, partial(size.__setitem__, 0), top
                top()
            finally:
                app.quit()
                await playing


async def monkey(seed, flow, *script):
    """Each step of the script is keys and the screen that they lead to. Then come 400 random keys."""
    random = Random(seed)
    async with running(seed, flow) as (press, resize, top):
        for keys, screen in script:
            press(keys)
            for size in SIZES:
                await eventually(lambda screen=screen: top() == screen)
                resize(size)
        for _ in range(400):
            await asyncio.sleep(0.004)
            press(random.choice(KEYS))
            if random.random() < 0.1:
                resize(random.choice(SIZES))


@pytest.fixture(autouse=True)
def quick_and_local(monkeypatch, tmp_path):
    async def browse(show):
        """The LAN is left alone."""

    monkeypatch.setattr(discovery, "browse", browse)
    join = Navigation.join

    async def join_only_here(self, address, *args, **options):
        """Random keys may spell any address."""
        if address.startswith("ws://127.0.0.1:"):
            await join(self, address, *args, **options)

    monkeypatch.setattr(Navigation, "join", join_only_here)
    monkeypatch.setattr(room, "COUNTDOWN", 50)
    monkeypatch.chdir(tmp_path)


def small_rules(seed):
    random = Random(seed)
    chosen = {name: random.choice(RULES[name].choices) for name in ("fog", "hints")}
    chosen |= {"mode": list(MODES)[seed % len(MODES)], "items": True, "teams": 2 * (seed == 1)}
    return chosen | {"size": (11, 11), "pace": 30, "rounds": 2, "bots": random.choice([0, 47]), "memory": seed % 2 == 0}


@pytest.mark.parametrize("seed", range(2))
async def test_the_menu(seed, caplog):
    await monkey(seed, lambda context: MainMenu(context).show(), ("", "MainMenu"), ("?", "Help"))
    assert not caplog.records


@pytest.mark.parametrize("seed", range(4))
async def test_playing_alone(seed, caplog):
    rules = Rules(**small_rules(seed))
    await monkey(
        seed, lambda context: context.go.play_alone(rules, MazeSource()), ("", "RaceScreen"), ("xy", "ResultsScreen")
    )
    assert not caplog.records


@pytest.mark.parametrize("seed", range(2))
async def test_sharing_a_server(seed, caplog):
    async with local_server(**small_rules(seed), open_view=bool(seed % 2)) as server:
        flows = [
            lambda context, watch=watch: context.go.join(server.url, watch=watch) for watch in (False, False, True)
        ]
        await asyncio.gather(*(monkey(seed * 3 + n, flow) for n, flow in enumerate(flows)))
    assert not caplog.records


@pytest.mark.parametrize("watch", [False, True])
async def test_hosting_as_the_owner(watch, caplog):
    def flow(context):
        context.account = lambda: context.machine.account
        return context.go.host(Rules(), MazeSource(), watch)

    script = [("", "ProjectorLobby")] if watch else [("", "Lobby"), ("\r", "RaceScreen"), ("i", "LobbyFromResults")]
    await monkey(1, flow, *script)
    assert not caplog.records


async def screen_after(person):
    """What the real screens show to someone who has been sent what this person has."""
    player, contexts = Player("127.0.0.1", "Mei"), []
    player.link.clock.hear(sent=clock.now(), server_time=person.world.now, answered=clock.now())
    for report in person.heard:
        player._hear(report)

    def flow(context):
        contexts.append(context)
        return show_room_screens(ServerSession(context, player))

    async with running(1, flow) as (_, _, top):
        await eventually(top)
        return "\n".join("".join(cell.char for cell in row) for row in contexts[0].app.frame(80, 24).rows)


async def test_in_a_hunt_each_racer_is_told_their_own_part_and_that_they_were_caught(monkeypatch):
    monkeypatch.setattr(room, "COUNTDOWN", 50_000)  # The title card shows until the last three seconds.
    world = World(seed=1, mode="hunt", size=(11, 11))
    minotaur, runner = people = [world.join(name) for name in ("Mei", "Sam")]
    for person in people:
        person.do(m.Ready())
    assert "You are the minotaur." in await screen_after(minotaur)
    assert "Escape before the minotaur" in await screen_after(runner)
    world.wait(50_000)
    minotaur.play(200, every=100)
    assert (await screen_after(runner)).startswith(" Caught ")


async def test_the_title_card_teaches_the_twist_and_tells_the_handicap(monkeypatch):
    world = World("S" + "." * 39 + "E", handicap=True)
    fast, slow = people = world.start("Mei", "Sam")
    fast.walk("R" * 40, every=150)
    slow.walk("R" * 40, every=150)
    monkeypatch.setattr(room, "COUNTDOWN", 50_000)
    fast.do(m.SetMaze(MazeSource(seed=1)))
    fast.do(m.SetRules(Rules(twist="portals", handicap=True)))
    for person in people:
        person.do(m.Ready())
    card = await screen_after(fast)
    assert "A portal takes you" in card and "you set off after" in card and "Head starts: Sam" in card
    assert "You set off first" in await screen_after(slow)


async def test_a_party(monkeypatch, caplog):
    monkeypatch.setattr(room, "TITLE_CARD", 50)
    script = ("", "Lobby"), ("\r", "RaceScreen"), ("xy", "ResultsScreen"), ("r", "ReplayScreen")
    async with local_server(party=True, rounds=3, pace=30, bots=1) as server:
        await monkey(1, lambda context: context.go.join(server.url), *script)
    assert not caplog.records


async def test_keys_typed_ahead_wait_for_the_screen_that_is_coming_however_long_it_takes(monkeypatch):
    async def slow_records(self):
        await disk.wait()
        return m.RecordsPage([], [], "", [])

    disk = asyncio.Event()
    monkeypatch.setattr(Loopback, "records", slow_records)
    async with running(1, lambda context: MainMenu(context).show()) as (press, _, top):
        press(f"{UP}\r\rq{UP}\r")  # Records, back again, and then the name.
        await eventually(lambda: top() == "_Wait")
        disk.set()
        await eventually(lambda: top() == "Prompt")


async def test_a_fault_in_a_screens_background_task_ends_the_game(monkeypatch):
    async def faulty(show):
        raise ZeroDivisionError

    monkeypatch.setattr(discovery, "browse", faulty)
    with pytest.raises(ZeroDivisionError):
        async with running(1, lambda context: context.go.find_game()) as (_, _, top):
            await eventually(lambda: top() == "never")


async def test_cancelling_a_wait_drops_the_keys_that_were_typed_ahead(monkeypatch):
    monkeypatch.setattr(Loopback, "records", lambda self: asyncio.Event().wait())
    async with running(1, lambda context: MainMenu(context).show()) as (press, _, top):
        press(f"{UP}\r\r{UP}\r")
        await eventually(lambda: top() == "_Wait")
        press("q?")
        await eventually(lambda: top() == "Help")


async def test_a_screen_that_has_closed_is_not_drawn_again(monkeypatch):
    """What it showed may have gone, as the results do when a link comes back with a new view."""
    menus = []

    def flow(context):
        menus.append(MainMenu(context))
        return menus[-1].show()

    async with running(1, flow) as (_, _, top):
        await eventually(lambda: top() == "MainMenu")
        monkeypatch.setattr(menus[0], "draw", lambda canvas: 1 / 0)
        menus[0].close()
        application = menus[0].context.app.application
        application.renderer.render(application, application.layout)
        await eventually(lambda: top() == "MainMenu" and len(menus) == 2)


async def test_the_tour_has_an_ending(monkeypatch):
    async def win(self, level, best, has_next):
        return Attempt(level, best, [], has_next, then="next")

    monkeypatch.setattr(Navigation, "try_level", win)
    monkeypatch.setattr(tour, "medals_won", lambda bests: len(all_levels()))
    await monkey(1, lambda context: context.go.tour(len(all_levels())), ("", "_Ending"))
