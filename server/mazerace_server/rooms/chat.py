"""A room's chat, with the last lines kept for those whose link dropped."""

from collections import deque
from collections.abc import Iterable
from itertools import count

from mazerace.protocol.messages import Chat
from mazerace_server.rooms.seating import Seat

KEPT_LINES = 100


class ChatLog:
    def __init__(self) -> None:
        self._lines: deque[tuple[Chat, frozenset[int]]] = deque(maxlen=KEPT_LINES)
        self._numbers = count(1)

    def say(self, speaker: Seat | None, text: str, listeners: Iterable[Seat]) -> None:
        name, slot = (speaker.name, speaker.slot) if speaker else ("", None)
        line = Chat(next(self._numbers), name, slot, text)
        listeners = list(listeners)
        self._lines.append((line, frozenset(seat.id for seat in listeners)))
        for seat in listeners:
            seat.tell(line)

    def repeat(self, seat: Seat) -> None:
        for line, listeners in self._lines:
            if seat.id in listeners:
                seat.tell(line)
