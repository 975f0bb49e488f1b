"""A room's chat and notices, with the last lines kept for those whose link dropped."""

from collections import deque
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from mazerace.protocol.messages import Chat, Notice, Unsay
from mazerace_server.rooms.seating import Person, Seat

KEPT_LINES = 100


class _Line(NamedTuple):
    report: Chat | Notice
    listeners: frozenset[int]
    person: Person | None  # Whose it is, or whom it names.

    def is_of(self, seat: Seat) -> bool:
        return self.person is not None and seat.person is not None and self.person.is_same_account(seat.person)


class ChatLog:
    def __init__(self) -> None:
        self._lines: deque[_Line] = deque(maxlen=KEPT_LINES)
        self._numbers = count(1)

    def say(self, speaker: Seat | None, text: str, listeners: Iterable[Seat]) -> None:
        if speaker:
            self._add(Chat(next(self._numbers), speaker.name, speaker.slot, text), listeners, speaker.person)
        else:
            self._add(Chat(next(self._numbers), name="", slot=None, text=text), listeners, person=None)

    def note(self, text: str, listeners: Iterable[Seat], about: Seat | None = None) -> None:
        self._add(Notice(next(self._numbers), text), listeners, about.person if about else None)

    def unsay(self, speaker: Seat, listeners: Iterable[Seat]) -> None:
        """Take all that someone has said, and every notice that names them, off the screens."""
        self._lines = deque((line for line in self._lines if not line.is_of(speaker)), maxlen=KEPT_LINES)
        for seat in listeners:
            seat.tell(self._still_said(seat))

    def repeat(self, seat: Seat) -> None:
        seat.tell(self._still_said(seat))
        for line in self._lines:
            if seat.id in line.listeners:
                seat.tell(line.report)

    def _still_said(self, seat: Seat) -> Unsay:
        return Unsay(keep=[line.report.number for line in self._lines if seat.id in line.listeners])

    def _add(self, report: Chat | Notice, listeners: Iterable[Seat], person: Person | None) -> None:
        listeners = list(listeners)
        self._lines.append(_Line(report, frozenset(seat.id for seat in listeners), person))
        for seat in listeners:
            seat.tell(report)
