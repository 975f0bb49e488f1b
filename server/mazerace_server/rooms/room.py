"""A room, which joins its seats, lobby, matches and scoreboard. It is told the time, and leaves jobs in its outbox."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from math import prod
from random import Random

from msgspec.structs import replace

from mazerace.errors import MazeraceError, Refusal
from mazerace.game.building import build_course
from mazerace.game.course import Course, MazeSource
from mazerace.game.match import Match
from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace.text import MAX_NAME, set_apart, tidy
from mazerace_server import limits
from mazerace_server.records.facts import Entry, RoundFacts
from mazerace_server.records.saving import SaveResult
from mazerace_server.rooms.bans import Bans
from mazerace_server.rooms.chat import ChatLog
from mazerace_server.rooms.host_policy import HostPolicy
from mazerace_server.rooms.lobby import Lobby
from mazerace_server.rooms.matches import Matches
from mazerace_server.rooms.new_round import new_round
from mazerace_server.rooms.outbox import BuildMaze, Outbox
from mazerace_server.rooms.room_report import RoomReport
from mazerace_server.rooms.round import COUNTDOWN, TITLE_CARD, Round
from mazerace_server.rooms.scoreboard import Scoreboard
from mazerace_server.rooms.seating import Person, Seat, Seating
from mazerace_server.rooms.setup import Setup, size_of

log = logging.getLogger("mazerace")


class Room:
    """`room_commands.py` decides what each person may ask of it."""

    def __init__(self, code: str, setup: Setup, random: Random, outbox: Outbox) -> None:
        self.code, self.setup, self.outbox = code, setup, outbox
        self.seats = Seating(outbox.reports, holds_name=self._is_in_unfinished_match)
        self.policy = HostPolicy(self.seats, self.is_public, setup.for_a_class)
        self.lobby = Lobby()
        self.matches = Matches(setup.rules, setup.source, random)
        self.scoreboard = Scoreboard()
        self.chat = ChatLog()
        self.bans, self.mutes = Bans(), Bans()
        self.round: Round | None = None
        self.building: BuildMaze | None = None
        self._races = count(1)
        self._random = random
        self._records_problem = ""
        self._programs_to_come = setup.programs

    @property
    def match(self) -> Match:
        return self.matches.current

    @property
    def phase(self) -> m.Phase:
        if self.match.stage == "racing":
            return "race"
        return "results" if self.round else "lobby"

    @property
    def live_round(self) -> Round | None:
        return self.round if self.match.stage == "racing" else None

    @property
    def due(self) -> int:
        """When `tick` next has something to do."""
        return live.due if (live := self.live_round) else self.lobby.due

    @property
    def size(self) -> tuple[int, int]:
        return size_of(self.match.source, self.match.round_rules)

    @property
    def squares(self) -> int:
        """The size of its maze, or of a larger one that is still being checked."""
        return max(prod(self.size), self.building.squares if self.building else 0)

    @property
    def is_public(self) -> bool:
        return self.code == m.MAIN_ROOM and not self.setup.alone

    @property
    def is_closed(self) -> bool:
        return self.setup.alone and len(self.seats.people) > self.setup.programs

    def tick(self, now: int) -> None:
        if live := self.live_round:
            live.tick(now)
        elif now < self.lobby.due:
            return
        elif self.lobby.starts_at:
            takes_all = self.match.stage == "between"
            self.begin([seat for seat in self.seats.players if takes_all or self.lobby.is_ready(seat)], now)
        else:
            self.lobby.end_pause()
            self.update(now)

    def carry_on(self, rounds: Sequence[RoundFacts], now: int) -> None:
        """Take over the evening of a server that has gone."""
        self.scoreboard = Scoreboard(rounds)
        self.seats.expect(self.scoreboard.members())
        self.matches.carry_on(self.scoreboard.of_match(rounds[-1].place.match), now)

    # Coming and going

    def enter(self, person: Person, watch: bool, now: int) -> Seat:
        """Raises Refusal."""
        self._require_welcome(person, now)
        seat = self.seats.add_person(person, watch)
        self.announce(seat, "is watching" if watch else "joined")
        if self.setup.alone:
            self.lobby.set_ready(seat, not person.is_program or not self.setup.programs)
            if person.is_program:
                self._programs_to_come -= 1
            if ghost := self.setup.ghost:
                self.seats.add(f"{tidy(ghost.name)[:MAX_NAME]}'s ghost", "ghost")
        else:
            self._make_way_for(seat, now)
        self.update(now)
        if self.round and (self.live_round or seat in self.round.seats):
            self.round.show(seat, now)
        return seat

    def leave(self, seat: Seat, now: int) -> None:
        if seat is self.seats.host:
            self.lobby.end_pause()
        self.seats.remove(seat)
        if self.bans.covers(seat.person):
            log.info("%s: %s was removed", self.code, seat.name)
        else:
            self.announce(seat, "left")
        if not seat.is_owner:
            self.bans.lift_those_of(seat)
            self.mutes.lift_those_of(seat)
        elif not self.matches.is_guests:  # The owner may only be playing alone until friends come.
            self.setup = replace(self.setup, rules=self.match.rules, source=self.match.source)
        self._stop_racing(seat, now)
        if self.round:
            self.round.leave(seat, now)
        self.update(now)

    def set_watching(self, seat: Seat, watch: bool, now: int) -> None:
        """Raises Refusal."""
        if self.setup.alone or (self.match.stage == "racing" and seat.slot is not None):
            raise Refusal("seated", "You can change between racing and watching once the race is over.")
        self.seats.set_watching(seat, watch)
        self.announce(seat, "is watching" if watch else "will race")
        if watch:
            self._stop_racing(seat, now)
        else:
            if self.match.is_unfinished:  # Watching for a moment is no way to change sides.
                table = self.scoreboard.table(self.match.uid)
                seat.team = next((entry.team for entry in table if entry.member == seat.member), None)
            self._make_way_for(seat, now)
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

    def is_muted(self, seat: Seat) -> bool:
        return self.mutes.covers(seat.person)

    def announce(self, seat: Seat, what: str) -> None:
        log.info("%s: %s %s", self.code, seat.name, what)
        if self.is_muted(seat):
            return
        others = [other for other in self.seats.people if other is not seat]
        self.chat.note(f"{set_apart(seat.name)} {what}", others, about=seat)

    def _require_welcome(self, person: Person, now: int) -> None:
        if self.bans.covers(person):
            raise Refusal("removed", "The host removed you from this room: enter another, or make one.")
        is_here = any(seat.belongs_to(person) and not seat.away for seat in self.seats)
        if is_here and self.bans.has_one_from(person.group):
            raise Refusal("removed", "Someone with that login name is here already: connect with your own.")
        if self.bans.doubts(person):
            self.bans.asking = person
            self.show([seat for seat in self.seats.people if seat.is_owner], now)
            raise Refusal("removed", "Someone at your address was removed: ask the host to let you in, and try again.")

    def _make_way_for(self, seat: Seat, now: int) -> None:
        """Nobody is kept waiting by a lone racer who has not started, or who has paused."""
        if not (live := self.live_round):
            return
        if seat.slot is not None and not live.clock.is_started:
            self._call_off_round(now)
        elif seat.kind == "person":
            live.pause(False, now)

    def _stop_racing(self, seat: Seat, now: int) -> None:
        self.lobby.set_ready(seat, False)
        self.match.withdraw_vote(seat.id)
        if self.live_round and seat in self.live_round.seats:
            self.live_round.note_leaving(seat)
        if self.match.stage == "racing" and (not self.seats.players or self._was_cut_off_with_all(seat)):
            self.stop_round(now)

    def _was_cut_off_with_all(self, seat: Seat) -> bool:
        """Seats run out one by one in an outage, and whose goes last must not decide the round."""
        is_in_round = self.live_round is not None and seat in self.live_round.seats and seat.kind == "person"
        return is_in_round and seat.away and self.match.rules.rounds > 1 and not self._has_a_person_to_race()

    def _has_a_person_to_race(self) -> bool:
        return any(seat.kind == "person" and not seat.away for seat in self.seats.players)

    def _has_lost_its_people(self) -> bool:
        """Programs do not finish a match for people who have gone."""
        if self.match.stage != "between" or self._has_a_person_to_race():
            return False
        return any(entry.kind == "person" for entry in self.scoreboard.table(self.match.uid))

    def _is_in_unfinished_match(self, seat: Seat) -> bool:
        if self.live_round and seat in self.live_round.seats:
            return True
        rounds = (facts for match in self.matches.unfinished() for facts in self.scoreboard.of_match(match.uid))
        return any(entry.member == seat.member for facts in rounds for entry in facts.entries)

    # Between races

    def change(self, rules: Rules, source: MazeSource, now: int) -> None:
        """New rules end the match. Its points stay in the evening's."""
        if source is not self.match.source:  # New rules alone do not cancel an upload.
            self._set_building(None)
        if self.policy.takes_ready_back(self.lobby):
            self.lobby.clear()
        self.lobby.end_pause()
        self.matches.give_up(self._has_a_racer_here)
        self.matches.renew(rules, source, is_guests=self.policy.is_guest)
        self._drop_round()
        self.update(now)

    def build(self, source: MazeSource, done: Callable[[Course | MazeraceError, int], None]) -> None:
        def built(course: Course | MazeraceError, now: int) -> None:
            self.building = None
            done(course, now)

        rules = self.match.round_rules
        work = build_course(source, rules, self.match.round, day=self.outbox.today())
        self._set_building(job := BuildMaze(work, squares=prod(size_of(source, rules)), done=built))
        self.outbox.jobs.append(job)

    def update(self, now: int) -> None:
        """Start a race if it is time, and tell everyone how the room stands."""
        if self.live_round:
            people = [seat for seat in self.seats.players if seat.kind == "person"]
            is_cut_off = bool(people) and all(seat.away for seat in people)
            self.live_round.hold(is_cut_off and self.match.rules.rounds > 1, now)
        elif self.match.stage != "racing" and (racers := self._get_ready(now)):
            self.begin(racers, now)
            return
        self.show(self.seats.people, now)

    def show(self, people: list[Seat], now: int) -> None:
        """Tell these people how the room stands."""
        report = RoomReport(
            code=self.code,
            phase=self.phase,
            alone=self.setup.alone,
            host_starts=self._waits_for_host(),
            seats=self.seats,
            match=self.match,
            lobby=self.lobby,
            scoreboard=self.scoreboard,
            bans=self.bans,
            mutes=self.mutes,
        )
        report.tell(people, now)

    def _get_ready(self, now: int) -> list[Seat]:
        """Returns the racers, if their race is to begin now."""
        if not self.seats.players:
            self._wait_for_people(now)
        elif self.match.stage == "new" and self.matches.take_up(self._has_a_racer_here, now):
            self.lobby.clear(is_gathering=True)
            self._set_building(None)
        self._fill_seats(len(self.seats.players))
        # A program that has crashed is not waited for.
        players = [seat for seat in self.seats.players if seat.kind == "person" or not seat.away]
        if self._waits_for_host() or self._has_lost_its_people():
            self.lobby.hold()
            return []
        if self.lobby.are_all_ready(players) and not self.building and self._programs_to_come <= 0:
            return players
        is_between_rounds = self.match.stage == "between"
        self.lobby.plan_start(players, now, is_between_rounds, one_is_enough=self.policy.is_guest)
        return []

    def _waits_for_host(self) -> bool:
        return self.policy.starts_matches and (not self.match.is_unfinished or self.lobby.is_gathering)

    def _wait_for_people(self, now: int) -> None:
        """The last racer has gone. Their match is set aside, so that it keeps no newcomer from a game."""
        if self.match.stage == "between":
            self.matches.set_aside(now)
        if not self.seats.host:
            self.matches.renew(self.setup.rules, self.setup.source, is_guests=False)
            self._set_building(None)
        elif self.match.stage != "new":
            self.matches.renew(self.match.rules, self.match.source, self.matches.is_guests)
        self.lobby.clear()
        self._drop_round()

    def _has_a_racer_here(self, match: Match) -> bool:
        points = self.scoreboard.points(match.uid)
        return any(seat.member in points for seat in self.seats.players)

    def _fill_seats(self, people: int) -> None:
        """A game that takes two gets a bot for someone who is alone."""
        rules = self.match.rules
        self.seats.fill_with_bots(max(rules.bots, self.match.fewest_racers - people if people else 0))
        self.seats.deal_teams(rules.teams, afresh=not self.match.is_unfinished)

    def _set_building(self, job: BuildMaze | None) -> None:
        if self.building:
            self.building.wanted = False
        self.building = job

    # A race

    def begin(self, players: list[Seat], now: int) -> None:
        if self.match.stage == "over" and not self.matches.take_up(self._has_a_racer_here, now):
            self.matches.renew(self.match.rules, self.match.source, self.matches.is_guests)
        self._drop_round()
        self.lobby.clear()
        self.policy.note_race()
        self.match.begin_round(is_rematch=self.scoreboard.has_had_a_party())
        self.build(self.match.source, partial(self._start_round, players))
        self.show(self.seats.people, now)

    def stop_round(self, now: int) -> None:
        """If a person has finished, the round is scored as it stands. Otherwise it is called off, to be raced again."""
        if self.round and self.round.is_decided:
            self.round.end(now, is_whole=True)
        else:
            self._call_off_round(now)

    def close(self, now: int) -> None:
        """Store any race as it stands. Nothing more happens in the room."""
        self._set_building(None)
        self.lobby.clear()
        if round := self.round:
            self._drop_round()
            round.end(now, is_whole=False)

    def _call_off_round(self, now: int) -> None:
        self.close(now)
        self.match.call_off_round()

    def _drop_round(self) -> None:
        if self.round:
            self.round.dismiss_viewers()
        self.round = None

    def _start_round(self, called: list[Seat], course: Course | MazeraceError, now: int) -> None:
        people = [seat for seat in self.seats.players if seat in called]
        if isinstance(course, MazeraceError) or not people:
            if isinstance(course, MazeraceError):  # A maze that suited one game may not suit another.
                self.chat.say(None, str(course), self.seats.people)
            self._call_off_round(now)
            self.update(now)
            return
        self._fill_seats(len(people))
        racers = [seat for seat in self.seats if seat in people or not seat.person]
        for seat in self.seats:
            seat.sees_maze = False  # A maze that was left on the projector would give the next round away.
            seat.has_raced |= seat in racers
        self.round = new_round(
            number=next(self._races),
            course=course,
            seats=racers,
            match=self.match,
            setup=self.setup,
            scoreboard=self.scoreboard,
            outlasts_server=self.is_public,
            random=self._random,
            outbox=self.outbox,
            on_stored=self._stored,
        )
        if self.matches.is_guests:
            self.round.longest_wait = limits.LONGEST_WAIT
        log.info("%s: round %d starts with %s", self.code, self.match.round, ", ".join(seat.name for seat in racers))
        if len(racers) > 1 or len(self.seats.players) > 1:
            self.round.start_clock(now, COUNTDOWN + TITLE_CARD if self.match.rules.party else COUNTDOWN)
        for seat in self.seats.people:
            self.round.show(seat, now)

    def _stored(self, round: Round, saved: SaveResult, now: int) -> None:
        if saved.problem and saved.problem != self._records_problem:
            self.chat.say(None, saved.problem, self.seats.people)
        self._records_problem = saved.problem
        if not round.results:
            return
        facts = round.facts()
        log.info("%s: results: %s", self.code, _summary(facts.entries, round.results))
        if round is self.round:
            self.scoreboard.add(facts)
            self.match.end_round()
            self.update(now)


def _summary(entries: list[Entry], results: m.Results) -> str:
    outcomes = {entry.name: result.outcome for entry, result in zip(entries, results.racers, strict=True)}
    lines = []
    for name in sorted(outcomes, key=lambda name: outcomes[name].place):
        outcome = outcomes[name]
        if outcome.score is not None:
            result = f"score {outcome.score}"
        else:
            result = "did not finish" if outcome.time is None else f"{outcome.time / 1000:.2f} s"
        lines.append(f"{outcome.place}. {name} ({result})")
    return ", ".join(lines)
