"""Move from one room of a server to another."""

from mazerace.errors import Refusal
from mazerace.game.rules import DEFAULT, for_one
from mazerace.protocol.messages import MAIN_ROOM
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.screens.dialogs import Confirm, waiting


async def may_change_room(session: ServerSession) -> bool:
    """Ask first, if the player has something to lose."""
    room, seat = session.player.room, session.player.seat
    if not room or room.alone or not seat or seat.slot is None:
        return True
    others = [other for other in room.seats if other.is_remote and other.seat != room.you]
    if room.is_mid_match:
        question = "Leave this match? It waits half an hour for you."
        if any(other.slot is not None for other in others):
            question = "Leave this match? You keep your points if you come back before it ends."
    elif room.host == room.you and others:
        question = "Leave this room? Someone else will become its host."
    elif room.code != MAIN_ROOM and not others:
        question = "Leave this room? It closes, as nobody else is in it."
    else:
        return True
    return bool(await Confirm(session.context, question).show())


async def play_alone_here(session: ServerSession) -> None:
    """Make a room for one, and remember the way back."""
    if not await may_change_room(session):
        return
    room = session.player.room
    if room and room.alone:
        session.way_back = session.way_back or MAIN_ROOM
    else:
        stays_open = room and sum(seat.is_remote for seat in room.seats) > 1
        session.way_back = room.code if room and stays_open else MAIN_ROOM
    rules = for_one(room.rules) if room else DEFAULT
    await waiting(session.context, "Making a room…", session.player.create(rules, "alone"))


async def go_back(session: ServerSession, code: str) -> None:
    """If the room refuses, the next try is the main room, and the one after that leaves the server."""
    try:
        await waiting(session.context, "Entering…", session.player.enter(code, session.watch))
    except Refusal:
        session.way_back = None if code == MAIN_ROOM else MAIN_ROOM
        raise
