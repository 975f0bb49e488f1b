"""Run races of the arena one after another, with a process for each bot file."""

import os
import pickle
import signal
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from typing import IO, Any

from msgspec import Struct

from mazerace.bots.arena import Arena, Contestant, RaceScore
from mazerace.bots.bot_file import BotFile
from mazerace.bots.built_in import LEVELS
from mazerace.bots.local_bot import LocalBot
from mazerace.errors import MazeraceError
from mazerace.game.course import MazeSource
from mazerace.game.rules import Rules
from mazerace.replays.replay import Replay
from mazerace_client.bots.bot_main import run_bot
from mazerace_client.bots.bot_process import BotProcess, TimeLimits
from mazerace_client.bots.entries import Entry
from mazerace_client.bots.forked_process import ForkedProcess, fork_several
from mazerace_client.bots.pipe import Pipe

LINES_KEPT = 5  # of what a bot printed in a race


class Contest(Struct, frozen=True):
    entries: Sequence[Entry]
    rules: Rules
    seed: int
    sources: Sequence[MazeSource]
    limits: TimeLimits


class Job(Struct, frozen=True):
    """`forfeits` holds the bots that are out of the contest, each with the reason."""

    number: int
    forfeits: dict[int, str]


class RaceResult(Struct, frozen=True):
    """`stopped` are the bots whose process hung or crashed, and `printed` has each bot's last lines."""

    job: Job
    score: RaceScore
    replay: Replay
    stopped: list[int]
    printed: dict[int, list[str]]


class Referee:
    """It asks one bot at a time, so that no bot is kept waiting, and charged for it, while a rival thinks."""

    def __init__(self, contest: Contest, terminal: IO[Any] | None = None, forked: Sequence[ForkedProcess] = ()) -> None:
        self._processes: dict[int, BotProcess] = {}
        contestants, spare = [], iter(forked)
        for index, entry in enumerate(contest.entries):
            if isinstance(entry.bot, BotFile):
                self._processes[index] = process = BotProcess(entry.bot, contest.limits, terminal, next(spare, None))
                contestants.append(Contestant(name=entry.name, enter=process.enter, copy=entry.copy))
            else:
                enter = partial(LocalBot, LEVELS[entry.bot])
                contestants.append(Contestant(name=entry.name, enter=enter, copy=entry.copy))
        self._arena = Arena(contestants, rules=contest.rules, seed=contest.seed, sources=contest.sources)

    def run(self, job: Job) -> RaceResult:
        """Raises MazeraceError."""
        race = self._arena.run(job.number, job.forfeits)
        racing = {bot: process for bot, process in self._processes.items() if bot not in job.forfeits}
        return RaceResult(
            job=job,
            score=RaceScore(outcomes=race.outcomes, faults=race.faults, shortest=race.shortest),
            replay=race.replay,
            stopped=[bot for bot, process in racing.items() if not process.is_running],
            printed={bot: lines[-LINES_KEPT:] for bot, process in racing.items() if (lines := process.printed())},
        )

    def close(self) -> None:
        for process in self._processes.values():
            process.close()


def run_referee(pipe: Pipe, core: int, files: int) -> None:
    """In a process of its own: be given a contest with this many bot files, and then answer each job."""
    if sys.platform == "linux":
        # The bots inherit this. Handing a turn to a process on the same core takes a quarter of the time.
        os.sched_setaffinity(0, {core})
    forked = fork_several(run_bot, files)  # The contest is read afterwards, so no copy holds its seed or its mazes.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that it ends its bots on the way out.
    with suppress(EOFError), closing(Referee(pickle.loads(pipe.receive()), forked=forked)) as referee:
        while True:
            try:
                pipe.send(pickle.dumps(referee.run(pickle.loads(pipe.receive()))))
            except MazeraceError as error:
                pipe.send(pickle.dumps(error))
