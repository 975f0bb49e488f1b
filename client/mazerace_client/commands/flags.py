"""Give a command several flags with one decorator."""

from collections.abc import Callable
from typing import Any

type Command = Callable[..., Any]
type Flag = Callable[[Command], Command]


def together(*flags: Flag) -> Flag:
    def decorate(command: Command) -> Command:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return decorate
