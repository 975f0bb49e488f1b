"""A bot that someone has written: a Python file with a class `Bot`. Loading one runs its code."""

import reprlib
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Protocol

from mazerace.errors import BadInput
from mazerace.game.actions import Action
from mazerace.maze import Direction
from mazerace.protocol.race_view import RaceView

THINKING_LIMIT = 2  # seconds for one choice


class Chooser(Protocol):
    def choose(self, view: RaceView) -> Direction | Action: ...


class BadChoice(Exception):
    pass


class BotFile:
    """Raises BadInput if the file cannot be read. None of it runs until `new_bot`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._source = path.read_bytes()
        except OSError as error:
            raise BadInput(f"Cannot read {path}: {error.strerror}.") from error

    def new_bot(self) -> Chooser:
        """The whole file runs afresh, so nothing carries over from one race to the next. Raises whatever it does."""
        module = sys.modules["mazerace_bot"] = ModuleType("mazerace_bot")
        module.__file__ = str(self.path)
        if (folder := str(self.path.absolute().parent)) not in sys.path:
            sys.path.append(folder)  # So that it can import the files beside it.
        exec(compile(self._source, self.path, "exec"), vars(module))
        if not callable(getattr(getattr(module, "Bot", None), "choose", None)):
            raise BadChoice(f"{self.path} needs a class Bot, with a method choose(self, view).")
        bot: Chooser = module.Bot()
        return bot


def checked(choice: object) -> Direction | Action:
    """Raises BadChoice."""
    if type(choice) is Direction or type(choice) is Action:
        return choice
    raise BadChoice(f"choose() returned {reprlib.repr(choice)}, which is not a Direction or an Action.")


def describe(error: BaseException) -> str:
    """The bot's own traceback, without the frames that called it."""
    if isinstance(error, BadChoice):
        return str(error)
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith(("mazerace.", "mazerace_client.")):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()
