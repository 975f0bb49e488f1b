"""The bots that a command names, each with a name of its own that does not depend on their order."""

import glob
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from mazerace.bots.bot_file import BotFile
from mazerace.bots.built_in import LEVELS
from mazerace.errors import BadInput
from mazerace.game.rules import BotLevel
from mazerace.text import tidy
from mazerace_client.typed_paths import from_home


class Entry(Struct, frozen=True):
    """`copy` counts the times that the same bot was named before."""

    name: str
    bot: BotFile | BotLevel
    copy: int = 0


def read_entries(arguments: Sequence[str]) -> list[Entry]:
    """Built-in bots and files, in the order given. Raises BadInput."""
    levels: dict[str, BotLevel] = {level: level for level in LEVELS}
    bots: list[BotFile | BotLevel] = []
    for argument in arguments:
        if argument in levels:
            bots.append(levels[argument])
        elif Path(argument).suffix or "*" in argument or os.path.lexists(argument):
            bots += read_files([argument])
        else:
            known = ", ".join(levels)
            raise BadInput(f"There is no bot called {argument}: name a file, such as {argument}.py, or {known}.")
    return named(bots)


def read_files(arguments: Sequence[str]) -> list[BotFile]:
    """A * stands for any letters, since cmd and PowerShell leave that to the program. Raises BadInput."""
    paths = []
    for argument in map(from_home, arguments):
        pattern = "*".join(map(glob.escape, argument.split("*")))
        matches = [] if os.path.lexists(argument) else sorted(glob.glob(pattern))  # noqa: PTH207 (It may be absolute.)
        paths += matches or [argument]
    return [BotFile(Path(path)) for path in paths]


def named(bots: Sequence[BotFile | BotLevel]) -> list[Entry]:
    """A file goes by its name, with as many of its folders as tell it from the others of that name."""
    places = [_place(bot) for bot in bots]
    wanted = {place: _short_name(place, set(places)) for place in places}
    names: dict[int, str] = {}
    # First of each name come the bots that no number tells apart, so that a number never takes another's own name.
    for index in sorted(range(len(bots)), key=lambda index: places[index]):
        if (name := wanted[places[index]]) not in names.values():
            names[index] = name
    for index in sorted(set(range(len(bots))) - names.keys(), key=lambda index: (places[index], index)):
        numbered = (f"{wanted[places[index]]} {number}" for number in range(2, len(bots) + 2))
        names[index] = next(name for name in numbered if name not in names.values())
    entries, copies = [], Counter[tuple[str, ...]]()
    for index, bot in enumerate(bots):
        entries.append(Entry(name=names[index], bot=bot, copy=copies[places[index]]))
        copies[places[index]] += 1
    return entries


def _place(bot: BotFile | BotLevel) -> tuple[str, ...]:
    """The folders and name of a file, or the name of a built-in bot."""
    return Path(os.path.abspath(bot.path)).parts[1:] if isinstance(bot, BotFile) else (bot,)  # noqa: PTH100


def _short_name(place: tuple[str, ...], places: set[tuple[str, ...]]) -> str:
    def name(place: tuple[str, ...], parts: int) -> str:
        *folders, file = place[-parts:]
        return tidy("/".join([*folders, Path(file).stem])) or "bot"

    others = [other for other in places if other[:-1] != place[:-1]]
    parts = 1
    while parts < len(place) and any(name(other, parts) == name(place, parts) for other in others):
        parts += 1
    return name(place, parts)
