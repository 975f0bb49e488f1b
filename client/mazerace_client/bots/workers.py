"""Run the arena's races in a process for each core, so that a bot that hangs or crashes takes down only a worker."""

import multiprocessing
import os
import signal
import sys
import tempfile
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, NamedTuple, Self

from mazerace.bots.arena import Arena
from mazerace.bots.scores import RaceScore
from mazerace.errors import MazeraceError
from mazerace.replays.file import to_bytes
from mazerace_client.bots.watchdog import Watchdog, explain

MOST_HANGS = 3  # Each costs seconds, so a bot that has hung this often forfeits the rest.

_NOBODY = -1
_QUEUED = 4  # Races that a worker has in hand, so that it never waits for the next.


class Job(NamedTuple):
    """`absent` holds the contestants that forfeit, each with its fault."""

    number: int
    absent: dict[int, str]
    wants_replay: bool = False


class Done(NamedTuple):
    job: Job
    score: RaceScore
    replay: bytes


def _work(arena: Arena, pipe: Any, thinker: Any, report_path: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends the workers.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a bot prints must not spoil the JSON.
    with Path(report_path).open("w") as report, suppress(EOFError, OSError):
        watchdog = Watchdog(report)

        def thinking(bot: int) -> None:
            thinker.value = bot
            watchdog.reset()

        while True:
            job: Job = pipe.recv()
            race = arena.run(job.number, job.absent, thinking)
            watchdog.stop()
            thinker.value = _NOBODY
            sys.stdout.flush()
            score = RaceScore(race.outcomes, race.faults | job.absent, race.winner, race.shortest)
            pipe.send(Done(job, score, to_bytes(race.replay) if job.wants_replay else b""))


class _Worker:
    def __init__(self, arena: Arena, report: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.thinker = context.RawValue("i", _NOBODY)
        self.report = report
        self.jobs: deque[Job] = deque()
        self.process = context.Process(target=_work, args=(arena, far_end, self.thinker, str(report)), daemon=True)
        self.process.start()
        far_end.close()

    def give(self, job: Job) -> None:
        self.jobs.append(job)
        with suppress(OSError):  # If it has died, reading shows that.
            self.pipe.send(job)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers:
    """Use it with `with`. `file_names` are the contestants', to pick their frames out of a traceback."""

    def __init__(self, arena: Arena, file_names: list[str], count: int) -> None:
        self._arena, self._file_names, self._count = arena, file_names, count
        self._workers: list[_Worker] = []
        self._absent: dict[int, dict[int, str]] = {}

    def __enter__(self) -> Self:
        os.environ["PYTHONHASHSEED"] = "0"  # So that a bot that loops over a set of names does the same each run.
        self._folder = tempfile.TemporaryDirectory()
        self._workers = [_Worker(self._arena, Path(self._folder.name, str(n))) for n in range(self._count)]
        return self

    def __exit__(self, *exc_info: object) -> None:
        for worker in self._workers:
            worker.stop()
        self._folder.cleanup()

    def scores(self, races: int) -> Iterator[RaceScore]:
        """Each race in order, the same however the work is shared out."""
        hangs, forfeits, first = Counter[int](), dict[int, str](), 0
        while first < races:
            for done in self._in_order([Job(number, forfeits) for number in range(first, races)]):
                first += 1
                self._absent[done.job.number] = done.job.absent
                yield done.score
                hangs.update(done.job.absent.keys() - forfeits.keys())
                if out := {bot: why for bot, why in done.job.absent.items() if hangs[bot] == MOST_HANGS}:
                    hangs.update(out.keys())
                    forfeits = forfeits | out
                    self._replace_all()
                    break

    def replays(self, numbers: list[int]) -> Iterator[bytes]:
        """Of races that `scores` has given, by running them again."""
        return (done.replay for done in self._in_order([Job(n, self._absent[n], True) for n in numbers]))

    def _in_order(self, jobs: list[Job]) -> Iterator[Done]:
        waiting, finished = deque(jobs), dict[int, Done]()
        for job in jobs:
            while job.number not in finished:
                for worker in self._workers * _QUEUED:
                    if waiting and len(worker.jobs) < _QUEUED:
                        worker.give(waiting.popleft())
                ready = wait([worker.pipe for worker in self._workers if worker.jobs])
                for worker in [worker for worker in self._workers if worker.pipe in ready]:
                    try:
                        done: Done = worker.pipe.recv()
                        finished[worker.jobs.popleft().number] = done
                    except (EOFError, OSError):
                        waiting.extendleft(reversed(self._recover(worker)))
            yield finished.pop(job.number)

    def _recover(self, worker: _Worker) -> list[Job]:
        """Replace a dead worker. Returns its jobs, with the bot that killed it left out of the race that it was in."""
        worker.stop()
        if (bot := worker.thinker.value) == _NOBODY:
            raise MazeraceError("A process of the arena ended by itself: see above for why.")
        job, *rest = worker.jobs
        fault = explain(worker.report.read_text(errors="replace"), self._file_names[bot])
        self._workers[self._workers.index(worker)] = _Worker(self._arena, worker.report)
        return [job._replace(absent=job.absent | {bot: fault}), *rest]

    def _replace_all(self) -> None:
        for worker in self._workers:
            worker.stop()
        self._workers = [_Worker(self._arena, worker.report) for worker in self._workers]
