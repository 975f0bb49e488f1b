"""One race as a room runs it: the clock, the bots, the time limits, and storing each finish before it is shown."""

from collections.abc import Callable
from functools import partial

from mazerace.errors import Refusal
from mazerace.game.course import Course
from mazerace.game.race import LONGEST_RACE, TIME_LIMIT, Race, hint_terms
from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace.replays.file import record
from mazerace_server.clock import NEVER
from mazerace_server.records.saving import RecordId, SaveRace, SaveResult
from mazerace_server.rooms.outbox import Outbox, Seat
from mazerace_server.rooms.visibility import RacerSight, Viewer, Visibility

COUNTDOWN = 3000
IDLE = 30_000
WARNING = 10_000  # The last of the idle time.
NO_FINISHER_LIMIT = 120_000  # The least that those who wait give a race that nobody has finished.
_BEAT = 500  # How often standings go out.
_FAST_FORWARD = (10, 240)  # With only bots left: every 10 ms, skip 240 more.


class Round:
    """Methods take the server's time. `on_stored` is called with each receipt from the records."""

    def __init__(
        self,
        number: int,
        course: Course,
        rules: Rules,
        seats: list[Seat],
        outbox: Outbox,
        on_stored: Callable[["Round", SaveResult, int], None],
    ) -> None:
        self.race = Race(course, rules, hint_terms(rules, alone=len(seats) == 1), len(seats))
        self.visibility = Visibility(number, self.race, rules, seats)
        self.due = NEVER
        self.results: m.Results | None = None
        self.file = b""
        self._rules = rules
        self._outbox = outbox
        self._on_stored = on_stored
        self._record_id = RecordId()
        self._zero: int | None = None
        self._beat_at = 0
        self._over = False
        self._standings = self.visibility.standings()
        self._shown_deadline = LONGEST_RACE

    @property
    def started(self) -> bool:
        return self._zero is not None

    def start_clock(self, now: int, countdown: int = 0) -> None:
        self._zero = now + countdown
        self.due = now
        self._save([])

    def show(self, seat: Seat, now: int) -> None:
        """Bring a seat up to date, whether it is racing, new to the room, or back after a drop."""
        viewer = self.visibility.viewers.get(seat) or self.visibility.admit(seat)
        if isinstance(viewer, RacerSight) and self._zero is not None:
            viewer.active_at = max(now - self._zero, 0)
        self.visibility.catch_up(viewer)
        for report in filter(None, (self._clock(now), self._standings, self.results)):
            seat.tell(report)

    def sees_all(self, seat: Seat) -> bool:
        return seat in self.visibility.viewers and self.visibility.viewers[seat].sees_all

    def move(self, seat: Seat, move: m.Move, now: int) -> None:
        runner = self.visibility.viewers.get(seat)
        if isinstance(runner, RacerSight) and not self.results:
            time = self._act(runner, now)
            runner.last_move = move.number
            self.visibility.moved(runner, self.race.move(runner.racer, move.direction, time))
            if not runner.racer.running:
                self.tick(now)

    def hint(self, seat: Seat, now: int) -> None:
        """Raises Refusal."""
        runner = self.visibility.viewers.get(seat)
        way = None
        if isinstance(runner, RacerSight) and runner.racer.hints != self.race.terms.allowed:
            way = self.race.hint(runner.racer, self._act(runner, now))
        if way is None or not isinstance(runner, RacerSight):
            raise Refusal("no hint", "You cannot have a hint now.")
        self.visibility.hinted(runner, way)

    def give_up(self, seat: Seat, now: int) -> None:
        runner = self.visibility.viewers.get(seat)
        if isinstance(runner, RacerSight):
            self._act(runner, now)
            self.race.retire(runner.racer)
            self.tick(now)

    def leave(self, seat: Seat, now: int) -> None:
        if self.started:
            self.give_up(seat, now)
        self.visibility.viewers.pop(seat, None)

    def end(self, now: int) -> None:
        """Stop the race where it stands, and store it. Nobody hears any more of it."""
        self.visibility.viewers.clear()
        if self._zero is not None:
            self.race.limit(now - self._zero)
            self._settle(max(now - self._zero, self.race.due, *(racer.pace.due for racer in self.race.racers)))

    def tick(self, now: int) -> None:
        if self._zero is None or self._over:
            return
        running = [runner for runner in self.visibility.runners if runner.racer.running]
        hurried = bool(running) and all(runner.seat.driver for runner in running) and now >= self._zero
        if hurried:
            self._zero -= _FAST_FORWARD[1]
            if not self.race.has_finisher:
                self.race.limit(now - self._zero + TIME_LIMIT)
        time = now - self._zero
        next_move = self._drive(running, time)
        beat = now >= self._beat_at
        if beat:
            self._beat_at = now + _BEAT
            self._limit_waiting(time)
        self._settle(time)
        if beat or len(running) != sum(racer.running for racer in self.race.racers):
            self._show_standings()
        if self.race.deadline != self._shown_deadline or (hurried and beat):
            self._shown_deadline = self.race.deadline
            self.visibility.tell_all(self._clock(now))
        if not self._over:
            soonest = now + _FAST_FORWARD[0] if hurried else self._zero + min(next_move, self.race.due)
            self.due = max(min(soonest, self._beat_at), now + 1)

    def _act(self, runner: RacerSight, now: int) -> int:
        """Note that a person acted, let all that was due happen first, and return the race time."""
        if self._zero is None:
            self.start_clock(now)
            self.visibility.tell_all(self._clock(now))
        if now >= self.due:
            self.tick(now)
        assert self._zero is not None
        runner.active_at = max(now - self._zero, 0)
        return now - self._zero

    def _drive(self, running: list[RacerSight], time: int) -> int:
        """Make the moves of bots and ghosts that are due, and return when the next is."""
        soonest = NEVER
        for runner in running:
            driver = runner.seat.driver
            while driver and runner.racer.running and driver.due <= time:
                due = driver.due
                self.visibility.moved(runner, self.race.move(runner.racer, driver.act(), due))
            if driver and runner.racer.running:
                soonest = min(soonest, driver.due)
        return soonest

    def _limit_waiting(self, time: int) -> None:
        """Nobody can hold a room: while others wait, idlers are retired and the race has a time limit."""
        if not any(map(_is_waiting, self.visibility.viewers.values())):
            return
        for runner in self.visibility.runners:
            # A dropped racer is not idle. Its seat is kept for a time of its own.
            if runner.racer.running and not runner.seat.driver and not runner.seat.away:
                self._check_idle(runner, time)
        if not self.race.has_finisher:
            perfect_run = len(self.race.course.way) * self.race.racers[0].pace.interval
            self.race.limit(max(time, 0) + max(NO_FINISHER_LIMIT, 10 * perfect_run))

    def _check_idle(self, runner: RacerSight, time: int) -> None:
        if runner.warned_at > runner.active_at:
            if time - runner.warned_at >= WARNING:
                self.race.retire(runner.racer)
        elif time - runner.active_at >= IDLE - WARNING:
            runner.warned_at = time
            text = f"Others are waiting: move within {WARNING // 1000} seconds, or you are out of this race."
            runner.seat.tell(m.Refused("idle", text))

    def _settle(self, time: int) -> None:
        arrived = self.race.tick(time)
        if not self._over and (arrived or self.race.over):
            self._over = self.race.over
            self._save([runner for runner in self.visibility.runners if runner.racer in arrived])
        if self._over:
            self.due = NEVER

    def _save(self, arrived: list[RacerSight]) -> None:
        replay = record(self.race, self._rules, [runner.seat.entrant for runner in self.visibility.runners])
        self._outbox.jobs.append(
            SaveRace(self._record_id, replay, self._over, partial(self._stored, arrived, self._over))
        )

    def _stored(self, arrived: list[RacerSight], over: bool, saved: SaveResult, now: int) -> None:
        for runner in arrived:
            runner.finish = m.Finished(self.race.place(runner.racer), runner.racer.time or 0)
            if runner.seat in self.visibility.viewers:
                runner.seat.tell(runner.finish)
                self.visibility.lift_fog(runner)
        self._show_standings()
        if over:
            self.file = saved.file
            self.results = self.visibility.results(saved)
            self.visibility.tell_all(self.results)
        self._on_stored(self, saved, now)

    def _show_standings(self) -> None:
        standings = self.visibility.standings()
        if standings != self._standings:
            self._standings = standings
            self.visibility.tell_all(standings)

    def _clock(self, now: int) -> m.Clock:
        deadline = None if self.race.deadline == LONGEST_RACE else max(self.race.deadline, 0)
        return m.Clock(None if self._zero is None else min(now - self._zero, LONGEST_RACE), deadline)


def _is_waiting(viewer: Viewer) -> bool:
    seat = viewer.seat
    racing = isinstance(viewer, RacerSight) and viewer.racer.running
    return seat.kind == "person" and seat.slot is not None and not seat.away and not racing
