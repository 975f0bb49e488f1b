"""Check what a room's racers were told against the maze, and work out how long each thing took."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from math import inf

from tests.benchmarks.serving.contenders import Answer, Contender
from tests.benchmarks.serving.crowd import Failed, Line
from tests.benchmarks.serving.walks import RULES, Heat, Walk, in_sight


@dataclass
class Racer:
    """`sent[n]` is when move number n left."""

    line: Line
    walk: Walk
    sent: list[float] = field(default_factory=lambda: [-inf])


@dataclass
class Tally:
    """Of the measured moves, with times in seconds. `shown` and `unshown` count a move once for each rival in sight."""

    confirmed: list[float] = field(default_factory=list)
    revealing: list[float] = field(default_factory=list)  # The confirmations that showed new squares.
    pulled_back: int = 0  # racers
    shown: list[float] = field(default_factory=list)
    unshown: int = 0
    seen_moves: int = 0
    frames: int = 0

    def add_room(self, contender: Contender, heat: Heat, racers: list[Racer], warm_up: int) -> None:
        """Raises Failed."""
        told = [self._add_racer(contender, heat, racer, warm_up) for racer in racers]
        if contender.plays and heat.rules == RULES and not self.pulled_back:
            for index, mover in enumerate(racers):
                rivals = [(rival, news[index]) for rival, news in zip(racers, told, strict=True) if rival is not mover]
                for number in range(warm_up + 1, len(mover.sent)):
                    self._add_sightings(mover, number, rivals)

    def _add_racer(self, contender: Contender, heat: Heat, racer: Racer, warm_up: int) -> dict:
        """Returns the times at which this racer was told of each rival on each square."""
        answers, told = [], defaultdict(lambda: defaultdict(list))
        for at, payload in racer.line.heard:
            self.frames += at >= racer.sent[warm_up + 1]
            for news in contender.read(payload):
                if isinstance(news, Answer):
                    answers.append((at, news))
                else:
                    told[news.racer][news.square].append(at)
        if [answer.number for _, answer in answers] != list(range(1, len(racer.sent))):
            raise Failed(f"a racer's {len(racer.sent) - 1} moves got {len(answers)} answers, or got them out of order")
        if contender.plays and heat.rules == RULES:  # In other modes, racers change each other's walks.
            is_pulled_back = not _check(heat, racer.walk, [answer for _, answer in answers])
            if is_pulled_back and not contender.drops_early_moves:
                raise Failed("a move was thrown away")
            self.pulled_back += is_pulled_back
        for at, answer in answers[warm_up:]:
            self.confirmed.append(at - racer.sent[answer.number])
            if answer.floors or answer.walls:
                self.revealing.append(self.confirmed[-1])
        return told

    def _add_sightings(self, mover: Racer, number: int, rivals: list) -> None:
        """Who is in sight is worked out from the walks, so the same moves count whatever a server chooses to send."""
        squares, sent = mover.walk.squares, mover.sent[number]
        sight = in_sight(squares[number])
        watching = [news for rival, news in rivals if rival.walk.squares[bisect_right(rival.sent, sent) - 1] in sight]
        if not watching:
            return
        self.seen_moves += 1
        square = squares[number]
        back = mover.sent[squares.index(square, number + 1)] if square in squares[number + 1 :] else inf
        for news in watching:
            times = news[square]
            first = bisect_left(times, sent)
            if first < len(times) and times[first] < back:
                self.shown.append(times[first] - sent)
            else:
                self.unshown += 1


def _check(heat: Heat, walk: Walk, answers: list[Answer]) -> bool:
    """Returns whether every move was made. A server may drop those that a stall has bunched together."""
    known = set(in_sight(walk.squares[0]))
    for number, square, steps, floors, walls in answers:
        if (square, steps) != (walk.squares[number], number):
            if steps != number - 1:
                raise Failed(f"move {number} led to the wrong square")
            return False
        new = in_sight(square) - known
        known |= new
        new_walls = {square for square in new if heat.maze.walls[square]}
        if (sorted(floors), sorted(walls)) != (sorted(new - new_walls), sorted(new_walls)):
            raise Failed(f"move {number} was answered with the wrong squares")
    return True
