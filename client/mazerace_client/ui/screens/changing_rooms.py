"""Move from one room of a server to another."""

from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.screens.dialogs import Confirm


async def may_change_room(session: ServerSession) -> bool:
    """Ask first, if the player has something to lose."""
    room, seat = session.player.room, session.player.seat
    if not room or room.alone or not seat or seat.slot is None:
        return True
    if room.rules.rounds > 1 and room.round > 0 and (room.round < room.rules.rounds or room.phase == "race"):
        return bool(await Confirm(session.context, "Leave this match? You will lose your points.").show())
    if room.host == room.you and sum(other.kind == "person" for other in room.seats) > 1:
        return bool(await Confirm(session.context, "Leave this room? Someone else will become its host.").show())
    return True
