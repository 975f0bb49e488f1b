"""What a bot printed while the game had the terminal, kept to be read afterwards."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from mazerace.errors import BadInput
from mazerace.files import write_whole
from mazerace_client import folders

_LINES_KEPT = 10_000
_LONGEST_LINE = 1000


class PrintLog:
    def __init__(self, name: str) -> None:
        self._name = name
        self._lines = deque[str](maxlen=_LINES_KEPT)

    def add(self, line: str) -> None:
        self._lines.append(line[:_LONGEST_LINE])

    def last_words(self, most: int) -> Iterator[str]:
        """Its last lines. If there are more than `most`, all are saved in a file, in place of its last game's."""
        if len(self._lines) > most:
            yield f"{self._name} printed more than this. {self._save()}"
        elif self._lines:
            yield f"{self._name} printed:"
        yield from list(self._lines)[-most:]

    def _save(self) -> str:
        path = folders.bot_logs() / f"{self._name.replace('/', '-')}.txt"
        with suppress(OSError):  # The write will say what is wrong.
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            write_whole(path, "".join(f"{line}\n" for line in self._lines).encode())
        except BadInput as error:
            return str(error)
        return f"The rest is in {path}"
