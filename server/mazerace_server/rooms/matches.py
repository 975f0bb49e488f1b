"""A room's match, and any that were set aside because all their racers had gone."""

from collections import deque
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from mazerace.game.course import MazeSource
from mazerace.game.match import Match
from mazerace.game.party import new_match
from mazerace.game.rules import Rules
from mazerace_server import limits
from mazerace_server.records.facts import RoundFacts
from mazerace_server.records.saving import new_uid


class _Waiting(NamedTuple):
    match: Match
    is_guests: bool
    until: int


class Matches:
    """`is_guests` says that the current match has rules or a maze that the owner did not choose."""

    def __init__(self, rules: Rules, source: MazeSource, random: Random) -> None:
        self._random = random
        self._waiting: deque[_Waiting] = deque(maxlen=limits.WAITING_MATCHES)
        self.renew(rules, source, is_guests=False)

    def renew(self, rules: Rules, source: MazeSource, is_guests: bool) -> None:
        self.current = new_match(rules, source, new_uid(), self._random)
        self.is_guests = is_guests

    def unfinished(self) -> list[Match]:
        matches = [self.current, *(waiting.match for waiting in self._waiting)]
        return [match for match in matches if match.is_unfinished]

    def set_aside(self, now: int) -> None:
        """Call `renew` next."""
        self._waiting.append(_Waiting(self.current, self.is_guests, until=now + limits.EVENING_KEPT))

    def carry_on(self, rounds: Sequence[RoundFacts], now: int) -> None:
        """Have the match of these rounds, which another server ran, wait for its people."""
        place = rounds[-1].place
        match = new_match(place.rules, place.source, place.match, self._random)
        match.carry_on_after([facts.played for facts in rounds])
        if match.is_unfinished:
            self._waiting.append(_Waiting(match, is_guests=False, until=now + limits.EVENING_KEPT))

    def take_up(self, has_a_racer_here: Callable[[Match], bool], now: int) -> bool:
        """Go back to a match that is waiting for someone who is here. Returns whether there was one."""
        while self._waiting and self._waiting[0].until <= now:
            self._waiting.popleft()
        for waiting in reversed(self._waiting):
            if has_a_racer_here(waiting.match):
                self._waiting.remove(waiting)
                self.current, self.is_guests = waiting.match, waiting.is_guests
                return True
        return False

    def give_up(self, is_unwanted: Callable[[Match], bool]) -> None:
        for waiting in self._waiting.copy():
            if is_unwanted(waiting.match):
                self._waiting.remove(waiting)
