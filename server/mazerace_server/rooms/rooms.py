"""Everyone on the server, and the rooms that they move between."""

import hashlib
import hmac
import logging
import secrets
from collections.abc import Callable, Sequence
from math import prod
from random import Random
from typing import Protocol

from msgspec.structs import replace

from mazerace.clock import NEVER
from mazerace.errors import Refusal
from mazerace.game.course import MazeSource
from mazerace.game.rules import in_full
from mazerace.protocol import messages as m
from mazerace.protocol.credentials import proves_owner
from mazerace.protocol.wire import Unknown, tag_of
from mazerace.text import tidy
from mazerace_server import limits
from mazerace_server.limits import Buckets, Quota
from mazerace_server.load import Load, LoadGauge
from mazerace_server.records.facts import RoundFacts
from mazerace_server.rooms.delivery import Delivery
from mazerace_server.rooms.outbox import Evict, Job, Outbox, SlowJob
from mazerace_server.rooms.room import Room
from mazerace_server.rooms.room_commands import handle
from mazerace_server.rooms.scoreboard import is_worth_keeping
from mazerace_server.rooms.seating import Person, Seat, allowed_name
from mazerace_server.rooms.session import Peer, Session
from mazerace_server.rooms.setup import Setup, require_sense, size_of

CODE_LETTERS = "ACDEFHJKMNPRTWXY3479"  # No two of these look alike.
CODE_LENGTH = 4
_FAULT = "A fault on the server ended this room: enter another, or make one."

log = logging.getLogger("mazerace")


class Jobs(Protocol):
    """Does what takes time, and hands each result back through `Rooms.act`."""

    def wake(self, room: Room, at: int) -> None: ...

    def run(self, room: Room, job: SlowJob) -> None: ...

    def send_records(self, session: Session) -> None: ...

    def remind(self, at: int) -> None:
        """Call `Rooms.delivery.send_overdue` at that time."""

    def is_turn_over(self, began: int) -> bool: ...

    def today(self) -> str: ...


class Rooms:
    def __init__(
        self, main: Setup, password: str, jobs: Jobs, random: Random | None = None, owner_key: bytes = b""
    ) -> None:
        self._owner_key = owner_key
        self._password = password.encode()
        self._jobs = jobs
        self._random = random or Random()
        self.sessions: dict[str, Session] = {}
        self.by_code = {m.MAIN_ROOM: self._new_room(m.MAIN_ROOM, main)}
        self._seated: dict[Seat, Session] = {}
        self.gauge = LoadGauge()
        self.delivery = Delivery(self._seated, jobs.remind)
        self.is_evening_over = False  # The owner has said so. Otherwise another server may carry it on.
        self._makers: dict[Room, str] = {}
        self._empty_until: dict[Room, int] = {}  # Rooms whose scores are waiting for their people.
        self._session_quota = Quota("players", limits.CONNECTIONS, limits.CONNECTIONS_EACH)
        self._room_quota = Quota("rooms", limits.ROOMS, limits.ROOMS_EACH)
        self._bot_quota = Quota("bots", limits.BOTS, limits.BOTS_EACH)
        self._large_quota = Quota("large mazes", limits.LARGE_ROOMS, limits.LARGE_ROOMS_EACH)
        self._guesses = Buckets(limits.GUESSING)

    # Sessions

    def open_session(self, peer: Peer, hello: m.Hello, now: int) -> Session:
        """Someone whose seat has run out is let in as a newcomer, with a new token. Raises Refusal."""
        session = self.sessions.get(hello.token) or self._newcomer(peer, hello, now)
        if session.peer:
            session.peer.refuse(Refusal("replaced", "Your seat was taken up on another connection."))
        session.peer, session.expires, session.held = peer, NEVER, []
        peer.send(m.Welcome(token=session.token, heard=session.heard, time=now))
        if session.place:
            room, seat = session.place
            self.act(room, now, room.resume, seat)
        elif hello.token:
            peer.send(m.Outside(""))
        return session

    def drop(self, session: Session, now: int) -> None:
        """The connection broke, so keep the seat for a while."""
        session.peer, session.expires = None, now + limits.SEAT_KEPT
        if session.place:
            room, seat = session.place
            self.act(room, now, room.drop, seat)

    def close_session(self, session: Session, now: int) -> None:
        session.peer = None
        del self.sessions[session.token]
        self._session_quota.release(session.address)
        self._unseat(session, now)

    def sweep(self, now: int) -> None:
        self._guesses.sweep(now)
        for session in [session for session in self.sessions.values() if session.expires <= now]:
            self.close_session(session, now)
        for room in [room for room, until in self._empty_until.items() if until <= now]:
            self._delete(room)

    def close(self, now: int) -> None:
        for room in list(self.by_code.values()):
            self.act(room, now, room.close)

    def carry_on(self, evening: Sequence[RoundFacts], now: int) -> None:
        """Have the evening of a server that has gone wait in the main room for its people."""
        room = self.by_code[m.MAIN_ROOM]
        room.carry_on(evening, now)
        self._empty_until[room] = now + limits.EVENING_KEPT

    @property
    def can_be_carried_on(self) -> bool:
        return not self.is_evening_over and is_worth_keeping(self.by_code[m.MAIN_ROOM].scoreboard.rounds)

    def _newcomer(self, peer: Peer, hello: m.Hello, now: int) -> Session:
        if self._password:
            if not hello.password:
                raise Refusal("password", "This server needs a password: give it with --password.")
            self._allow_guess(peer.address, now)
            if not hmac.compare_digest(hello.password.encode(), self._password):
                self._guesses.take(peer.address, now)
                raise Refusal("password", "That is not this server's password: ask its host.")
        name = allowed_name(hello.name)
        is_owner = bool(hello.owner_proof) and proves_owner(hello.owner_proof, self._owner_key, *peer.endpoints, now)
        if self.gauge.load is Load.FULL and not is_owner:
            raise Refusal("full", "The server has all the racers that it can keep up with: try again later.")
        self._session_quota.take(peer.address)
        person = Person(
            name=name,
            first_name=name,
            token=secrets.token_urlsafe(),
            numbered=hello.numbered,
            # It goes into the records, so it is kept in a form that cannot be sent in a hello.
            identity=hashlib.sha256(hello.identity.encode()).hexdigest() if hello.identity else "",
            group=hello.group,
            is_owner=is_owner,
            is_program=not hello.person,
        )
        session = Session(person, peer.address)
        self.sessions[session.token] = session
        return session

    def _allow_guess(self, address: str, now: int) -> None:
        if self._guesses.empty(address, now):
            raise Refusal("guesses", "There have been too many wrong guesses from your address: wait a minute.")

    # Commands

    def hear(self, session: Session, command: m.Command | Unknown, now: int) -> None:
        try:
            if type(command) is m.Move:
                self.gauge.moves += 1
            elif type(command) is m.Ping:
                session.send(m.Pong(sent=command.sent, time=now))
                return
            elif not self._request(session, command, now):
                return
            if session.place:
                room, seat = session.place
                self.act(room, now, handle, room, seat, command)
                session.person = seat.person or session.person  # It may have a new name.
        except Refusal as refusal:
            tag = command.tag if isinstance(command, Unknown) else tag_of(command)
            session.send(m.Refused(refusal.code, str(refusal), command=tag))

    def _request(self, session: Session, command: m.Command | Unknown, now: int) -> bool:
        """Check a command, and do it unless it is for the sender's room. Returns whether it is for that room."""
        session.heard += 1
        if not session.requests.take(now):
            raise Refusal("too fast", "That is too many requests at once: wait a moment.")
        here = session.place[0] if session.place else None
        match command:
            case Unknown():
                raise Refusal("unknown", "This server's Mazerace is too old for that: ask its host to upgrade.")
            case m.Enter():
                self._seat(session, self._find(command.code, session, now), command.watch, now)
            case m.Create():
                self._create(session, command, now)
            case m.AskRooms():
                session.send(self._listing())
            case m.AskRecords():
                self._jobs.send_records(session)
            case m.EndEvening() if session.person.is_owner:
                self.is_evening_over = True
            case m.Say() if not session.chatting.take(now):
                raise Refusal("too fast", "You are chatting too fast: wait a moment.")
            case m.SetRules(rules=rules) if here:
                self._check_quotas(rules.bots, prod(rules.size), self._makers.get(here), here)
                return True
            case m.SetMaze(source=source) if here:
                self._check_quotas(0, prod(size_of(source, here.match.rules)), self._makers.get(here), here)
                return True
            case _:
                return True
        return False

    def _find(self, code: str, session: Session, now: int) -> Room:
        room = self.by_code.get(code.strip().upper())
        if not (room and room.setup.listed):
            self._allow_guess(session.address, now)
        if not room or room.is_closed:
            self._guesses.take(session.address, now)
            raise Refusal("no room", f"There is no room {tidy(code)[:12]} here: check the code with its host.")
        return room

    def _create(self, session: Session, command: m.Create, now: int) -> None:
        require_sense(command.rules, MazeSource())
        self._check_quotas(command.rules.bots, prod(command.rules.size), session.address)
        self._take_room(session.address)
        code = m.MAIN_ROOM
        while code in self.by_code:
            code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        setup = Setup(command.rules, alone=command.access == "alone", listed=command.access == "listed")
        room = self.by_code[code] = self._new_room(code, setup)
        self._makers[room] = session.address
        self._seat(session, room, False, now)

    def _take_room(self, maker: str) -> None:
        """A room that is only waiting for its people makes way for a new one. Raises Refusal."""
        try:
            self._room_quota.take(maker)
        except Refusal:
            waiting = [room for room in self._empty_until if room in self._makers]
            if not waiting:
                raise
            self._delete(next((room for room in waiting if self._makers[room] == maker), waiting[0]))
            self._room_quota.take(maker)

    def _check_quotas(self, bots: int, squares: int, maker: str | None, room: Room | None = None) -> None:
        """Bots cost time and large mazes cost memory, so all rooms share a store of each."""

        def check(quota: Quota, wanted: int, held: Callable[[Room], int]) -> None:
            others = [other for other in self.by_code.values() if other is not room and other not in self._empty_until]
            own = [other for other in others if self._makers.get(other) == maker]
            quota.check(wanted + sum(map(held, others)), wanted + sum(map(held, own)))

        if bots:
            check(self._bot_quota, bots, lambda other: other.match.rules.bots)
        if squares > limits.LARGE_MAZE:
            check(self._large_quota, 1, lambda other: other.squares > limits.LARGE_MAZE)

    def _listing(self) -> m.RoomList:
        rooms = [room for room in self.by_code.values() if room.seats.people or room.code == m.MAIN_ROOM]
        return m.RoomList([_describe(room) for room in rooms if room.setup.listed][: m.MAX_ROWS])

    # Rooms

    def _new_room(self, code: str, setup: Setup) -> Room:
        return Room(code, setup, self._random, Outbox(is_turn_over=self._jobs.is_turn_over, today=self._jobs.today))

    def _seat(self, session: Session, room: Room, watch: bool, now: int) -> None:
        """A refusal leaves the person where they were."""
        if session.place and session.place[0] is room:
            seat = session.place[1]
            if watch != (seat.slot is None):
                self.act(room, now, room.set_watching, seat, watch)
            else:
                self.act(room, now, room.show, [seat])
            return

        def enter(now: int) -> None:
            if seat := room.seats.dropped_seat(session.person, watch):
                assert seat.person
                dropped, seat.person = self._seated[seat], replace(session.person, name=seat.person.name)
                dropped.place = None
                self.close_session(dropped, now)
                room.resume(seat, now)
            else:
                seat = room.enter(session.person, watch, now)
            self._unseat(session, now)
            session.place, self._seated[seat] = (room, seat), session
            self._empty_until.pop(room, None)

        self.act(room, now, enter)
        if self.by_code.get(room.code) is not room:
            raise Refusal("fault", _FAULT)

    def _unseat(self, session: Session, now: int) -> None:
        if session.place:
            (room, seat), session.place = session.place, None
            del self._seated[seat]
            self.act(room, now, room.leave, seat)
            if not room.seats.people:
                self._let_go(room, now, was_cut_off=seat.away)

    def _let_go(self, room: Room, now: int, was_cut_off: bool) -> None:
        """An empty room waits for its people if they have scores there, unless they all chose to end it."""
        has_scores = bool(room.scoreboard.rounds) or room.live_round is not None
        is_wanted = room.is_public or (not room.setup.alone and (was_cut_off or room.matches.unfinished()))
        if has_scores and is_wanted and self.by_code.get(room.code) is room:
            self._empty_until[room] = now + limits.EVENING_KEPT
        else:
            self._delete(room)

    def act(self, room: Room, now: int, method: Callable[..., object], *args: object) -> None:
        """Call `method(*args, now)` and carry out all that the room then asks for. A fault ends that room alone."""
        due, outbox = room.due, room.outbox
        try:
            method(*args, now)
        except Refusal:
            raise
        except Exception:
            log.exception("%s: a fault ended this room", room.code)
            self._abandon(room, now)
        finally:
            self.delivery.send(outbox.reports, self.gauge.load, now)
            outbox.reports.clear()
            if room.due != due and self.by_code.get(room.code) is room:
                self._jobs.wake(room, room.due)
            while outbox.jobs:
                self._carry_out(room, outbox.jobs.pop(0), now)

    def _carry_out(self, room: Room, job: Job, now: int) -> None:
        if not isinstance(job, Evict):
            self._jobs.run(room, job)
        elif session := self._seated.get(job.seat):
            self._unseat(session, now)
            session.send(m.Outside(job.text))

    def _abandon(self, room: Room, now: int) -> None:
        room.outbox.reports.clear()
        for seat in room.seats:
            if session := self._seated.pop(seat, None):
                session.place = None
                session.send(m.Outside(_FAULT))
        try:
            room.close(now)
        except Exception:
            log.exception("%s: its race could not be stored", room.code)
        self._delete(room)

    def _delete(self, room: Room) -> None:
        if self.by_code.get(room.code) is not room:
            return
        self._jobs.wake(room, NEVER)
        self._empty_until.pop(room, None)
        if room.code == m.MAIN_ROOM:
            renewed = self.by_code[room.code] = self._new_room(room.code, room.setup)
            renewed.bans, renewed.mutes = room.bans, room.mutes  # Only the owner's are left, and they last.
        else:
            del self.by_code[room.code]
            self._room_quota.release(self._makers.pop(room))


def _describe(room: Room) -> m.RoomInfo:
    host = room.seats.host
    return m.RoomInfo(
        code=room.code,
        host=host.name if host else "",
        racers=len(room.seats.players),
        phase=room.phase,
        rules=in_full(room.match.rules),
        size=room.size,
    )
