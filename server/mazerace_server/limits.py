"""Every limit that protects the server, and the counting that holds people to them. Times are in milliseconds."""

import ipaddress
from collections import Counter
from typing import NamedTuple

from mazerace.errors import Refusal


class Rate(NamedTuple):
    a_second: float
    burst: int


CONNECTIONS = 4096
CONNECTIONS_EACH = 512  # "Each" is each address: a whole school may sit behind one.
SOCKETS = 8192  # With those that are being turned away, or that a proxy has yet to name.
ROOMS = 1024
ROOMS_EACH = 64
BOTS = 256
BOTS_EACH = 192
LARGE_ROOMS = 48
LARGE_ROOMS_EACH = 32
LARGE_MAZE = 10_000  # squares
UNSTORED = 64  # writes waiting for the records
WAITING_MOVES = 128  # for each racer
EVENING_ROUNDS = 1000
WAITING_MATCHES = 4  # in a room
WATCHERS = 48  # in a room
FULL_AT = 92  # percent of a core
PAR_SHARE = 20  # percent of a core, for all rooms together
FEW_MOVES = 1000  # a second. With fewer, the server never counts as loaded.
SSH_GUESTS = 128
SSH_GUESTS_EACH = 48

CONNECTING = Rate(100, 1000)
GUESSING = Rate(0.5, 40)
FRAMES = Rate(100, 200)
REQUESTS = Rate(10, 40)
CHATTING = Rate(1, 6)

HELLO_TIME = 5000
SSH_LOGIN_TIME = 60_000
HELLO_BYTES = 16 * 2**10
PING_AFTER = 1500
SILENCE = 4000
FLOOD_REMEMBERED = 10_000
FLOOD_DELAY = 1000
SEAT_KEPT = 60_000
EVENING_KEPT = 1_800_000  # And a match, for people who have all gone.
LONGEST_WAIT = 300_000  # For the main room, while it runs under rules that the owner did not choose.
LONGEST_PAUSE = 120_000  # For a guest who hosts the main room.
LONGEST_TURN = 5  # For one connection's commands, before others are served.
LONGEST_HOLD = 100  # For a report that waits to go with the next.
UNREAD_BYTES = 4 * 2**20
UNREAD_BYTES_IN_ALL = 128 * 2**20


class Bucket:
    """Allows a burst, and then a steady rate."""

    __slots__ = ("_cost", "_full_at", "_slack")

    def __init__(self, rate: Rate) -> None:
        self._cost = 1000 / rate.a_second
        self._slack = (rate.burst - 1) * self._cost
        self._full_at = 0.0

    def empty(self, now: int) -> bool:
        return self._full_at - now > self._slack

    def full(self, now: int) -> bool:
        return self._full_at <= now

    def take(self, now: int) -> bool:
        if self._full_at <= now:
            self._full_at = now
        elif self.empty(now):
            return False
        self._full_at += self._cost
        return True


class Buckets:
    """A bucket for each address that has used one lately."""

    def __init__(self, rate: Rate) -> None:
        self._rate = rate
        self._buckets: dict[str, Bucket] = {}

    def empty(self, address: str, now: int) -> bool:
        return address in self._buckets and self._buckets[address].empty(now)

    def take(self, address: str, now: int) -> bool:
        return self._buckets.setdefault(address, Bucket(self._rate)).take(now)

    def sweep(self, now: int) -> None:
        self._buckets = {address: bucket for address, bucket in self._buckets.items() if not bucket.full(now)}


class Quota:
    """Counts things that are held, in all and by each address."""

    def __init__(self, things: str, in_all: int, each: int) -> None:
        self._things, self._in_all, self._each = things, in_all, each
        self._held: Counter[str] = Counter()
        self.total = 0

    def take(self, address: str) -> None:
        """Raises Refusal."""
        self.check(self.total + 1, self._held[address] + 1)
        self._held[address] += 1
        self.total += 1

    def check(self, in_all: int, by_one: int) -> None:
        """Raises Refusal unless there may be that many."""
        if in_all > self._in_all:
            raise Refusal("full", f"The server holds at most {self._in_all} {self._things}: try again later.")
        if by_one > self._each:
            raise Refusal("full", f"One address may have at most {self._each} {self._things} here: try again later.")

    def release(self, address: str) -> None:
        self.total -= 1
        self._held[address] -= 1
        if not self._held[address]:
            del self._held[address]


class ConnectionLimiter:
    """Limits how many connections are open, and how fast they are opened."""

    def __init__(self) -> None:
        self._open = Quota("connections", CONNECTIONS, CONNECTIONS_EACH)
        self._opening = Buckets(CONNECTING)
        self._floods = Buckets(Rate(1000 / FLOOD_REMEMBERED, 1))
        self.release = self._open.release
        self.note_flood = self._floods.take
        self.flooded_lately = self._floods.empty

    def sweep(self, now: int) -> None:
        self._opening.sweep(now)
        self._floods.sweep(now)

    def admit(self, address: str, now: int) -> None:
        """Raises Refusal."""
        if not self._opening.take(address, now):
            raise Refusal("too fast", "Your address is connecting too often: wait a moment and try again.")
        self._open.take(address)


def counted_as(host: str) -> str:
    """The address that limits are counted by. An IPv6 machine can pick any address in its /64. Raises ValueError."""
    address = ipaddress.ip_address(host.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address) and not address.is_loopback:
        return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False))
    return str(address)
