"""What a guest types, as prompt_toolkit's input. Its own pipe input takes a thread for each guest on Windows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from prompt_toolkit.input import DummyInput
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress


class GuestInput(DummyInput):
    def __init__(self) -> None:
        self._presses: list[KeyPress] = []
        self._parser = Vt100Parser(self._presses.append)
        self._ready: Callable[[], None] | None = None

    def send_text(self, text: str) -> None:
        self._parser.feed(text)
        if self._ready:
            self._ready()

    def read_keys(self) -> list[KeyPress]:
        presses = self._presses.copy()
        self._presses.clear()
        return presses

    def flush_keys(self) -> list[KeyPress]:
        self._parser.flush()
        return self.read_keys()

    @property
    def closed(self) -> bool:
        return False

    @contextmanager
    def attach(self, input_ready_callback: Callable[[], None]) -> Iterator[None]:
        self._ready = input_ready_callback
        try:
            input_ready_callback()
            yield
        finally:
            self._ready = None
