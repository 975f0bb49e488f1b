"""The headless player: a connection, what is known of the room and the race, and prediction. It has no UI."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import Literal, Self

from mazerace.clock import NEVER, now
from mazerace.errors import MazeraceError, NoConnection, Refusal
from mazerace.game.rules import Rules
from mazerace.maze import Direction, Position
from mazerace.protocol import messages as m
from mazerace.protocol.race_view import RaceView
from mazerace.protocol.wire import tag_of
from mazerace.text import tidy
from mazerace_client.account import Account, this_account
from mazerace_client.net.address import to_url
from mazerace_client.net.flying import Flying
from mazerace_client.net.intent import Intent
from mazerace_client.net.link import COME_BACK_WITHIN, Link
from mazerace_client.net.steering import Steering

CHAT_KEPT = 100
NEWS_KEPT = 20


class Player:
    """Use it with `async with`. Whatever waits raises the MazeraceError that ended the connection, if one has.

    `listeners` are called after every change, with the report that caused it, if any.
    """

    def __init__(
        self,
        address: str,
        name: str,
        password: str = "",
        numbered: bool = False,
        headers: dict[str, str] | None = None,
        account: Account | None = None,
        person: bool = False,
    ) -> None:
        hello = m.Hello(m.VERSION, tidy(name), password=password, numbered=numbered, person=person)
        self.link = Link(to_url(address), hello, headers, account)
        self.room: m.RoomState | None = None
        self.steering: Steering | None = None
        self.flying: Flying | None = None  # Once the racer is home, its keys move a lantern.
        self.feed: list[m.Chat | m.Notice] = []  # The room's chat, and its arrivals and departures.
        self.news: list[tuple[int, m.News]] = []  # The race's feed, with when each line came.
        self.zero: int | None = None  # When the race's clock reads 0, by `now`.
        self.deadline: int | None = None
        self.deadline_reason = ""
        self.starts_at: int | None = None
        self.ended: MazeraceError | None = None
        self.listeners: list[Callable[[m.Report | None], None]] = []
        self._clock: m.Clock | None = None
        self._returning = False
        self._numbers = count(1)
        self._timer: asyncio.TimerHandle | None = None

    async def __aenter__(self) -> Self:
        """Raises NoConnection or Refusal."""
        await self.link.open()
        self._listening = asyncio.create_task(self._listen())
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        self.ended = self.ended or NoConnection("This player has left.")
        self._listening.cancel()
        self._forget_race()
        await asyncio.wait([self._listening])
        await self.link.close()

    # What is known

    @property
    def controls(self) -> Flying | Steering | None:
        """What the keys move: the racer, or its lantern once it is home."""
        return self.flying or self.steering

    @property
    def race(self) -> RaceView | None:
        return self.steering.view if self.steering else None

    @property
    def chat(self) -> list[m.Chat]:
        return [line for line in self.feed if isinstance(line, m.Chat)]

    @property
    def racing(self) -> bool:
        return self.race is not None and self.race.running

    @property
    def position(self) -> Position:
        """Where the racer is, counting moves that the server has yet to confirm."""
        steering = self._steering()
        return steering.view.known.position(steering.square)

    @property
    def seat(self) -> m.SeatInfo | None:
        room = self.room
        return next((seat for seat in room.seats if seat.seat == room.you), None) if room else None

    @property
    def is_owner(self) -> bool:
        return self.seat is not None and self.seat.owner

    @property
    def elapsed(self) -> int:
        """Milliseconds on the race's clock: negative during the countdown."""
        if self._clock and self._clock.paused:
            return self._clock.elapsed or 0
        return 0 if self.zero is None else now() - self.zero

    @property
    def is_paused(self) -> bool:
        return self._clock is not None and self._clock.paused

    @property
    def can_pause(self) -> bool:
        """Whether a race's clock is running, on a server that is new enough to stop it."""
        return self.zero is not None and self.link.server_keeps_time

    def ways(self) -> dict[Direction, Position]:
        """The directions that are not known to be blocked, and where each leads."""
        steering = self._steering()
        known = steering.view.known
        return {direction: known.position(square) for direction, square in known.ways(steering.square)}

    # Acting without waiting

    def send(self, command: m.Command) -> None:
        self.link.send(command)

    def press(self, direction: Direction, run: bool = False, is_down: bool = False) -> None:
        """With `is_down`, the racer goes on until `release`."""
        if intent := self._intent():
            intent.press(direction, run, self.elapsed, is_down)
            self._steer()

    def repeat(self, direction: Direction, run: bool = False, is_down: bool = False) -> None:
        if intent := self._intent():
            intent.repeat(direction, run, self.elapsed, is_down)
            self._steer()

    def release(self, direction: Direction) -> None:
        if controls := self.controls:
            controls.intent.release(direction, self.elapsed)

    def use_item(self, facing: Direction | None = None) -> None:
        if (intent := self._intent()) and self._steering().view.item and not self.flying:
            intent.use_item(facing, self.elapsed)
            self._steer()

    def want_hint(self) -> None:
        if self.steering and self.elapsed >= 0:
            self.steering.want_hint()
            self._steer()

    # Acting and waiting

    async def enter(self, code: str = m.MAIN_ROOM, watch: bool = False) -> None:
        """Raises Refusal."""
        code = tidy(code)[:20].upper()
        if not (self.room and self.seat and (self.room.code, self.seat.slot is None) == (code, watch)):
            await self.ask(m.Enter(code, watch), m.RoomState, lambda room: room.code == code)

    async def create(self, rules: Rules, access: Literal["listed", "unlisted", "alone"] = "listed") -> None:
        """Make a room and enter it. Raises Refusal."""
        before = self.room.code if self.room else None
        await self.ask(m.Create(rules, access), m.RoomState, lambda room: room.code != before)

    async def next_race(self) -> None:
        """Say ready, once any race under way is over, and wait until this player may move."""
        await self.until(lambda: self.racing or (self.room is not None and self.room.phase != "race"))
        while not self.racing:
            self.send(m.Ready())
            await self.until(lambda: self.racing or bool(self.seat and self.seat.ready) or self._starting)
            # A change of rules takes everyone's ready back.
            await self.until(lambda: self.racing or not (self._starting or (self.seat and self.seat.ready)))
        await self.until(lambda: self._clock or not self.racing)
        wait = self.race.handicap.wait if self.race else 0
        await asyncio.sleep(max(wait - self.elapsed, 0) / 1000)

    async def move(self, direction: Direction) -> None:
        """Move as soon as the pace allows, and wait for the server's answer."""
        await self.until(lambda: self.link.lost_at is None and not self.is_paused)
        self.press(Direction(direction))
        await asyncio.sleep(0)  # A move into a known wall is over at once, and a loop of them must not hog the link.
        await self.until(lambda: not self.racing or self._steering().settled)

    async def use(self, facing: Direction = Direction.UP) -> None:
        """Use the item in hand, and wait for the server's answer. Only a drill minds which way the racer faces."""
        self.use_item(Direction(facing))
        await self.until(lambda: not self.racing or self._steering().settled)

    async def hint(self) -> list[Position]:
        """Take a hint, and return the squares that it lights. Returns [] if there is none to be had."""
        steering = self._steering()
        if steering.hints_left == 0:
            return []
        self.want_hint()
        await self.until(lambda: not self.racing or not steering.hint_due)
        return [steering.view.known.position(square) for square in steering.hint] if steering.at_hint else []

    async def results(self) -> m.Results:
        await self.until(lambda: not self.race or self.race.results is not None)
        if not (self.race and self.race.results):
            raise Refusal("no race", "The race was called off.")
        return self.race.results

    async def ask[R: m.Report](
        self, command: m.Command, kind: type[R], wanted: Callable[[R], bool] = lambda _: True
    ) -> R:
        """Send a command and return its answer. Raises Refusal."""
        answers: list[R | m.Refused] = []

        def listen(report: m.Report | None) -> None:
            if isinstance(report, m.Refused):
                if report.command == tag_of(command):
                    answers.append(report)
            elif isinstance(report, kind) and wanted(report):
                answers.append(report)

        self.listeners.append(listen)
        try:
            self.send(command)
            async with asyncio.timeout(COME_BACK_WITHIN + 5):
                await self.until(lambda: bool(answers))
        except TimeoutError as error:
            raise NoConnection("The server does not answer: try again.") from error
        finally:
            self.listeners.remove(listen)
        if isinstance(answers[0], m.Refused):
            raise Refusal(answers[0].code, tidy(answers[0].text))
        return answers[0]

    async def until(self, condition: Callable[[], object]) -> None:
        changed = asyncio.Event()

        def listen(report: m.Report | None) -> None:
            changed.set()

        self.listeners.append(listen)
        try:
            while not condition():
                if self.ended:
                    raise self.ended
                await changed.wait()
                changed.clear()
        finally:
            self.listeners.remove(listen)
        if self.ended:
            raise self.ended

    # Inside

    @property
    def _starting(self) -> bool:
        return self.room is not None and self.room.phase == "race"

    def _steering(self) -> Steering:
        if not self.steering:
            raise Refusal("no race", "There is no race yet: wait for next_race().")
        return self.steering

    def _intent(self) -> Intent | None:
        """None while keys can do nothing."""
        is_live = self._clock and not self.is_paused and self.link.lost_at is None
        controls = self.controls
        return controls.intent if controls and is_live else None

    async def _listen(self) -> None:
        with suppress(asyncio.CancelledError):
            try:
                await self.link.run(self._hear, self._changed)
            except MazeraceError as error:
                self.ended = error
                self._changed()

    def _hear(self, report: m.Report) -> None:
        match report:
            case m.RoomState():
                self._hear_room(report)
            case m.Outside(text="") if self.link.is_new_here and self.room and self.seat and not self._returning:
                # The player was away for so long that the seat went, so it takes a new one.
                self._returning = True
                self.send(m.Enter(self.room.code, self.seat.slot is None))
                return
            case m.Refused(command="enter") if self._returning:
                self._hear_room(None)
                report = m.Outside(report.text)
            case m.Outside():
                self._hear_room(None)
            case m.Chat() | m.Notice():
                if self.feed and report.number <= self.feed[-1].number:
                    return
                self.feed = [*self.feed[1 - CHAT_KEPT :], report]
            case m.Unsay():
                self.feed = [line for line in self.feed if line.number in report.keep]
            case m.Start() if self.steering and self.steering.view.number == report.race:
                self.steering.resume(RaceView(report))
                self.flying = None
            case m.Start():
                self._forget_race()
                # A game that takes over the seat of one that crashed must count on from that one's moves.
                self._numbers = count(max(next(self._numbers), report.last_move + 1))
                self.steering = Steering(RaceView(report), self._numbers, self.link.clock.round_trip)
            case m.Clock() if self.steering:
                self._hear_clock(report)
                self.steering.hear(report, self.elapsed)
                self._steer()
            case m.Pong():
                if self._clock and self._clock.zero is not None:
                    self._hear_clock(self._clock)
                    self._steer()
                return
            case m.Moved() | m.Hinted() | m.Refused() | m.Seen() | m.Tasked() | m.Built() if self.steering:
                self.steering.view.hear(report)
                self.steering.hear(report, self.elapsed)
                self._steer()
            case m.Finished() if self.steering:
                view = self.steering.view
                view.hear(report)
                self.flying = Flying(view, self._numbers) if view.can_fly else None
            case m.News() if self.steering:
                self.steering.view.hear(report)
                self.news = [*self.news[1 - NEWS_KEPT :], (now(), report)]
            case _ if self.steering:
                self.steering.view.hear(report)
        self._changed(report)

    def _hear_clock(self, clock: m.Clock) -> None:
        self._clock, self.deadline, self.deadline_reason = clock, clock.deadline, clock.reason
        if clock.elapsed is None:
            self.zero = None
        elif clock.zero is not None:
            self.zero = self.link.clock.as_ours(clock.zero)
        else:  # A server that answers no pings says only how its clock stood when it sent this.
            self.zero = now() - clock.elapsed - self.link.clock.round_trip // 2

    def _hear_room(self, room: m.RoomState | None) -> None:
        moved = self._returning or not (room and self.room and room.code == self.room.code)
        self._returning = False
        if moved:
            self.feed = []
        if moved or (room and room.phase == "lobby"):
            self._forget_race()
        self.room = room
        self.starts_at = now() + room.starts_in if room and room.starts_in is not None else None

    def _forget_race(self) -> None:
        self.steering = self.flying = self.zero = self.deadline = None
        self._clock, self.news = None, []
        if self._timer:
            self._timer.cancel()

    def _steer(self) -> None:
        """Send whatever the pace allows now, and come back when it allows more."""
        if self._timer:
            self._timer.cancel()
        controls = self.controls
        if not (controls and self._intent()):
            return
        time = self.elapsed
        while command := controls.next_command(time):
            self.send(command)
            if self.zero is None:  # This starts a lone racer's clock. The server will say exactly when.
                self.zero = now()
        if not controls.settled and (at := controls.next_at(time)) != NEVER:
            self._timer = asyncio.get_running_loop().call_later((at - time) / 1000, self._wake)

    def _wake(self) -> None:
        self._steer()
        self._changed()

    def _changed(self, report: m.Report | None = None) -> None:
        for listener in tuple(self.listeners):
            listener(report)


@asynccontextmanager
async def join(address: str, name: str, *, room: str = m.MAIN_ROOM, password: str = "") -> AsyncIterator[Player]:
    """A player seated in a room. Raises BadInput, NoConnection or Refusal."""
    async with Player(address, name, password, account=this_account(may_own=False)) as player:
        await player.enter(room)
        yield player
