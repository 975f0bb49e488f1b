"""Show whichever screen the player's place on a server calls for."""

from mazerace.clock import now
from mazerace.errors import Refusal
from mazerace.protocol import messages as m
from mazerace_client.player import Player
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.screens.dialogs import Confirm
from mazerace_client.ui.screens.lobby import Lobby
from mazerace_client.ui.screens.race import RaceScreen
from mazerace_client.ui.screens.results import ResultsScreen
from mazerace_client.ui.screens.room_screen import HOST_LEAVING, RoomScreen
from mazerace_client.ui.screens.rooms import RoomsScreen
from mazerace_client.ui.screens.screen import Screen
from mazerace_client.ui.screens.watch import WatchScreen


def _wanted_screen(player: Player) -> tuple[type[RoomScreen] | None, str, int]:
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


async def show_room_screens(session: ServerSession, notice: str = "") -> None:
    """Until the player leaves. Raises whatever ends the connection before that."""
    context, player = session.context, session.player
    shown = _wanted_screen(player)
    screen: Screen[bool] | None = None

    def listen(report: m.Report | None) -> None:
        nonlocal notice
        if isinstance(report, m.Outside):
            notice = report.text
        elif isinstance(report, m.Chat):
            session.chat_at = now()
        elif isinstance(report, m.Refused) and screen:
            screen.notify(report.text)
        if screen and (player.ended or _wanted_screen(player) != shown):
            screen.close()
        if isinstance(report, m.Rival | m.Standings):
            context.app.refresh_soon()
        else:
            context.app.refresh()

    player.listeners.append(listen)
    while not player.ended:
        shown = kind, _, _ = _wanted_screen(player)
        if session.private and not player.room:
            raise Refusal("fault", "A fault ended the game: start it again.")
        screen = kind(session, player.room) if kind and player.room else RoomsScreen(session)
        if notice:
            screen.notify(notice)
            notice = ""
        if await screen.show() and (kind or not session.invitations or await Confirm(context, HOST_LEAVING).show()):
            return
    raise player.ended
