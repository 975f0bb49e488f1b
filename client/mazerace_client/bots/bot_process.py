"""A bot file in a process of its own, which is told only what its racer is told, and is held to time."""

import math
import os
import pickle
import tempfile
from typing import IO, Any, Self

import msgspec
from msgspec import Struct

from mazerace.bots.bot_file import BotFile
from mazerace.bots.turns import BotFault
from mazerace.errors import MazeraceError
from mazerace.protocol.messages import Report
from mazerace.text import printable
from mazerace_client.bots.bot_main import run_bot
from mazerace_client.bots.bot_messages import Answer, Fault, NewRace, Question, StillThinking, next_turn
from mazerace_client.bots.forked_process import ForkedProcess
from mazerace_client.bots.piped_process import PipedProcess
from mazerace_client.bots.watchdog import Process, the_watchdog

_MOST_PRINTED = 2**16  # bytes that are kept of what a bot prints between two looks

_decode = msgspec.msgpack.Decoder(Answer).decode


class TimeLimits(Struct, frozen=True):
    """In seconds. `start` is for running the file and making its bot."""

    move: float = 2
    start: float = 10
    race: float = math.inf


NO_LIMITS = TimeLimits(move=math.inf, start=math.inf, race=math.inf)


class BotProcess:
    """`enter` starts a race, `hear` keeps its reports, and `choose` hands them over. A dead process is replaced.

    With a `terminal`, the bot prints there and can read the keyboard. Otherwise what it prints is kept for `printed`.
    A process that has been `forked` for it is the first that it uses.
    """

    def __init__(
        self, file: BotFile, limits: TimeLimits, terminal: IO[Any] | None = None, forked: ForkedProcess | None = None
    ) -> None:
        self._file = file
        self._limits = limits
        self._terminal = terminal
        self._forked = forked
        self._output = forked.output if forked else tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (See `close`.)
        self._process: Process | None = None
        self._watchdog = the_watchdog()
        self._unsent: list[Report] = []
        self._rivals: dict[int, int] = {}
        self.hear = self._unsent.append
        self._time_left = limits.race
        self._has_run_file = False
        self._over_move_limit = f"It thought for over {limits.move:g} seconds about one move."
        self._over_budget = f"It thought for over {limits.race:g} seconds in one race, which is its whole budget."

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def _start(self) -> Process:
        """None of the bot's code runs yet, so this takes none of its time. Raises MazeraceError."""
        if self._process:
            return self._process
        forked, self._forked = self._forked, None
        try:
            self._process = process = forked or PipedProcess(
                run_bot, output=self._terminal or self._output, shares_terminal=bool(self._terminal)
            )
            process.pipe.send(pickle.dumps(self._file))
            process.pipe.receive()
        except (EOFError, OSError) as error:
            self._stop()
            why = "".join(self.printed()[-1:]) or str(error) or "it ended"
            raise MazeraceError(f"A process for {self._file.path} could not start: {why}.") from error
        self._has_run_file = False
        return process

    def enter(self, seed: int) -> Self:
        """Raises BotFault."""
        self._start()
        seconds = self._limits.start
        self._time_left = self._limits.race
        self._ask(NewRace(seed), seconds, f"It took over {seconds:g} seconds to start.")
        if not self._has_run_file:  # Importing a large library is slow only once, and no race should pay for that.
            self._has_run_file, self._time_left = True, self._limits.race
        return self

    def choose(self) -> int:
        """Another thread may call `hear` meanwhile. Raises BotFault."""
        reports = self._unsent.copy()
        del self._unsent[: len(reports)]
        turn = next_turn(reports, self._rivals)
        if self._time_left < self._limits.move:
            choice = self._ask(turn, self._time_left, self._over_budget)
        else:
            choice = self._ask(turn, self._limits.move, self._over_move_limit)
        if not isinstance(choice, int):
            raise BotFault("It answered out of turn.")
        return choice

    def printed(self) -> list[str]:
        """The lines that it has printed since the last call, or the last of them if there were very many."""
        if not (length := self._output.seek(0, os.SEEK_END)):
            return []
        self._output.seek(max(length - _MOST_PRINTED, 0))
        text = self._output.read(_MOST_PRINTED).decode(errors="replace")
        self._output.seek(0)
        self._output.truncate()
        return [printable(line) for line in text.splitlines()]

    def kill(self) -> None:
        """Any thread may call this. One that is waiting for the bot then gets a BotFault."""
        if process := self._process:
            process.kill()

    def close(self) -> None:
        self._stop()
        if self._forked:
            self._forked.stop()
        self._output.close()

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.stop()

    def _ask(self, question: Question, seconds: float, too_slow: str) -> Answer:
        process, clock, deadlines = self._start(), self._watchdog.clock, self._watchdog.deadlines
        message, where = msgspec.msgpack.encode(question), ""
        answer: Answer | None
        began = clock.now()
        deadlines[process] = began + seconds
        try:
            process.pipe.send(message)
            while type(answer := _decode(process.pipe.receive())) is StillThinking:
                where = answer.traceback
        except EOFError, msgspec.DecodeError:
            answer = None
        finally:
            del deadlines[process]
        taken = clock.now() - began
        self._time_left -= taken
        if answer is None or taken > seconds:
            self._stop()
            raise BotFault(where + (too_slow if taken > seconds else "It ended its own process, or crashed."))
        if type(answer) is Fault:
            raise BotFault(answer.text)
        return answer
