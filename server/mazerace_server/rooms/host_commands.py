"""What only a room's host, or the server's owner, may ask. Each function raises Refusal."""

from functools import partial

from msgspec.structs import replace

from mazerace.clock import NEVER
from mazerace.errors import MazeraceError, Refusal
from mazerace.game.course import DAILY_RULES, Course, MazeSource
from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace_server.rooms.outbox import Evict
from mazerace_server.rooms.room import Room
from mazerace_server.rooms.seating import Seat, allowed_name
from mazerace_server.rooms.setup import require_sense

GUEST_START = 5000  # The warning that others get when a guest host starts without them.


def as_owner(room: Room, owner: Seat, command: m.Command, now: int) -> None:
    room.policy.require_owner(owner)
    match command:
        case m.ShowMaze():
            _show_maze(room, owner, command.shown, now)
        case m.StopRound() if room.match.stage == "racing":
            _stop_round(room, owner, now)
        case m.RenameOther() if (seat := _other_seat(room, owner, command.seat)) and seat.person:
            _rename(room, seat, command.name, now)
        case m.LetIn():
            room.bans.let_in(command.name)
            room.update(now)


def as_host(room: Room, host: Seat, command: m.Command, now: int) -> None:
    room.policy.require_host(host)
    rules, source = room.match.rules, room.match.source
    if room.match.stage == "racing" and not isinstance(command, m.Remove | m.Mute):
        raise Refusal("racing", "That has to wait until the race is over.")
    match command:
        case m.Remove() if seat := _other_seat(room, host, command.seat):
            _remove(room, host, seat, now)
        case m.Mute() if (seat := _other_seat(room, host, command.seat)) and seat.person:
            room.mutes.lift(seat.person)
            if command.muted:
                room.mutes.add(seat.person, host)
                room.chat.unsay(seat, room.seats.people)
            room.update(now)
        case m.Pause():
            _pause(room, command.paused, now)
        case m.StartNow() if not room.building:
            _start_now(room, host, now)
        case m.SetRules() if command.rules == rules and not source.daily:
            room.show([host], now)
        case m.SetMaze() if command.source == source and not room.building:
            room.show([host], now)
        case m.SetRules():
            _change(room, command.rules, MazeSource() if source.daily else source, now)
        case m.SetMaze(source=MazeSource(daily=True)):
            _change(room, DAILY_RULES, MazeSource(daily=True), now)
        case m.SetMaze(source=MazeSource(maze=None)):
            _change(room, rules, command.source, now)
        case m.SetMaze():
            room.policy.require_right_to_spoil(room.match, "change the maze")
            room.build(command.source, partial(_take_upload, room, host, command.source))


def _other_seat(room: Room, host: Seat, seat_id: int) -> Seat | None:
    seat = next((seat for seat in room.seats if seat.id == seat_id and seat is not host), None)
    if seat and seat.is_owner:
        raise Refusal("owner", "The server's owner cannot be removed, muted or renamed.")
    return seat


def _show_maze(room: Room, owner: Seat, shown: bool, now: int) -> None:
    live = room.live_round
    if owner.slot is not None or (live and owner in live.seats):
        raise Refusal("not owner", "Only the server's owner, watching, can choose to see the maze.")
    owner.sees_maze = shown
    if live:
        live.leave(owner, now)
        live.show(owner, now)


def _stop_round(room: Room, owner: Seat, now: int) -> None:
    """The match is paused too, so that its next round does not start by itself."""
    room.chat.say(None, "The host stopped the round.", [seat for seat in room.seats.people if seat is not owner])
    room.stop_round(now)
    if 0 < room.match.round < room.match.rules.rounds:
        room.lobby.pause(until=NEVER)
    room.update(now)


def _rename(room: Room, seat: Seat, name: str, now: int) -> None:
    """The old name goes from every screen, since it may be the reason."""
    room.seats.rename(seat, allowed_name(name))
    seat.has_name_from_owner = True
    room.scoreboard.rename(seat.member, seat.name)
    room.chat.unsay(seat, room.seats.people)
    if room.round:
        room.round.rename(seat)
    room.update(now)


def _remove(room: Room, host: Seat, seat: Seat, now: int) -> None:
    if seat.slot is not None:
        room.policy.require_right_to_spoil(room.match, "remove a racer")
    if seat.person:
        room.bans.add(seat.person, host, known=[other.person for other in room.seats.with_absent() if other.person])
        room.chat.unsay(seat, room.seats.people)
        room.outbox.jobs.append(Evict(seat, "The host removed you from the room."))
    elif seat.kind == "bot" and room.match.stage != "racing":
        room.seats.remove(seat)
        room.match.rules = replace(room.match.rules, bots=sum(other.kind == "bot" for other in room.seats))
        room.update(now)


def _pause(room: Room, paused: bool, now: int) -> None:
    if room.match.stage != "between":
        raise Refusal("no match", "There is a pause only between the rounds of a match.")
    if paused:
        room.lobby.pause(until=room.policy.pause_until(room.lobby, now))
    else:
        room.lobby.end_pause()
    room.update(now)


def _start_now(room: Room, host: Seat, now: int) -> None:
    players, lobby = room.seats.players, room.lobby
    lobby.set_ready(host, host in players)
    lobby.end_pause()
    if room.policy.is_guest and not all(map(lobby.is_ready, players)):
        lobby.start_within(GUEST_START, now)
        room.update(now)
    elif players:
        # A host who only watches starts the race for everyone.
        room.begin([seat for seat in players if lobby.is_ready(seat) or host not in players], now)


def _change(room: Room, rules: Rules, source: MazeSource, now: int) -> None:
    room.policy.require_right_to_spoil(room.match, "change the rules")
    require_sense(rules, source)
    room.change(rules, source, now)


def _take_upload(room: Room, sender: Seat, source: MazeSource, course: Course | MazeraceError, now: int) -> None:
    try:
        if isinstance(course, MazeraceError):
            raise course
        _change(room, room.match.rules, source, now)
    except MazeraceError as error:
        sender.tell(m.Refused("bad maze", str(error), command="maze"))
        room.update(now)
