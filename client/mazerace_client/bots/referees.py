"""Share the arena's races out among a referee for each core, with the same results however they are shared."""

import os
import pickle
import queue
import sys
import threading
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Self

from mazerace.bots.bot_file import BotFile
from mazerace.errors import MazeraceError
from mazerace_client.bots.piped_process import PipedProcess
from mazerace_client.bots.referee import Contest, Job, RaceResult, run_referee

MOST_STOPS = 3  # Each costs seconds, so a bot that has hung or crashed this often forfeits the rest.

_MOST_PROCESSES = 128  # Each referee has one for each file, of up to 20 MB.
_LONGEST_QUIET = 0.2  # seconds
_STOP_WITHIN = 2  # seconds


class Referees:
    """Use it with `with`."""

    def __init__(self, contest: Contest, races: int) -> None:
        self._contest = contest
        self._races = races
        self._referees: list[PipedProcess] = []
        self._answers = queue.SimpleQueue[tuple[PipedProcess, RaceResult | MazeraceError]]()

    def __enter__(self) -> Self:
        files = sum(isinstance(entry.bot, BotFile) for entry in self._contest.entries)
        for core in _cores()[: min(self._races, _MOST_PROCESSES // (files + 1))]:
            self._referees.append(referee := PipedProcess(run_referee, core, files))
            _send(referee, self._contest)
            threading.Thread(target=self._listen, args=[referee], daemon=True).start()
        return self

    def __exit__(self, *exc_info: object) -> None:
        for referee in self._referees:
            referee.ask_to_stop()
        for referee in self._referees:
            referee.stop(within=_STOP_WITHIN)

    def results(self) -> Iterator[RaceResult | None]:
        """Each race in order, and None whenever a moment passes without one. Raises MazeraceError."""
        waiting, idle = deque(range(self._races)), list(self._referees)
        finished: dict[int, RaceResult] = {}
        forfeits: dict[int, str] = {}
        stops = Counter[int]()
        for number in range(self._races):
            # A race that began before an earlier one put a bot out is run again without that bot.
            while (result := finished.pop(number, None)) is None or result.job.forfeits != forfeits:
                if result:
                    waiting.appendleft(number)
                while idle and waiting:
                    _send(idle.pop(), Job(number=waiting.popleft(), forfeits=forfeits))
                try:
                    referee, answer = self._answers.get(timeout=_LONGEST_QUIET)
                except queue.Empty:
                    yield None
                    continue
                if isinstance(answer, MazeraceError):
                    raise answer
                idle.append(referee)
                finished[answer.job.number] = answer
            stops.update(result.stopped)
            forfeits = forfeits | {bot: result.score.faults[bot] for bot in result.stopped if stops[bot] == MOST_STOPS}
            yield result

    def _listen(self, referee: PipedProcess) -> None:
        with suppress(EOFError):
            while True:
                self._answers.put((referee, pickle.loads(referee.pipe.receive())))
        self._answers.put((referee, MazeraceError("A process of the arena ended by itself: see above for why.")))


def _send(referee: PipedProcess, value: object) -> None:
    with suppress(EOFError):  # If it has died, listening to it shows that.
        referee.pipe.send(pickle.dumps(value))


def _cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))
