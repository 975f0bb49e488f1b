"""The hall's slow work, on the event loop: timers, making mazes, and the records."""

import asyncio
import time
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from mazerace.course import Course
from mazerace.errors import MazeraceError
from mazerace.messages import MAIN_ROOM
from mazerace.work import Work
from mazerace_server import clock, limits
from mazerace_server.events import Keep, Lay, Receipt
from mazerace_server.hall import Hall, Member
from mazerace_server.recorder import Recorder
from mazerace_server.room import Room

_TURN = 0.0002  # Seconds of making mazes before the rooms are served again.
_RECORDS_PAUSE = 0.02


class Backstage:
    hall: Hall

    def __init__(self, records: Path) -> None:
        self.recorder = Recorder(records)
        self._timers: dict[Room, asyncio.TimerHandle] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._small_mazes, self._large_mazes = asyncio.Lock(), asyncio.Lock()
        self._unstored = 0
        self._reading: set[Member] = set()

    def wake(self, room: Room, at: int) -> None:
        if timer := self._timers.pop(room, None):
            timer.cancel()
        if at != clock.NEVER:
            self._timers[room] = asyncio.get_running_loop().call_later((at - clock.now()) / 1000, self._tick, room, at)

    def run(self, room: Room, job: Lay | Keep) -> None:
        self._spawn(self._lay(room, job) if isinstance(job, Lay) else self._keep(room, job, self.recorder.keep(job)))

    def send_records(self, member: Member) -> None:
        if member not in self._reading:
            self._reading.add(member)
            self._spawn(self._send_records(member))

    async def close(self) -> None:
        """Wait for what is being stored."""
        while self._tasks:
            await asyncio.wait(self._tasks)
        for timer in self._timers.values():
            timer.cancel()
        await self.recorder.close()

    def _spawn(self, coroutine: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _tick(self, room: Room, at: int) -> None:
        del self._timers[room]
        if (now := clock.now()) < at:  # Timers are rounded, and may fire a little early.
            self.wake(room, at)
        else:
            self.hall.act(room, now, room.tick)

    async def _lay(self, room: Room, job: Lay) -> None:
        """Mazes queue, the small apart from the large, so no move waits longer however many are asked for."""
        outcome: Course | Exception | None = None
        async with self._large_mazes if job.squares > limits.LARGE_MAZE else self._small_mazes:
            # Races that began faster than they could be stored would pile up, and every finish would wait behind them.
            while job.wanted and self._unstored >= limits.UNSTORED:
                await asyncio.sleep(_RECORDS_PAUSE)
            while job.wanted and (outcome := _take_turn(job.work)) is None:
                await asyncio.sleep(0)

        def deliver(now: int) -> None:
            if isinstance(outcome, Course | MazeraceError):
                job.done(outcome, now)
            elif outcome:
                raise outcome

        if job.wanted:
            self.hall.act(room, clock.now(), deliver)

    async def _keep(self, room: Room, job: Keep, storing: asyncio.Future[Receipt]) -> None:
        self._unstored += 1
        await asyncio.wait([storing])
        self._unstored -= 1
        self.hall.act(room, clock.now(), lambda now: job.done(storing.result(), now))

    async def _send_records(self, member: Member) -> None:
        room, name = (
            (member.place[0], member.place[1].name) if member.place else (self.hall.rooms[MAIN_ROOM], member.name)
        )
        try:
            member.send(await self.recorder.page(name, room.rules, room.choice))
        finally:
            self._reading.discard(member)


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
