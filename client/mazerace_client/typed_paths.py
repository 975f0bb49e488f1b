"""Paths that no shell has expanded."""

import os
import shlex
from contextlib import suppress

from mazerace.text import shared_start


def from_home(path: str) -> str:
    """With ~ as the home folder, which cmd and PowerShell leave to the program."""
    return os.path.expanduser(path)  # noqa: PTH111 (Path's own raises for an unknown user.)


def dragged_in(text: str) -> str:
    """The file that was typed or dragged into the game. Terminals quote it, or put backslashes in it, for a shell."""
    plain = from_home(text.strip().strip("'\""))
    with suppress(ValueError):
        (word,) = shlex.split(text)
        if not os.path.exists(plain) and os.path.exists(from_home(word)):  # noqa: PTH110 (Path's own may raise.)
            return from_home(word)
    return plain


def completed(typed: str) -> str:
    """What every file that begins like this goes on with."""
    from prompt_toolkit.completion import CompleteEvent, PathCompleter
    from prompt_toolkit.document import Document

    options = list(PathCompleter(expanduser=True).get_completions(Document(typed), CompleteEvent()))
    is_folder = len(options) == 1 and options[0].display_text.endswith("/")
    common = shared_start([option.text for option in options])
    return common + os.sep if is_folder else common
