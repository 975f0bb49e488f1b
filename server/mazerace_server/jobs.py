"""The rooms' slow work, on the event loop: timers, making mazes, par, and the records."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from mazerace import clock
from mazerace.errors import MazeraceError
from mazerace.game.course import Course
from mazerace.protocol.messages import MAIN_ROOM
from mazerace.work import Work
from mazerace_server import limits
from mazerace_server.load import Load
from mazerace_server.records.recorder import Recorder
from mazerace_server.records.saving import SaveRace, SaveResult
from mazerace_server.rooms.outbox import BuildMaze, SlowJob, WorkOutPar
from mazerace_server.rooms.room import Room
from mazerace_server.rooms.rooms import Rooms
from mazerace_server.rooms.session import Session

_TURN = 0.0002  # Seconds spent on a maze before the rooms are served again.
_PAR_TURN = 0.001
_PAUSE = 0.02  # Seconds between looks at whether work that is put off can go on.
_ROOM_SHARE = 0.2  # Of a core. A room whose bots think hard is woken less often, which slows its hurrying.
_LONGEST_REST = 100


class JobRunner:
    rooms: Rooms

    def __init__(self, records: Path, is_solo: bool) -> None:
        self.recorder = Recorder(records, is_solo)
        self._timers: dict[Room, asyncio.TimerHandle] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._small_mazes, self._large_mazes = asyncio.Lock(), asyncio.Lock()
        self._spare_time, self._overdue = asyncio.Lock(), asyncio.Lock()
        self._unstored = 0
        self._reading: set[Session] = set()

    def wake(self, room: Room, at: int) -> None:
        if timer := self._timers.pop(room, None):
            timer.cancel()
        if at != clock.NEVER:
            self._timers[room] = asyncio.get_running_loop().call_later((at - clock.now()) / 1000, self._tick, room, at)

    def remind(self, at: int) -> None:
        loop = asyncio.get_running_loop()
        loop.call_later((at - clock.now()) / 1000, lambda: self.rooms.delivery.send_overdue(clock.now()))

    def is_turn_over(self, began: int) -> bool:
        return clock.now() - began >= limits.LONGEST_TURN

    def today(self) -> str:
        return clock.today()

    def run(self, room: Room, job: SlowJob) -> None:
        match job:
            case BuildMaze():
                self._spawn(self._build(room, job))
            case SaveRace():
                self._spawn(self._save(room, job, self.recorder.save(job)))
            case WorkOutPar():
                self._spawn(self._work_out(room, job))

    def send_records(self, session: Session) -> None:
        if session not in self._reading:
            self._reading.add(session)
            self._spawn(self._send_records(session))

    async def close(self, ended_evening: str = "") -> None:
        """Wait for what is being stored, and for the par of races that have been finished."""
        while self._tasks:
            await asyncio.wait(self._tasks)
        for timer in self._timers.values():
            timer.cancel()
        await self.recorder.close(ended_evening)

    def _spawn(self, coroutine: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (fault := task.exception()):
            logging.getLogger("mazerace").error("A fault ended a job.", exc_info=fault)

    def _tick(self, room: Room, at: int) -> None:
        del self._timers[room]
        if (now := clock.now()) < at:  # Timers are rounded, and may fire a little early.
            self.wake(room, at)
        else:
            began = time.perf_counter()
            self.rooms.act(room, now, room.tick)
            rest = min(int(1000 * (time.perf_counter() - began) / _ROOM_SHARE), _LONGEST_REST)
            if room in self._timers and room.due < now + rest:
                self.wake(room, now + rest)

    async def _build(self, room: Room, job: BuildMaze) -> None:
        """One small and one large maze are built at a time, so a queue of them does not delay moves."""
        outcome: Course | Exception | None = None
        async with self._large_mazes if job.squares > limits.LARGE_MAZE else self._small_mazes:
            # Races that began faster than they could be stored would pile up, and every finish would wait behind them.
            while job.wanted and self._unstored >= limits.UNSTORED:
                await asyncio.sleep(_PAUSE)
            while job.wanted and (outcome := _take_turn(job.work)) is None:
                await asyncio.sleep(0)

        def deliver(now: int) -> None:
            if isinstance(outcome, Course | MazeraceError):
                job.done(outcome, now)
            elif outcome:
                raise outcome

        if job.wanted:
            self.rooms.act(room, clock.now(), deliver)

    async def _work_out(self, room: Room, job: WorkOutPar) -> None:
        """Rooms take turns, and all rest after each, so no number of races under way takes more than par's share."""
        while not (job.par.is_settled or job.is_overdue):
            async with self._spare_time:
                if self.rooms.gauge.load is Load.FULL:
                    await asyncio.sleep(_PAUSE)
                else:
                    await asyncio.sleep(_take_par_turn(job) * (100 / limits.PAR_SHARE - 1))
        while not job.par.is_settled:
            async with self._overdue:
                await asyncio.sleep(_take_par_turn(job))
        self.rooms.act(room, clock.now(), job.done)

    async def _save(self, room: Room, job: SaveRace, storing: asyncio.Future[SaveResult]) -> None:
        self._unstored += 1
        await asyncio.wait([storing])
        self._unstored -= 1
        self.rooms.act(room, clock.now(), lambda now: job.done(storing.result(), now))

    async def _send_records(self, session: Session) -> None:
        room, name = (
            (session.place[0], session.place[1].name)
            if session.place
            else (self.rooms.by_code[MAIN_ROOM], session.person.name)
        )
        try:
            session.send(await self.recorder.page(name, room.match.rules, room.match.source))
        finally:
            self._reading.discard(session)


def _take_turn(work: Work[Course]) -> Course | Exception | None:
    """What came of the work, or None if there is more to do."""
    until = time.perf_counter() + _TURN
    try:
        next(work)
        while time.perf_counter() < until:
            next(work)
    except StopIteration as stop:
        course: Course = stop.value
        return course
    except Exception as error:
        return error
    return None


def _take_par_turn(job: WorkOutPar) -> float:
    """Returns the seconds that it took."""
    began = time.perf_counter()
    job.par.work(1, lambda: time.perf_counter() > began + _PAR_TURN)
    return time.perf_counter() - began
