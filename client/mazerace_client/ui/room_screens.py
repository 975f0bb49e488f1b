"""Show whichever screen the player's place on a server calls for."""

# These are loaded when they are first shown, to keep the first frame of a race quick.
__lazy_modules__ = {
    "mazerace_client.ui.screens.level",
    "mazerace_client.ui.screens.lobby",
    "mazerace_client.ui.screens.projector",
    "mazerace_client.ui.screens.results",
    "mazerace_client.ui.screens.rooms",
    "mazerace_client.ui.screens.watch",
}

from mazerace.clock import now
from mazerace.errors import Refusal
from mazerace.protocol import messages as m
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.drawing.board.animator import Animator
from mazerace_client.ui.screens.dialogs import Confirm
from mazerace_client.ui.screens.level import LevelRace, LevelResults
from mazerace_client.ui.screens.lobby import Lobby
from mazerace_client.ui.screens.projector import ProjectorLobby
from mazerace_client.ui.screens.race import RaceScreen
from mazerace_client.ui.screens.results import ResultsScreen
from mazerace_client.ui.screens.room_screen import HOST_LEAVING, RoomScreen
from mazerace_client.ui.screens.rooms import RoomsScreen
from mazerace_client.ui.screens.screen import Screen
from mazerace_client.ui.screens.steered_screen import SteeredScreen
from mazerace_client.ui.screens.watch import WatchScreen
from mazerace_client.wording import final_scores

# These share the next frame that is due, unless they move the racer.
_CAN_WAIT = m.Rival, m.Standings, m.Things, m.Seen, m.Moved, m.News, m.Tasked, m.Lantern


def _wanted_screen(session: ServerSession) -> tuple[type[RoomScreen] | None, str, int]:
    """The kind of screen to show, and what it is about. When this changes, the screen does."""
    room, race = session.player.room, session.player.race
    if not room:
        return None, "", 0
    if not race:
        return ProjectorLobby if session.projector else Lobby, room.code, 0
    if session.attempt:
        return LevelResults if race.results else LevelRace, room.code, race.number
    if race.results:
        return ResultsScreen, room.code, race.number
    # A racer stays in the race until the server confirms the finish, and to the end if there is nobody left to watch.
    arriving = race.task.ends_on(race.square) and not race.finish
    others_on = any(s.status in ("running", "away") for racer, s in enumerate(race.standings) if racer != race.you)
    in_it = race.you is not None and (race.running or arriving or not others_on)
    return RaceScreen if in_it else WatchScreen, room.code, race.number


def _match_table(room: m.RoomState | None, before: dict[int, m.SeatInfo]) -> dict[int, m.SeatInfo]:
    """By seat. Those who leave a match stay in its scores."""
    if room and room.final:
        return {seat.seat: seat for seat in room.final}
    if not room or room.rules.rounds == 1 or not any(seat.points for seat in room.seats):
        return {}
    return before | {seat.seat: seat for seat in room.seats if seat.slot is not None}


async def show_room_screens(session: ServerSession, notice: str = "") -> None:
    """Until the player leaves. Raises whatever ends the connection before that."""
    context, player = session.context, session.player
    shown = _wanted_screen(session)
    screen: Screen[bool] | None = None
    scores: list[str] = []
    table = _match_table(player.room, {})

    def listen(report: m.Report | None) -> None:
        nonlocal notice, table
        if isinstance(report, m.Outside):
            notice = report.text
        elif isinstance(report, m.Chat):
            session.chat_at = now()
        elif isinstance(report, m.Refused) and screen:
            screen.notify(report.text)
        if isinstance(report, m.RoomState | m.Standings):
            table = _match_table(player.room, table)
            points = {seat.name: seat.points for seat in table.values()}
            scores[:] = final_scores(points, player.race) or scores
        if screen and (player.ended or _wanted_screen(session) != shown):
            screen.close()
        has_moved = isinstance(screen, SteeredScreen) and screen.has_moved
        if (report is None or isinstance(report, _CAN_WAIT)) and not has_moved:
            context.app.refresh_soon()
        else:
            context.app.refresh()

    player.listeners.append(listen)
    while not player.ended:
        before, shown = shown, _wanted_screen(session)
        kind = shown[0]
        if shown[1:] != before[1:]:
            session.animator = Animator()
            if player.race and player.room and not (player.room.alone or player.race.results):
                context.app.call_player()
        if session.private and not player.room:
            raise Refusal("fault", "A fault ended the game: start it again.")
        screen = kind(session, player.room) if kind and player.room else RoomsScreen(session)
        if notice:
            screen.notify(notice)
            notice = ""
        if await screen.show() and (kind or not session.invitations or await Confirm(context, HOST_LEAVING).show()):
            context.scores = scores if session.invitations or player.link.lost_at is not None else context.scores
            return
    context.scores = [] if session.private else scores
    raise player.ended
