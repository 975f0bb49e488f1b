"""A room's chat and notices, with the last lines kept for those whose link dropped."""

from collections import deque
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from mazerace.protocol.messages import Chat, Notice, Unsay
from mazerace_server.rooms.seating import Seat

KEPT_LINES = 100


class _Line(NamedTuple):
    report: Chat | Notice
    listeners: frozenset[int]
    member: str  # Whose it is, or whom it names.


class ChatLog:
    def __init__(self) -> None:
        self._lines: deque[_Line] = deque(maxlen=KEPT_LINES)
        self._numbers = count(1)

    def say(self, speaker: Seat | None, text: str, listeners: Iterable[Seat]) -> None:
        if speaker:
            self._add(Chat(next(self._numbers), speaker.name, speaker.slot, text), listeners, speaker.member)
        else:
            self._add(Chat(next(self._numbers), name="", slot=None, text=text), listeners, member="")

    def note(self, text: str, listeners: Iterable[Seat], about: Seat | None = None) -> None:
        self._add(Notice(next(self._numbers), text), listeners, about.member if about else "")

    def unsay(self, speaker: Seat, listeners: Iterable[Seat]) -> None:
        """Take all that someone has said, and every notice that names them, off the screens."""
        self._lines = deque((line for line in self._lines if line.member != speaker.member), maxlen=KEPT_LINES)
        for seat in listeners:
            seat.tell(self._still_said(seat))

    def repeat(self, seat: Seat) -> None:
        seat.tell(self._still_said(seat))
        for line in self._lines:
            if seat.id in line.listeners:
                seat.tell(line.report)

    def _still_said(self, seat: Seat) -> Unsay:
        return Unsay(keep=[line.report.number for line in self._lines if seat.id in line.listeners])

    def _add(self, report: Chat | Notice, listeners: Iterable[Seat], member: str) -> None:
        listeners = list(listeners)
        self._lines.append(_Line(report, frozenset(seat.id for seat in listeners), member))
        for seat in listeners:
            seat.tell(report)
