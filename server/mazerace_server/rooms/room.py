"""A room: lobby, race, results, and again. It is told the time, and leaves what follows in its outbox."""

import logging
from collections.abc import Callable
from functools import partial
from itertools import count
from math import prod
from random import Random

from msgspec.structs import replace

from mazerace.bots.drivers import Driver
from mazerace.bots.ghost import Ghost
from mazerace.bots.human_pace import HumanPace
from mazerace.clock import NEVER
from mazerace.errors import MazeraceError, Refusal
from mazerace.game.awards import Awards
from mazerace.game.building import build_course
from mazerace.game.course import Course, MazeSource
from mazerace.game.modes import terms_for
from mazerace.game.party import new_match
from mazerace.game.race import Race
from mazerace.game.racer import Outcome
from mazerace.game.rules import Rules, in_full
from mazerace.protocol import messages as m
from mazerace.text import MAX_NAME, tidy
from mazerace_server import limits
from mazerace_server.records.saving import InMatch, RecordId, SaveResult, new_uid
from mazerace_server.rooms.bans import Bans
from mazerace_server.rooms.chat import ChatLog
from mazerace_server.rooms.evening import Evening
from mazerace_server.rooms.outbox import BuildMaze, Outbox
from mazerace_server.rooms.round import COUNTDOWN, TITLE_CARD, Round
from mazerace_server.rooms.seating import Person, Seat, Seating
from mazerace_server.rooms.setup import Setup, size_of

log = logging.getLogger("mazerace")


class Room:
    """`room_commands.py` decides what each person may ask of it."""

    def __init__(self, code: str, setup: Setup, random: Random) -> None:
        self.code = code
        self.setup = setup
        self.rules, self.source = setup.rules, setup.source
        self.outbox = Outbox()
        self.seats = Seating(self.outbox.reports)
        self.chat = ChatLog()
        self.bans, self.mutes = Bans(), Bans()
        self.evening = Evening()
        self.phase: m.Phase = "lobby"
        self.round: Round | None = None
        self.building: BuildMaze | None = None
        self.match = new_match(self.rules, random)
        self._awards, self._match_uid = Awards(), new_uid()
        self._final: list[m.SeatInfo] = []
        self._races = count(1)
        self._random = random
        self._chosen_by_guest = self._ready_taken_back = False
        self._records_problem = ""
        self._programs_to_come = setup.programs

    @property
    def due(self) -> int:
        """When `tick` next has something to do."""
        if self.round and self.phase == "race":
            return self.round.due
        return self.match.starts_at or self.match.paused_until or NEVER

    @property
    def size(self) -> tuple[int, int]:
        return size_of(self.source, self.match.round_rules)

    @property
    def squares(self) -> int:
        """The size of its maze, or of a larger one that is still being checked."""
        return max(prod(self.size), self.building.squares if self.building else 0)

    @property
    def has_guest_host(self) -> bool:
        """The main room is everyone's, so a host who is not the owner is kept from spoiling it."""
        host = self.seats.host
        return self.code == m.MAIN_ROOM and not self.setup.alone and not (host and host.is_owner)

    @property
    def is_closed(self) -> bool:
        return self.setup.alone and len(self.seats.people) > self.setup.programs

    def tick(self, now: int) -> None:
        if self.round and self.phase == "race":
            self.round.tick(now)
        elif self.match.starts_at and now >= self.match.starts_at:
            self.begin([seat for seat in self.seats.players if seat.ready or self.match.under_way], now)
        elif now >= self.match.paused_until:
            self.match.paused_until = 0
            self.update(now)

    # Coming and going

    def enter(self, person: Person, watch: bool, now: int) -> Seat:
        """Raises Refusal."""
        if self.bans.covers(person):
            raise Refusal("removed", "The host removed you from this room: enter another, or make one.")
        seat = self.seats.add_person(person, watch)
        log.info("%s: %s %s", self.code, seat.name, "is watching" if watch else "joined")
        if self.setup.alone:
            seat.ready = not person.is_program or not self.setup.programs
            self._programs_to_come -= person.is_program
            if ghost := self.setup.ghost:
                self.seats.add(f"{tidy(ghost.name)[:MAX_NAME]}'s ghost", "ghost")
        elif not watch and self.round and not self.round.clock.is_started:
            self._call_off_round()
        if self.round and seat.kind == "person":
            self.round.pause(False, now)  # A race is paused only while nobody else is there to wait for it.
        self.update(now)
        if self.round and (self.phase == "race" or seat in self.round.seats):
            self.round.show(seat, now)
        return seat

    def leave(self, seat: Seat, now: int) -> None:
        log.info("%s: %s left", self.code, seat.name)
        has_raced = seat.id in self.match.points or bool(self.round and seat in self.round.seats)
        if seat is self.seats.host:
            self.match.paused_until = 0
        self.seats.remove(seat, reserve=has_raced and self.match.is_unfinished)
        if not seat.is_owner:
            self.bans.lift_those_of(seat)
            self.mutes.lift_those_of(seat)
        if self.round:
            self.round.leave(seat, now)
        if seat.is_owner and not self._chosen_by_guest:  # The owner may only be playing alone until friends come.
            self.setup = replace(self.setup, rules=self.rules, source=self.source)
        if not self.seats.players:
            if not self.seats.host:
                self.rules, self.source, self._chosen_by_guest = self.setup.rules, self.setup.source, False
            self.stop(now)
        self.update(now)

    def drop(self, seat: Seat, now: int) -> None:
        seat.away = True
        self.update(now)

    def resume(self, seat: Seat, now: int) -> None:
        seat.away = False
        self.update(now)
        self.chat.repeat(seat)
        if self.round and self.round.is_shown_to(seat):
            self.round.show(seat, now)

    def stop(self, now: int) -> None:
        """End any race where it stands, keeping its results."""
        if self.round:
            self.round.end(now)
        self._to_lobby()

    # Between races

    def change(self, rules: Rules, source: MazeSource, now: int) -> None:
        """New rules take back everyone's ready, but a guest host can do that only once before each race."""
        ready, starts_at = [seat for seat in self.seats if seat.ready], self.match.starts_at
        checking = self.building if source is self.source else None  # New rules do not cancel an upload.
        self.rules, self.source, self._chosen_by_guest = rules, source, self.has_guest_host
        self._to_lobby(keep=checking)
        if self.has_guest_host and self._ready_taken_back:
            self.match.starts_at = starts_at
            for seat in ready:
                seat.ready = True
        self._ready_taken_back |= bool(ready)
        self.update(now)

    def build(self, source: MazeSource, done: Callable[[Course | MazeraceError, int], None]) -> None:
        def built(course: Course | MazeraceError, now: int) -> None:
            self.building = None
            done(course, now)

        rules = self.match.round_rules
        job = BuildMaze(build_course(source, rules, self.match.round), prod(size_of(source, rules)), built)
        self._set_building(job)
        self.outbox.jobs.append(job)

    def update(self, now: int) -> None:
        """Start a race if it is time, and tell everyone how the room stands."""
        if self.phase != "race":
            self._fill_seats(len(self.seats.players))
            # A program that has crashed is not waited for, and one that is ready does not hurry people.
            players = [seat for seat in self.seats.players if seat.kind == "person" or not seat.away]
            deciding = [seat for seat in players if seat.kind == "person"] or players
            is_held = self.building or now < self.match.paused_until or self._programs_to_come > 0
            if players and all(seat.ready and not seat.away for seat in players) and not is_held:
                self.begin(players, now)
                return
            ready = sum(seat.ready and not seat.away for seat in deciding)
            self.match.wait_for(ready, len(deciding), now, one_is_enough=self.has_guest_host)
        self.show(self.seats.people, now)

    def show(self, people: list[Seat], now: int) -> None:
        """Tell these people how the room stands."""
        match, host, seats = self.match, self.seats.host, list(map(self._describe, self.seats))
        starts_in = None if match.starts_at is None else max(match.starts_at - now, 0)
        race = self.rules, self.source.origin, self.size, match.round, self.setup.alone, starts_in
        awards = self._awards.winners() if match.rounds > 1 and not match.is_unfinished else []
        more = now < match.paused_until, list(map(in_full, match.options)), awards, self._final
        for seat in people:
            seat.tell(m.RoomState(self.code, self.phase, seat.id, host.id if host else None, seats, *race, *more))

    def _describe(self, seat: Seat) -> m.SeatInfo:
        points, vote = self.match.points[seat.id], self.match.votes().get(seat.id)
        muted = seat.person is not None and self.mutes.covers(seat.person)
        state = seat.slot, seat.ready, seat.away, points, seat.is_owner, seat.team, muted, vote
        return m.SeatInfo(seat.id, seat.name, seat.kind, *state, *self.evening.score(seat))

    def _fill_seats(self, people: int) -> None:
        """A game that takes two gets a bot for someone who is alone."""
        self.seats.fill_with_bots(max(self.rules.bots, self.match.fewest_racers - people if people else 0))
        self.seats.deal_teams(self.rules.teams, afresh=self.match.round == 0)

    def _set_building(self, job: BuildMaze | None) -> None:
        if self.building and self.building is not job:
            self.building.wanted = False
        self.building = job

    def _to_lobby(self, keep: BuildMaze | None = None) -> None:
        self._set_building(keep)
        self.match, self._awards, self._match_uid = new_match(self.rules, self._random), Awards(), new_uid()
        self._final = []
        self.seats.end_reservations()
        self._clear_round()

    def _call_off_round(self) -> None:
        """Nobody has moved in it, so it is raced afresh. The match keeps its points."""
        self.match.call_off_round()
        self._clear_round()

    def _clear_round(self) -> None:
        if self.round:
            self.round.dismiss_viewers()
        self.phase, self.round = "lobby", None
        for seat in self.seats:
            seat.ready = False

    # A race

    def begin(self, players: list[Seat], now: int) -> None:
        if not self.match.under_way:
            self._to_lobby()
            self.seats.deal_teams(self.rules.teams, afresh=True)  # People may have left since the last results.
        if self.round:
            self.round.dismiss_viewers()
        self.match.begin_round()
        self.phase, self.round, self._ready_taken_back = "race", None, False
        self.build(self.source, partial(self._start_round, players))
        self.show(self.seats.people, now)

    def _start_round(self, called: list[Seat], course: Course | MazeraceError, now: int) -> None:
        people = [seat for seat in self.seats if seat in called]
        if isinstance(course, MazeraceError) or not people:
            if isinstance(course, MazeraceError):  # A maze that suited one game may not suit another.
                self.chat.say(None, str(course), self.seats.people)
            self._call_off_round()
            self.update(now)
            return
        self._fill_seats(len(people))
        racers = [seat for seat in self.seats if seat in called or not seat.person]
        for seat in racers:
            seat.ready = False
        for seat in self.seats:
            seat.sees_maze = False  # A maze that was left on the projector would give the next round away.
        match, number, rules = self.match, next(self._races), self.match.round_rules
        entrants = [seat.entrant for seat in racers]
        race = Race(course, rules, terms_for(rules, alone=len(racers) == 1), entrants, _featured(racers, number))
        drivers = {seat: self._driver(seat) for seat in racers if not seat.person}
        in_match = InMatch(self._match_uid, match.round, match.weight) if match.rounds > 1 else None
        record_id = RecordId(in_match=in_match, level=self.setup.level)
        self.round = Round(number, race, racers, drivers, self.outbox, self._stored, record_id)
        if self._chosen_by_guest:
            self.round.longest_wait = limits.LONGEST_WAIT
        log.info("%s: round %d starts with %s", self.code, match.round, ", ".join(seat.name for seat in racers))
        if len(racers) > 1 or len(self.seats.players) > 1:
            self.round.start_clock(now, COUNTDOWN + TITLE_CARD * rules.party)
        for seat in self.seats.people:
            self.round.show(seat, now)

    def _driver(self, seat: Seat) -> Driver:
        if seat.kind == "ghost" and self.setup.ghost:
            return Ghost(self.setup.ghost)
        return HumanPace(
            self.rules.bot_level, Random(f"{level} {seat.slot}") if (level := self.setup.level) else self._random
        )

    def _stored(self, round: Round, saved: SaveResult, now: int) -> None:
        if saved.problem and saved.problem != self._records_problem:
            self.chat.say(None, saved.problem, self.seats.people)
        self._records_problem = saved.problem
        if not round.results:
            return
        outcomes = [result.outcome for result in round.results.racers]
        ranked = sorted(zip(round.seats, outcomes, strict=True), key=lambda pair: pair[1].place)
        log.info("%s: results: %s", self.code, ", ".join(_summary(seat, outcome) for seat, outcome in ranked))
        if round is self.round:
            self.match.score([seat.id for seat in round.seats], [result.points for result in round.results.racers])
            self._awards.add([seat.name for seat in round.seats], round.feats())
            if not self.match.is_unfinished:
                self._end_match()
            self.phase = "results"
            self.update(now)

    def _end_match(self) -> None:
        """The table is fixed now, whoever leaves or takes a new name afterwards."""
        points = self.match.points
        seats = sorted((s for s in self.seats.with_reserved() if s.id in points), key=lambda seat: -points[seat.id])
        self.evening.add_match({seat: points[seat.id] for seat in seats})
        if self.match.rounds > 1:
            self._final = list(map(self._describe, seats[: m.MAX_SEATS]))
        self.seats.end_reservations()


def _featured(racers: list[Seat], race_number: int) -> int:
    """The special part goes round from race to race. Someone who is alone with bots leaves it to them."""
    is_alone = sum(seat.kind == "person" for seat in racers) == 1
    takers = [index for index, seat in enumerate(racers) if not (is_alone and seat.kind == "person")] or [0]
    return takers[(race_number - 1) % len(takers)]


def _summary(seat: Seat, outcome: Outcome) -> str:
    time = "did not finish" if outcome.time is None else f"{outcome.time / 1000:.2f} s"
    return f"{outcome.place}. {seat.name} ({time})"
