"""A room: lobby, race, results, and again. It takes a command and the time, and leaves what follows in its outbox."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import count
from math import prod
from random import Random

from msgspec import Struct, field
from msgspec.structs import replace

from mazerace.bots.drivers import Driver
from mazerace.bots.ghost import Ghost, Run
from mazerace.bots.human_pace import HumanPace
from mazerace.clock import NEVER
from mazerace.errors import BadInput, MazeraceError, Refusal
from mazerace.game.building import build_course
from mazerace.game.course import DAILY_RULES, Course, MazeSource
from mazerace.game.match import Match
from mazerace.game.modes import MODES, check_rules, terms_for
from mazerace.game.race import Race
from mazerace.game.racer import Outcome
from mazerace.game.rules import DEFAULT, Rules
from mazerace.protocol import messages as m
from mazerace.text import MAX_CHAT, MAX_NAME, tidy
from mazerace_server import limits
from mazerace_server.records.saving import SaveResult
from mazerace_server.rooms.bans import Bans
from mazerace_server.rooms.chat import ChatLog
from mazerace_server.rooms.outbox import BuildMaze, Evict, Outbox
from mazerace_server.rooms.round import COUNTDOWN, Round
from mazerace_server.rooms.seating import Person, Seat, Seating

GUEST_START = 5000  # The warning that others get when a guest host starts without them.

log = logging.getLogger("mazerace")


class Setup(Struct, frozen=True):
    """What a room starts with. A room for playing `alone` also lets in this many `programs` to race against."""

    rules: Rules = DEFAULT
    source: MazeSource = field(default_factory=MazeSource)
    alone: bool = False
    listed: bool = True
    ghost: Run | None = None
    programs: int = 0


class Room:
    """Methods that a person's command reaches raise Refusal."""

    def __init__(self, code: str, setup: Setup, random: Random) -> None:
        self.code = code
        self.setup = setup
        self.rules, self.source = setup.rules, setup.source
        self.outbox = Outbox()
        self.seats = Seating(self.outbox.reports)
        self.phase: m.Phase = "lobby"
        self.round: Round | None = None
        self._match = Match(self.rules.rounds)
        self._races = count(1)
        self._random = random
        self._chat = ChatLog()
        self._building: BuildMaze | None = None
        self._bans = Bans()
        self._chosen_by_guest = self._ready_taken_back = False
        self._records_problem = ""

    @property
    def due(self) -> int:
        """When `tick` next has something to do."""
        if self.round and self.phase == "race":
            return self.round.due
        return NEVER if self._match.starts_at is None else self._match.starts_at

    @property
    def size(self) -> tuple[int, int]:
        return size_of(self.source, self.rules)

    @property
    def squares(self) -> int:
        """The size of its maze, or of a larger one that is still being checked."""
        return max(prod(self.size), self._building.squares if self._building else 0)

    @property
    def _has_guest_host(self) -> bool:
        """The main room is everyone's, so a host who is not the owner is kept from spoiling it."""
        host = self.seats.host
        return self.code == m.MAIN_ROOM and not self.setup.alone and not (host and host.is_owner)

    @property
    def is_closed(self) -> bool:
        return self.setup.alone and len(self.seats.people) > self.setup.programs

    def tick(self, now: int) -> None:
        if self.round and self.phase == "race":
            self.round.tick(now)
        elif now >= self.due:
            self._begin([seat for seat in self.seats.players if seat.ready or self._match.under_way], now)

    # Coming and going

    def enter(self, person: Person, watch: bool, now: int) -> Seat:
        if self._bans.covers(person):
            raise Refusal("removed", "The host removed you from this room: enter another, or make one.")
        seat = self.seats.add_person(person, watch)
        log.info("%s: %s %s", self.code, seat.name, "is watching" if watch else "joined")
        if self.setup.alone:
            seat.ready = not person.is_program or not self.setup.programs
            if ghost := self.setup.ghost:
                self.seats.add(f"{tidy(ghost.name)[:MAX_NAME]}'s ghost", "ghost")
        elif not watch and self.round and not self.round.started:
            self._call_off_round()
        self._update(now)
        if self.round and (self.phase == "race" or seat in self.round.seats):
            self.round.show(seat, now)
        return seat

    def leave(self, seat: Seat, now: int) -> None:
        log.info("%s: %s left", self.code, seat.name)
        has_raced = seat.id in self._match.points or bool(self.round and seat in self.round.seats)
        self.seats.remove(seat, reserve=has_raced and self._match.is_unfinished)
        if not seat.is_owner:
            self._bans.lift_those_of(seat)
        if self.round:
            self.round.leave(seat, now)
        if not self.seats.players:
            if not self.seats.host:
                self.rules, self.source, self._chosen_by_guest = self.setup.rules, self.setup.source, False
            self.stop(now)
        self._update(now)

    def drop(self, seat: Seat, now: int) -> None:
        seat.away = True
        self._update(now)

    def resume(self, seat: Seat, now: int) -> None:
        seat.away = False
        self._update(now)
        self._chat.repeat(seat)
        if self.round and self.round.is_shown_to(seat):
            self.round.show(seat, now)

    def stop(self, now: int) -> None:
        """End any race where it stands, keeping its results."""
        if self.round:
            self.round.end(now)
        self._to_lobby()

    # Commands

    def handle(self, seat: Seat, command: m.Command, now: int) -> None:
        match command:
            case m.Move() if self.round:
                self.round.move(seat, command, now)
            case m.AskHint() if self.round:
                self.round.hint(seat, now)
            case m.GiveUp() if self.round:
                self.round.give_up(seat, now)
            case m.Say() if text := tidy(command.text)[:MAX_CHAT]:  # Tidying can make one character three.
                self._say(seat, text)
            case m.Ready() if self.phase != "race" and seat.slot is not None:
                seat.ready = command.ready
                self._update(now)
            case m.AskReplay():
                if not (self.round and self.round.results):
                    raise Refusal("no replay", "There is no finished race to replay here.")
                seat.tell(self.round.replay())
            case m.SetRules() | m.SetMaze() | m.StartNow() | m.Remove():
                self._host_command(seat, command, now)

    def _host_command(self, seat: Seat, command: m.Command, now: int) -> None:
        if seat is not self.seats.host:
            raise Refusal("not host", "Only the room's host can do that.")
        if self.phase == "race" and not isinstance(command, m.Remove):
            raise Refusal("racing", "That has to wait until the race is over.")
        match command:
            case m.Remove():
                self._remove(command.seat, seat, now)
            case m.StartNow():
                self._start_now(seat, now)
            case m.SetRules() if command.rules == self.rules and not self.source.daily:
                self.show([seat], now)
            case m.SetMaze() if command.source == self.source and not self._building:
                self.show([seat], now)
            case m.SetRules():
                self._change(command.rules, MazeSource() if self.source.daily else self.source, now)
            case m.SetMaze(source=MazeSource(daily=True)):
                self._change(DAILY_RULES, MazeSource(daily=True), now)
            case m.SetMaze(source=MazeSource(maze=None)):
                self._change(self.rules, command.source, now)
            case m.SetMaze():
                self._refuse_to_spoil("change the maze")
                self._build(command.source, partial(self._checked, seat, command.source))

    def _refuse_to_spoil(self, deed: str) -> None:
        if self._has_guest_host and self._match.is_unfinished and len(self.seats.players) > 1:
            raise Refusal("not owner", f"In the main room, only the server's owner can {deed} before the match ends.")

    def _start_now(self, host: Seat, now: int) -> None:
        if self._building:
            return
        players = self.seats.players
        host.ready = host in players
        if self._has_guest_host and not all(seat.ready for seat in players):
            self._match.start_within(GUEST_START, now)
            self._update(now)
        elif players:
            self._begin([seat for seat in players if seat.ready] or players, now)

    def _remove(self, seat_id: int, host: Seat, now: int) -> None:
        seat = next((seat for seat in self.seats if seat.id == seat_id and seat is not host), None)
        if seat and seat.is_owner:
            raise Refusal("owner", "The server's owner cannot be removed.")
        if seat and seat.slot is not None:
            self._refuse_to_spoil("remove a racer")
        if seat and seat.person:
            self._bans.add(seat.person, host)
            self.outbox.jobs.append(Evict(seat, "The host removed you from the room."))
        elif seat and seat.kind == "bot" and self.phase != "race":
            self.seats.remove(seat)
            self.rules = replace(self.rules, bots=sum(other.kind == "bot" for other in self.seats))
            self._update(now)

    def _say(self, speaker: Seat, text: str) -> None:
        listeners = self.seats.people
        if self.phase == "race" and self.round and self.round.sees_all(speaker):
            listeners = list(filter(self.round.sees_all, listeners))
        self._chat.say(speaker, text, listeners)

    def _change(self, rules: Rules, source: MazeSource, now: int) -> None:
        """New rules take back everyone's ready, but a guest host can do that only once before each race."""
        self._refuse_to_spoil("change the rules")
        require_sense(rules, source)
        ready, starts_at = [seat for seat in self.seats if seat.ready], self._match.starts_at
        checking = self._building if source is self.source else None  # New rules do not cancel an upload.
        self.rules, self.source, self._chosen_by_guest = rules, source, self._has_guest_host
        self._to_lobby(keep=checking)
        if self._has_guest_host and self._ready_taken_back:
            self._match.starts_at = starts_at
            for seat in ready:
                seat.ready = True
        self._ready_taken_back |= bool(ready)
        self._update(now)

    def _checked(self, sender: Seat, source: MazeSource, course: Course | MazeraceError, now: int) -> None:
        self._building = None
        try:
            if isinstance(course, MazeraceError):
                raise course
            self._change(self.rules, source, now)
        except MazeraceError as error:
            sender.tell(m.Refused("bad maze", str(error), command="maze"))
            self._update(now)

    # From lobby to race to results

    def _to_lobby(self, keep: BuildMaze | None = None) -> None:
        self._set_building(keep)
        self.phase, self.round, self._match = "lobby", None, Match(self.rules.rounds)
        self.seats.end_reservations()
        for seat in self.seats:
            seat.ready = False

    def _call_off_round(self) -> None:
        """Nobody has moved in it, so it is raced afresh. The match keeps its points."""
        self._match.round -= 1
        self.phase, self.round = "lobby", None
        for seat in self.seats:
            seat.ready = False

    def _update(self, now: int) -> None:
        """Start a race if it is time, and tell everyone how the room stands."""
        if self.phase != "race":
            self._fill_seats(len(self.seats.players))
            # A program that has crashed is not waited for, and one that is ready does not hurry people.
            players = [seat for seat in self.seats.players if seat.kind == "person" or not seat.away]
            deciding = [seat for seat in players if seat.kind == "person"] or players
            if players and all(seat.ready and not seat.away for seat in players) and not self._building:
                self._begin(players, now)
                return
            ready = sum(seat.ready and not seat.away for seat in deciding)
            self._match.wait_for(ready, len(deciding), now, one_is_enough=self._has_guest_host)
        self.show(self.seats.people, now)

    def _fill_seats(self, people: int) -> None:
        """A game that takes two gets a bot for someone who is alone."""
        self.seats.fill_with_bots(max(self.rules.bots, MODES[self.rules.mode].fewest_racers - people if people else 0))
        self.seats.deal_teams(self.rules.teams, afresh=self._match.round == 0)

    def show(self, people: list[Seat], now: int) -> None:
        """Tell these people how the room stands."""
        match, host = self._match, self.seats.host
        seats = [
            m.SeatInfo(s.id, s.name, s.kind, s.slot, s.ready, s.away, match.points[s.id], s.is_owner, s.team)
            for s in self.seats
        ]
        starts_in = None if match.starts_at is None else max(match.starts_at - now, 0)
        race = self.rules, self.source.origin, self.size, match.round, self.setup.alone, starts_in
        for seat in people:
            seat.tell(m.RoomState(self.code, self.phase, seat.id, host.id if host else None, seats, *race))

    def _build(self, source: MazeSource, done: Callable[[Course | MazeraceError, int], None]) -> None:
        job = BuildMaze(build_course(source, self.rules, self._match.round), prod(size_of(source, self.rules)), done)
        self._set_building(job)
        self.outbox.jobs.append(job)

    def _set_building(self, job: BuildMaze | None) -> None:
        if self._building and self._building is not job:
            self._building.wanted = False
        self._building = job

    def _begin(self, players: list[Seat], now: int) -> None:
        if not self._match.under_way:
            self._to_lobby()
        self._match.begin_round()
        self.phase, self.round, self._ready_taken_back = "race", None, False
        self._build(self.source, partial(self._built, players))
        self.show(self.seats.people, now)

    def _built(self, called: list[Seat], course: Course | MazeraceError, now: int) -> None:
        self._building = None
        people = [seat for seat in self.seats if seat in called]
        if isinstance(course, MazeraceError) or not people:
            if isinstance(course, MazeraceError):  # A maze that suited one game may not suit another.
                self._chat.say(None, str(course), self.seats.people)
            self._call_off_round()
            self._update(now)
            return
        self._fill_seats(len(people))
        racers = [seat for seat in self.seats if seat in called or not seat.person]
        for seat in racers:
            seat.ready = False
        number, terms = next(self._races), terms_for(self.rules, alone=len(racers) == 1)
        race = Race(course, self.rules, terms, [seat.entrant for seat in racers], _featured(racers, number))
        drivers = {seat: self._driver(seat) for seat in racers if not seat.person}
        self.round = Round(number, race, racers, drivers, self.outbox, self._stored)
        if self._chosen_by_guest:
            self.round.longest_wait = limits.LONGEST_WAIT
        log.info("%s: round %d starts with %s", self.code, self._match.round, ", ".join(s.name for s in racers))
        if len(racers) > 1 or len(self.seats.players) > 1:
            self.round.start_clock(now, COUNTDOWN)
        for seat in self.seats.people:
            self.round.show(seat, now)

    def _driver(self, seat: Seat) -> Driver:
        if seat.kind == "ghost" and self.setup.ghost:
            return Ghost(self.setup.ghost)
        return HumanPace(self.rules.bot_level, self._random)

    def _stored(self, round: Round, saved: SaveResult, now: int) -> None:
        if saved.problem and saved.problem != self._records_problem:
            self._chat.say(None, saved.problem, self.seats.people)
        self._records_problem = saved.problem
        if not round.results:
            return
        outcomes = [result.outcome for result in round.results.racers]
        ranked = sorted(zip(round.seats, outcomes, strict=True), key=lambda pair: pair[1].place)
        log.info("%s: results: %s", self.code, ", ".join(_summary(seat, outcome) for seat, outcome in ranked))
        if round is self.round:
            self._match.score([seat.id for seat in round.seats], [result.points for result in round.results.racers])
            if not self._match.is_unfinished:
                self.seats.end_reservations()
            self.phase = "results"
            self._update(now)


def require_sense(rules: Rules, source: MazeSource) -> None:
    """Raises Refusal."""
    try:
        check_rules(rules, source.maze)
    except BadInput as error:
        raise Refusal("bad rules", str(error)) from error


def _featured(racers: list[Seat], race_number: int) -> int:
    """The special part goes round from race to race. Someone who is alone with bots leaves it to them."""
    is_alone = sum(seat.kind == "person" for seat in racers) == 1
    takers = [index for index, seat in enumerate(racers) if not (is_alone and seat.kind == "person")] or [0]
    return takers[(race_number - 1) % len(takers)]


def size_of(source: MazeSource, rules: Rules) -> tuple[int, int]:
    return (source.maze.rows, source.maze.cols) if source.maze else rules.size


def _summary(seat: Seat, outcome: Outcome) -> str:
    time = "did not finish" if outcome.time is None else f"{outcome.time / 1000:.2f} s"
    return f"{outcome.place}. {seat.name} ({time})"
