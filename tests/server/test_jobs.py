"""Par is worked out in spare time, and for all rooms in turn."""

import asyncio
from contextlib import asynccontextmanager

from mazerace.bots.par import Par
from mazerace.game.building import build_course
from mazerace.game.course import MazeSource
from mazerace.game.rules import Rules
from mazerace.protocol.messages import MAIN_ROOM
from mazerace.work import finish
from mazerace_client import folders
from mazerace_server.jobs import JobRunner
from mazerace_server.load import Load
from mazerace_server.rooms.outbox import WorkOutPar
from mazerace_server.rooms.rooms import Rooms
from mazerace_server.rooms.setup import Setup
from tests.support.online import eventually


def par_of(side):
    rules = Rules(size=(side, side))
    return WorkOutPar(Par(finish(build_course(MazeSource(seed=1), rules)), rules), done=lambda now: None)


@asynccontextmanager
async def working_out(*wanted, load=Load.QUIET):
    jobs = JobRunner(folders.records_file(), is_solo=False)
    jobs.rooms = rooms = Rooms(Setup(Rules(), MazeSource()), "", jobs)
    rooms.gauge.load = load
    for job in wanted:
        jobs.run(rooms.by_code[MAIN_ROOM], job)
    yield
    for job in wanted:
        job.par.stop()
    await jobs.close()


async def test_on_a_full_server_par_waits_only_until_its_race_is_over():
    job = par_of(5)
    async with working_out(job, load=Load.FULL):
        await asyncio.sleep(0.2)
        assert job.par.time is None
        job.is_overdue = True
        await eventually(lambda: job.par.time)


async def test_a_small_maze_does_not_wait_for_the_par_of_a_large_one():
    large, small = par_of(201), par_of(5)
    async with working_out(large, small):
        await eventually(lambda: small.par.time)
        assert not large.par.is_settled
