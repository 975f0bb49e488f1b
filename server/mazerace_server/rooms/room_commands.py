"""What a person may ask of their room, and what only its host may. Each function raises Refusal."""

from functools import partial

from msgspec.structs import replace

from mazerace.clock import NEVER
from mazerace.errors import BadInput, MazeraceError, Refusal
from mazerace.game.course import DAILY_RULES, Course, MazeSource
from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace.text import MAX_CHAT, checked_name, tidy
from mazerace_server import limits
from mazerace_server.rooms.outbox import Evict
from mazerace_server.rooms.room import Room
from mazerace_server.rooms.seating import Seat
from mazerace_server.rooms.setup import require_sense

GUEST_START = 5000  # The warning that others get when a guest host starts without them.


def handle(room: Room, seat: Seat, command: m.Command, now: int) -> None:
    match command:
        case m.Move() if room.round:
            room.round.move(seat, command, now)
        case m.AskHint() if room.round:
            room.round.hint(seat, now)
        case m.GiveUp() if room.round:
            room.round.give_up(seat, now)
        case m.Say() if text := tidy(command.text)[:MAX_CHAT]:  # Tidying can make one character three.
            _say(room, seat, text)
        case m.Ready() if room.phase != "race" and seat.slot is not None:
            seat.ready = command.ready
            room.update(now)
        case m.Vote() if seat.slot is not None:
            room.match.vote(seat.id, command.option)
            room.update(now)
        case m.Rename():
            _rename(room, seat, command.name, now)
        case m.AskReplay():
            if not (room.round and room.round.results):
                raise Refusal("no replay", "There is no finished race to replay here.")
            seat.tell(room.round.replay())
        case m.ShowMaze():
            _show_maze(room, seat, command.shown, now)
        case m.Pause() if room.round and room.phase == "race" and seat in room.round.seats:
            if any(other.kind == "person" for other in room.seats if other is not seat):
                raise Refusal("racing", "A race with other people in the room cannot be paused.")
            room.round.pause(command.paused, now)
        case m.SetRules() | m.SetMaze() | m.StartNow() | m.Remove() | m.Mute() | m.Pause():
            _host_command(room, seat, command, now)


def _say(room: Room, speaker: Seat, text: str) -> None:
    if speaker.person and room.mutes.covers(speaker.person):
        raise Refusal("muted", "The host has muted you.")
    listeners = room.seats.people
    if room.phase == "race" and room.round and room.round.sees_all(speaker):
        listeners = list(filter(room.round.sees_all, listeners))
    room.chat.say(speaker, text, listeners)


def _rename(room: Room, seat: Seat, name: str, now: int) -> None:
    """The records know a match's racers by name, so a name lasts for the match."""
    if room.phase == "race" or (room.match.is_unfinished and seat.id in room.match.points):
        raise Refusal("racing", "A new name has to wait until the match is over.")
    old_name = seat.name
    try:
        room.seats.rename(seat, checked_name(name))
    except BadInput as error:
        raise Refusal("bad name", str(error)) from error
    room.evening.rename(seat, old_name)
    room.update(now)


def _show_maze(room: Room, seat: Seat, shown: bool, now: int) -> None:
    if not seat.is_owner or seat.slot is not None:
        raise Refusal("not owner", "Only the server's owner, watching, can choose to see the maze.")
    seat.sees_maze = shown
    if room.round and room.phase == "race":
        room.round.leave(seat, now)
        room.round.show(seat, now)


# The host


def _host_command(room: Room, host: Seat, command: m.Command, now: int) -> None:
    if host is not room.seats.host:
        raise Refusal("not host", "Only the room's host can do that.")
    if room.phase == "race" and not isinstance(command, m.Remove | m.Mute):
        raise Refusal("racing", "That has to wait until the race is over.")
    match command:
        case m.Remove() if seat := _other_seat(room, host, command.seat):
            _remove(room, host, seat, now)
        case m.Mute() if (seat := _other_seat(room, host, command.seat)) and seat.person:
            room.mutes.lift(seat.person)
            if command.muted:
                room.mutes.add(seat.person, host)
            room.update(now)
        case m.Pause():
            _pause(room, command.paused, now)
        case m.StartNow() if not room.building:
            _start_now(room, host, now)
        case m.SetRules() if command.rules == room.rules and not room.source.daily:
            room.show([host], now)
        case m.SetMaze() if command.source == room.source and not room.building:
            room.show([host], now)
        case m.SetRules():
            _change(room, command.rules, MazeSource() if room.source.daily else room.source, now)
        case m.SetMaze(source=MazeSource(daily=True)):
            _change(room, DAILY_RULES, MazeSource(daily=True), now)
        case m.SetMaze(source=MazeSource(maze=None)):
            _change(room, room.rules, command.source, now)
        case m.SetMaze():
            _refuse_to_spoil(room, "change the maze")
            room.build(command.source, partial(_take_upload, room, host, command.source))


def _other_seat(room: Room, host: Seat, seat_id: int) -> Seat | None:
    seat = next((seat for seat in room.seats if seat.id == seat_id and seat is not host), None)
    if seat and seat.is_owner:
        raise Refusal("owner", "The server's owner cannot be removed or muted.")
    return seat


def _refuse_to_spoil(room: Room, deed: str) -> None:
    if room.has_guest_host and room.match.is_unfinished and len(room.seats.players) > 1:
        raise Refusal("not owner", f"In the main room, only the server's owner can {deed} before the match ends.")


def _remove(room: Room, host: Seat, seat: Seat, now: int) -> None:
    if seat.slot is not None:
        _refuse_to_spoil(room, "remove a racer")
    if seat.person:
        room.bans.add(seat.person, host)
        room.outbox.jobs.append(Evict(seat, "The host removed you from the room."))
    elif seat.kind == "bot" and room.phase != "race":
        room.seats.remove(seat)
        room.rules = replace(room.rules, bots=sum(other.kind == "bot" for other in room.seats))
        room.update(now)


def _pause(room: Room, paused: bool, now: int) -> None:
    match = room.match
    if not match.under_way:
        raise Refusal("no match", "There is a pause only between the rounds of a match.")
    if paused and room.has_guest_host and match.has_been_paused:
        raise Refusal("not owner", "In the main room, only the server's owner can pause twice between two rounds.")
    match.has_been_paused |= paused
    match.paused_until = 0 if not paused else now + limits.LONGEST_PAUSE if room.has_guest_host else NEVER
    room.update(now)


def _start_now(room: Room, host: Seat, now: int) -> None:
    players = room.seats.players
    host.ready, room.match.paused_until = host in players, 0
    if room.has_guest_host and not all(seat.ready for seat in players):
        room.match.start_within(GUEST_START, now)
        room.update(now)
    elif players:
        # A host who only watches starts the race for everyone.
        room.begin([seat for seat in players if seat.ready or host not in players], now)


def _change(room: Room, rules: Rules, source: MazeSource, now: int) -> None:
    _refuse_to_spoil(room, "change the rules")
    require_sense(rules, source)
    room.change(rules, source, now)


def _take_upload(room: Room, sender: Seat, source: MazeSource, course: Course | MazeraceError, now: int) -> None:
    try:
        if isinstance(course, MazeraceError):
            raise course
        _change(room, room.rules, source, now)
    except MazeraceError as error:
        sender.tell(m.Refused("bad maze", str(error), command="maze"))
        room.update(now)
