"""One person's stay on the server, which can outlast a connection."""

from dataclasses import dataclass, field
from typing import Protocol

from mazerace.clock import NEVER
from mazerace.errors import Refusal
from mazerace.protocol import messages as m
from mazerace.protocol.wire import MOST_TOGETHER
from mazerace_server import limits
from mazerace_server.limits import Bucket
from mazerace_server.rooms.room import Room
from mazerace_server.rooms.seating import Person, Seat


class Peer(Protocol):
    address: str

    @property
    def endpoints(self) -> tuple[str, str]:
        """The client's end of the connection, and the server's."""

    def send(self, report: m.Report) -> None: ...

    def send_together(self, reports: list[m.Report]) -> None:
        """Send small reports as one message."""

    def refuse(self, refusal: Refusal) -> None:
        """Say why, and close. The rooms hear nothing more from this peer."""


@dataclass(eq=False, slots=True)
class Session:
    """Someone who has said hello. The token lets them take up their seat again on a new connection."""

    person: Person
    address: str
    peer: Peer | None = None
    place: tuple[Room, Seat] | None = None
    heard: int = 0
    expires: int = NEVER
    held: list[m.Report] = field(default_factory=list)  # Reports that wait to go with the next.
    held_until: int = NEVER
    requests: Bucket = field(default_factory=lambda: Bucket(limits.REQUESTS))
    chatting: Bucket = field(default_factory=lambda: Bucket(limits.CHATTING))

    @property
    def token(self) -> str:
        return self.person.token

    def send(self, report: m.Report) -> None:
        self.send_held()
        if self.peer:
            self.peer.send(report)

    def send_held(self) -> None:
        while held := self.held[:MOST_TOGETHER]:
            del self.held[:MOST_TOGETHER]
            if self.peer:
                self.peer.send_together(held)
