"""The hall: everyone on the server, and the rooms that they move between. Like a room, it does no I/O."""

import hmac
import logging
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from math import prod
from random import Random
from typing import Protocol

from mazerace import messages as m
from mazerace.errors import BadInput, Refusal
from mazerace.text import checked_name, tidy
from mazerace_server import limits
from mazerace_server.clock import NEVER
from mazerace_server.events import Evict, Keep, Lay, Seat
from mazerace_server.limits import Bucket, Buckets, Quota
from mazerace_server.room import Room, Setup, size_of

CODE_LETTERS = "ACDEFHJKMNPRTWXY3479"  # No two of these look alike.
CODE_LENGTH = 4
_FAULT = "A fault on the server ended this room: enter another, or make one."

log = logging.getLogger("mazerace")


class Link(Protocol):
    address: str

    def send(self, report: m.Report) -> None: ...

    def refuse(self, refusal: Refusal) -> None:
        """Say why, and close. The link then tells the hall no more."""


@dataclass(eq=False, slots=True)
class Member:
    """Someone who has said hello. The token lets them take up their seat again on a new link."""

    name: str
    numbered: bool
    address: str
    link: Link | None
    token: str = field(default_factory=secrets.token_urlsafe, repr=False)
    place: tuple[Room, Seat] | None = None
    heard: int = 0
    expires: int = NEVER
    requests: Bucket = field(default_factory=lambda: Bucket(limits.REQUESTS))
    chatting: Bucket = field(default_factory=lambda: Bucket(limits.CHATTING))

    def send(self, report: m.Report) -> None:
        if self.link:
            self.link.send(report)


class Backstage(Protocol):
    """Does what takes time. It comes back through `Hall.act`."""

    def wake(self, room: Room, at: int) -> None: ...

    def run(self, room: Room, job: Lay | Keep) -> None: ...

    def send_records(self, member: Member) -> None: ...


class Hall:
    def __init__(self, main: Setup, password: str, backstage: Backstage, random: Random | None = None) -> None:
        self._main = main
        self._password = password.encode()
        self._backstage = backstage
        self._random = random or Random()
        self.members: dict[str, Member] = {}
        self.rooms = {m.MAIN_ROOM: Room(m.MAIN_ROOM, main, self._random)}
        self._seated: dict[Seat, Member] = {}
        self._makers: dict[Room, str] = {}
        self._member_quota = Quota("players", limits.CONNECTIONS, limits.CONNECTIONS_EACH)
        self._room_quota = Quota("rooms", limits.ROOMS, limits.ROOMS_EACH)
        self._bot_quota = Quota("bots", limits.BOTS, limits.BOTS_EACH)
        self._large_quota = Quota("large mazes", limits.LARGE_ROOMS, limits.LARGE_ROOMS_EACH)
        self._guesses = Buckets(limits.GUESSING)

    # Links

    def greet(self, link: Link, hello: m.Hello, now: int) -> Member:
        """Raises Refusal."""
        member = self._returning(hello.token) if hello.token else self._newcomer(link, hello, now)
        if member.link:
            member.link.refuse(Refusal("replaced", "Your seat was taken up on another connection."))
        member.link, member.expires = link, NEVER
        link.send(m.Welcome(member.token, member.heard))
        if member.place:
            room, seat = member.place
            self.act(room, now, room.resume, seat)
        elif hello.token:
            link.send(m.Outside(""))
        return member

    def drop(self, member: Member, now: int) -> None:
        """The link broke, so keep the seat for a while."""
        member.link, member.expires = None, now + limits.SEAT_KEPT
        if member.place:
            room, seat = member.place
            self.act(room, now, room.drop, seat)

    def part(self, member: Member, now: int) -> None:
        member.link = None
        del self.members[member.token]
        self._member_quota.release(member.address)
        self._unseat(member, now)

    def sweep(self, now: int) -> None:
        self._guesses.sweep(now)
        for member in [member for member in self.members.values() if member.expires <= now]:
            self.part(member, now)

    def close(self, now: int) -> None:
        for room in list(self.rooms.values()):
            self.act(room, now, room.stop)

    def _returning(self, token: str) -> Member:
        if token not in self.members:
            raise Refusal("seat gone", "The server no longer has your seat: join again.")
        return self.members[token]

    def _newcomer(self, link: Link, hello: m.Hello, now: int) -> Member:
        if self._password:
            if not hello.password:
                raise Refusal("password", "This server needs a password: give it with --password.")
            self._allow_guess(link.address, now)
            if not hmac.compare_digest(hello.password.encode(), self._password):
                self._guesses.take(link.address, now)
                raise Refusal("password", "That is not this server's password: ask its host.")
        try:
            name = checked_name(hello.name)
        except BadInput as error:
            raise Refusal("bad name", str(error)) from error
        self._member_quota.take(link.address)
        member = Member(name, hello.numbered, link.address, None)
        self.members[member.token] = member
        return member

    def _allow_guess(self, address: str, now: int) -> None:
        if self._guesses.empty(address, now):
            raise Refusal("guesses", "There have been too many wrong guesses from your address: wait a minute.")

    # Commands

    def hear(self, member: Member, command: m.Command, now: int) -> None:
        try:
            if type(command) is not m.Move and not self._request(member, command, now):
                return
            if member.place:
                room, seat = member.place
                self.act(room, now, room.handle, seat, command)
        except Refusal as refusal:
            member.send(m.Refused(refusal.code, str(refusal)))

    def _request(self, member: Member, command: m.Command, now: int) -> bool:
        """Check and do the hall's part of a command. Returns whether the member's room has a part too."""
        member.heard += 1
        if not member.requests.take(now):
            raise Refusal("too fast", "That is too many requests at once: wait a moment.")
        here = member.place[0] if member.place else None
        match command:
            case m.Enter():
                self._seat(member, self._find(command.code, member, now), command.watch, now)
            case m.Create():
                self._create(member, command, now)
            case m.AskRooms():
                member.send(self._listing())
            case m.AskRecords():
                self._backstage.send_records(member)
            case m.Say() if not member.chatting.take(now):
                raise Refusal("too fast", "You are chatting too fast: wait a moment.")
            case m.SetRules(rules=rules) if here:
                self._afford(rules.bots, prod(rules.size), self._makers.get(here), here)
                return True
            case m.SetMaze(choice=choice) if here:
                self._afford(0, prod(size_of(choice, here.rules)), self._makers.get(here), here)
                return True
            case _:
                return True
        return False

    def _find(self, code: str, member: Member, now: int) -> Room:
        room = self.rooms.get(code.strip().upper())
        if not (room and room.setup.listed):
            self._allow_guess(member.address, now)
        if not room or (room.setup.alone and room.seats.people):
            self._guesses.take(member.address, now)
            raise Refusal("no room", f"There is no room {tidy(code)[:12]} here: check the code with its host.")
        return room

    def _create(self, member: Member, command: m.Create, now: int) -> None:
        self._afford(command.rules.bots, prod(command.rules.size), member.address)
        self._room_quota.take(member.address)
        code = m.MAIN_ROOM
        while code in self.rooms:
            code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        setup = Setup(command.rules, alone=command.access == "alone", listed=command.access == "listed")
        room = self.rooms[code] = Room(code, setup, self._random)
        self._makers[room] = member.address
        self._seat(member, room, False, now)

    def _afford(self, bots: int, squares: int, maker: str | None, room: Room | None = None) -> None:
        """Bots cost time and large mazes cost memory, so all rooms share a store of each."""

        def check(quota: Quota, wanted: int, held: Callable[[Room], int]) -> None:
            others = [other for other in self.rooms.values() if other is not room]
            own = [other for other in others if self._makers.get(other) == maker]
            quota.check(wanted + sum(map(held, others)), wanted + sum(map(held, own)))

        if bots:
            check(self._bot_quota, bots, lambda other: other.rules.bots)
        if squares > limits.LARGE_MAZE:
            check(self._large_quota, 1, lambda other: other.squares > limits.LARGE_MAZE)

    def _listing(self) -> m.Rooms:
        listed = [room for room in self.rooms.values() if room.setup.listed][: m.MAX_ROWS]
        return m.Rooms([_describe(room) for room in listed])

    # Rooms

    def _seat(self, member: Member, room: Room, watch: bool, now: int) -> None:
        """A refusal leaves the member where they were."""
        if member.place and member.place[0] is room:
            return

        def enter(now: int) -> None:
            seat = room.enter(member.name, now, numbered=member.numbered, watch=watch, token=member.token)
            self._unseat(member, now)
            member.place, self._seated[seat] = (room, seat), member

        self.act(room, now, enter)
        if self.rooms.get(room.code) is not room:
            raise Refusal("fault", _FAULT)

    def _unseat(self, member: Member, now: int) -> None:
        if member.place:
            (room, seat), member.place = member.place, None
            del self._seated[seat]
            self.act(room, now, room.leave, seat)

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
            for seat, report in outbox.mail:
                if member := self._seated.get(seat):
                    member.send(report)
            outbox.mail.clear()
            if room.due != due and self.rooms.get(room.code) is room:
                self._backstage.wake(room, room.due)
            while outbox.jobs:
                self._carry_out(room, outbox.jobs.pop(0), now)
        if method == room.leave and not room.seats.people:
            self._demolish(room)

    def _carry_out(self, room: Room, job: Lay | Keep | Evict, now: int) -> None:
        if not isinstance(job, Evict):
            self._backstage.run(room, job)
        elif member := self._seated.get(job.seat):
            self._unseat(member, now)
            member.send(m.Outside(job.text))

    def _abandon(self, room: Room, now: int) -> None:
        room.outbox.mail.clear()
        for seat in room.seats:
            if member := self._seated.pop(seat, None):
                member.place = None
                member.send(m.Outside(_FAULT))
        try:
            room.stop(now)
        except Exception:
            log.exception("%s: its race could not be stored", room.code)
        self._demolish(room)

    def _demolish(self, room: Room) -> None:
        if self.rooms.get(room.code) is not room:
            return
        self._backstage.wake(room, NEVER)
        if room.code == m.MAIN_ROOM:
            self.rooms[room.code] = Room(room.code, self._main, self._random)
        else:
            del self.rooms[room.code]
            self._room_quota.release(self._makers.pop(room))


def _describe(room: Room) -> m.RoomInfo:
    host = room.seats.host
    return m.RoomInfo(room.code, host.name if host else "", len(room.seats.players), room.phase, room.rules, room.size)
