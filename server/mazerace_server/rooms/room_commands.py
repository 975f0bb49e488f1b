"""What anyone may ask of their room. Each function raises Refusal."""

from mazerace.errors import Refusal
from mazerace.protocol import messages as m
from mazerace.text import MAX_CHAT, tidy
from mazerace_server.rooms import host_commands
from mazerace_server.rooms.room import Room
from mazerace_server.rooms.seating import Seat, allowed_name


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
        case m.Ready() if room.match.stage != "racing" and seat.slot is not None:
            room.lobby.set_ready(seat, command.ready)
            room.update(now)
        case m.Vote() if seat.slot is not None:
            room.match.vote(seat.id, command.option)
            room.update(now)
        case m.ChooseTeam() if seat.slot is not None and command.team < room.match.rules.teams:
            if room.match.is_unfinished:
                raise Refusal("racing", "A new team has to wait until the match is over.")
            room.seats.choose_team(seat, command.team)
            room.update(now)
        case m.Rename():
            _rename(room, seat, command.name, now)
        case m.AskReplay():
            if not (room.round and room.round.results):
                raise Refusal("no replay", "There is no finished race to replay here.")
            seat.tell(room.round.replay())
        case m.Pause() if room.live_round and seat in room.live_round.seats:
            if any(other.kind == "person" for other in room.seats if other is not seat):
                raise Refusal("racing", "A race with other people in the room cannot be paused.")
            room.live_round.pause(command.paused, now)
        case m.ShowMaze() | m.StopRound() | m.RenameOther() | m.LetIn():
            host_commands.as_owner(room, seat, command, now)
        case m.SetRules() | m.SetMaze() | m.StartNow() | m.Remove() | m.Mute() | m.Pause():
            host_commands.as_host(room, seat, command, now)


def _say(room: Room, speaker: Seat, text: str) -> None:
    if room.is_muted(speaker):
        raise Refusal("muted", "The host has muted you.")
    listeners = room.seats.people
    if room.live_round and room.live_round.sees_all(speaker):
        listeners = list(filter(room.live_round.sees_all, listeners))
    room.chat.say(speaker, text, listeners)


def _rename(room: Room, seat: Seat, name: str, now: int) -> None:
    """A name lasts for the match, so that its table is plain to follow."""
    if room.is_muted(seat):
        raise Refusal("muted", "The host has muted you, so your name stays as it is.")
    if seat.has_name_from_owner:
        raise Refusal("not owner", "The host chose your name, so only they can change it.")
    match = room.match
    if match.stage == "racing" or (match.is_unfinished and seat.member in room.scoreboard.points(match.uid)):
        raise Refusal("racing", "A new name has to wait until the match is over.")
    room.seats.rename(seat, allowed_name(name))
    room.update(now)
