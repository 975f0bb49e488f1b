"""A stay on a server: get in, and then show whichever screen the player's state calls for."""

from contextlib import AsyncExitStack

from mazerace import messages as m
from mazerace.course import Choice
from mazerace.errors import Refusal
from mazerace.replay import Run
from mazerace.rules import Rules
from mazerace_client.game import Game
from mazerace_client.player import Player, now
from mazerace_client.screens.dialogs import Confirm, Prompt, waiting
from mazerace_client.screens.lobby import Lobby
from mazerace_client.screens.race import RaceScreen
from mazerace_client.screens.results import ResultsScreen
from mazerace_client.screens.rooms import RoomsScreen
from mazerace_client.screens.screen import Screen
from mazerace_client.screens.seated import HOST_LEAVING, Seated, Visit
from mazerace_client.screens.watch import WatchScreen


async def play_alone(game: Game, rules: Rules, choice: Choice, ghost: Run | None = None) -> None:
    assert game.home
    async with game.home.solo(rules, choice, ghost) as doorway, game.player(doorway.url, doorway.password) as player:
        await player.enter()
        await waiting(game, "Making the maze…", player.until(lambda: player.race or not player.room))
        await _stay(Visit(game, player, private=True))


async def host_game(game: Game, rules: Rules, choice: Choice) -> None:
    assert game.home
    async with AsyncExitStack() as stack:
        doorway = await waiting(
            game, "Starting the server…", stack.enter_async_context(game.home.host(rules, choice, game.name))
        )
        player = await stack.enter_async_context(game.player(doorway.url, doorway.password))
        await player.enter()
        await _stay(Visit(game, player, invitations=doorway.invitations, locked=bool(doorway.password)))


async def join_game(game: Game, address: str, room: str = m.MAIN_ROOM, password: str = "", watch: bool = False) -> None:
    """Raises BadInput, NoConnection or Refusal."""
    async with AsyncExitStack() as stack:
        asking, player = not password, None
        while not player:
            try:
                player = await waiting(
                    game, f"Calling {address}…", stack.enter_async_context(game.player(address, password))
                )
            except Refusal as refusal:
                if refusal.code != "password" or not asking:
                    raise
                question = "That was not the password. Try again:" if password else "This game needs a password:"
                if not (password := await Prompt(game, question, secret=True).show() or ""):
                    raise
        notice = ""
        try:
            await waiting(game, "Entering…", player.enter(room, watch))
        except Refusal as refusal:
            if refusal.code not in ("room full", "removed"):
                raise
            notice = str(refusal)
        await _stay(Visit(game, player, watch=watch), notice)


def _scene(player: Player) -> tuple[type[Seated] | None, str, int]:
    """The kind of screen to show, and what it is about. When this changes, the screen does."""
    room, race = player.room, player.race
    if not room:
        return None, "", 0
    if not race:
        return Lobby, room.code, 0
    if race.results:
        return ResultsScreen, room.code, race.number
    # A racer stays in the race until the server confirms the finish, and to the end if there is nobody left to watch.
    arriving = race.square in race.known.exits and not race.finish
    others_on = any(s.status in ("running", "away") for racer, s in enumerate(race.standings) if racer != race.you)
    in_it = race.you is not None and (race.running or arriving or not others_on)
    return RaceScreen if in_it else WatchScreen, room.code, race.number


async def _stay(visit: Visit, notice: str = "") -> None:
    """Until the player leaves. Raises whatever ends the connection before that."""
    game, player = visit.game, visit.player
    scene = _scene(player)
    screen: Screen[bool] | None = None

    def listen(report: m.Report | None) -> None:
        nonlocal notice
        if isinstance(report, m.Outside):
            notice = report.text
        elif isinstance(report, m.Chat):
            visit.chat_at = now()
        elif isinstance(report, m.Refused) and screen:
            screen.notify(report.text)
        if screen and (player.ended or _scene(player) != scene):
            screen.close()
        if isinstance(report, m.Rival | m.Standings):
            game.stage.refresh_soon()
        else:
            game.stage.refresh()

    player.listeners.append(listen)
    while not player.ended:
        scene = kind, _, _ = _scene(player)
        if visit.private and not player.room:
            raise Refusal("fault", "A fault ended the game: start it again.")
        screen = kind(visit, player.room) if kind and player.room else RoomsScreen(game, player, visit.watch)
        if notice:
            screen.notify(notice)
            notice = ""
        if await screen.show() and (kind or not visit.invitations or await Confirm(game, HOST_LEAVING).show()):
            return
    raise player.ended
