"""A bot that races in this process."""

import reprlib
import traceback
from collections.abc import Callable
from typing import Protocol

from mazerace.bots.turns import BotFault
from mazerace.game.actions import Action
from mazerace.maze import Direction
from mazerace.protocol.race_view import RaceView, RaceViewer


class Chooser(Protocol):
    def choose(self, view: RaceView) -> Direction | Action: ...


class LocalBot(RaceViewer):
    """One bot in one race. `new_bot` is given the seed for its luck. Whatever the bot raises becomes a BotFault."""

    def __init__(self, new_bot: Callable[[int], Chooser], seed: int) -> None:
        try:
            self._bot = new_bot(seed)
        except (Exception, SystemExit) as error:
            raise BotFault(_describe(error)) from error

    def choose(self) -> int:
        try:
            choice: object = self._bot.choose(self.view)
        except (Exception, SystemExit) as error:
            raise BotFault(_describe(error)) from error
        if type(choice) is Direction or type(choice) is Action:
            return choice
        raise BotFault(f"choose() returned {reprlib.repr(choice)}, which is not a Direction or an Action.")


def is_ours(module_name: str) -> bool:
    """Whether code in this module is Mazerace's own, and so no part of a bot's traceback."""
    return module_name.startswith(("mazerace.", "mazerace_client."))


def _describe(error: BaseException) -> str:
    """The bot's own traceback, without the frames that called it."""
    if isinstance(error, BotFault):
        return str(error)
    if type(error).__module__ == "bdb":
        return "You left the debugger."
    frames = error.__traceback__
    while frames and is_ours(frames.tb_frame.f_globals.get("__name__", "")):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()
