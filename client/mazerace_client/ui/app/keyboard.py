"""A terminal's input, handed over as whole keys and never to prompt_toolkit's own bindings."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyPress

from mazerace_client.ui.app.key_decoder import KeyDecoder
from mazerace_client.ui.app.key_events import Decoded


class Keyboard(Input):
    def __init__(self, source: Input, take: Callable[[Decoded], None]) -> None:
        self._source, self._take = source, take
        self._decoder = KeyDecoder()

    def read_keys(self) -> list[KeyPress]:
        for decoded in self._decoder.feed(self._source.read_keys()):
            self._take(decoded)
        return []

    def flush_keys(self) -> list[KeyPress]:
        for decoded in (*self._decoder.feed(self._source.flush_keys()), *self._decoder.flush()):
            self._take(decoded)
        return []

    @property
    def closed(self) -> bool:
        return self._source.closed

    def fileno(self) -> int:
        return self._source.fileno()

    def typeahead_hash(self) -> str:
        return "mazerace"  # prompt_toolkit keeps an entry for each hash for ever, and is given no keys to put in it.

    def raw_mode(self) -> AbstractContextManager[None]:
        return self._source.raw_mode()

    def cooked_mode(self) -> AbstractContextManager[None]:
        return self._source.cooked_mode()

    def attach(self, input_ready_callback: Callable[[], None]) -> AbstractContextManager[None]:
        return self._source.attach(input_ready_callback)

    def detach(self) -> AbstractContextManager[None]:
        return self._source.detach()
