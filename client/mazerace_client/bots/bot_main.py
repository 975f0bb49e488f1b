"""What runs in a bot file's own process. It is sent a racer's reports, so the maze is nowhere in its memory."""

import io
import os
import pickle
import sys
import threading
import traceback
from contextlib import suppress
from time import sleep
from typing import TextIO

import msgspec

from mazerace.bots.bot_file import BotFile
from mazerace.bots.local_bot import Chooser, LocalBot, is_ours
from mazerace.bots.turns import BotFault
from mazerace.text import printable
from mazerace_client.bots.bot_messages import Answer, Fault, NewRace, Question, Ready, StillThinking, Turn
from mazerace_client.bots.pipe import Pipe
from mazerace_client.bots.seeding import Seeding

_SAY_WHERE_EVERY = 0.25  # seconds
_LONGEST_FAULT = 10_000  # characters


def run_bot(pipe: Pipe) -> None:
    sys.stdout, sys.stderr = _as_plain_text(sys.stdout), _as_plain_text(sys.stderr)
    with suppress(EOFError, KeyboardInterrupt):
        _Answerer(pickle.loads(pipe.receive()), pipe).answer_all()


class _Answerer:
    _bot: LocalBot

    def __init__(self, file: BotFile, pipe: Pipe) -> None:
        self._file = file
        self._pipe = pipe
        self._sending = threading.Lock()
        self._seeding = Seeding()
        self._question: Question | None = None  # The one that is being thought about.

    def answer_all(self) -> None:
        """Until the pipe closes, which is raised."""
        decode = msgspec.msgpack.Decoder(Question).decode
        threading.Thread(target=self._say_where_it_is_slow, daemon=True).start()
        self._send(Ready())
        while True:
            self._question = question = decode(self._pipe.receive())
            answer: Answer
            try:
                answer = self._choose(question) if isinstance(question, Turn) else self._begin(question)
            except BotFault as fault:
                answer = Fault(_sendable(str(fault)))
            self._question = None
            self._send(answer)

    def _begin(self, race: NewRace) -> Ready:
        self._bot = LocalBot(self._new_bot, race.seed)
        return Ready()

    def _new_bot(self, seed: int) -> Chooser:
        self._seeding.seed(seed)
        return self._file.new_bot()

    def _choose(self, turn: Turn) -> int:
        turn.tell(self._bot)
        return self._bot.choose()

    def _send(self, answer: Answer) -> None:
        with self._sending:
            self._pipe.send(msgspec.msgpack.encode(answer))

    def _say_where_it_is_slow(self) -> None:
        while True:
            before = self._question
            sleep(_SAY_WHERE_EVERY)
            if before is not None and before is self._question:
                try:
                    self._send(StillThinking(_sendable(_where_the_bot_is())))
                except EOFError:
                    os._exit(1)  # Nobody is left to end a bot that hangs.


def _where_the_bot_is() -> str:
    frames = list(traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0]))[:-1]
    own = [(frame, line) for frame, line in reversed(frames) if not is_ours(frame.f_globals.get("__name__", ""))]
    return "".join(["Traceback (most recent call last):\n", *traceback.StackSummary.extract(own).format()])


def _sendable(text: str) -> str:
    return text[-_LONGEST_FAULT:].encode(errors="replace").decode()


class _PlainText(io.TextIOWrapper):
    def write(self, text: str) -> int:
        super().write("\n".join(printable(line.expandtabs()) for line in text.split("\n")))
        return len(text)


def _as_plain_text(stream: TextIO) -> io.TextIOWrapper:
    """Nothing is held back, so what a bot printed is there to read even if it has to be killed."""
    encoding = stream.encoding if stream.isatty() else "utf-8"
    return _PlainText(stream.buffer, encoding=encoding, errors="replace", write_through=True)
