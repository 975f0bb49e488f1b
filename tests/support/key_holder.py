"""A model of a person who holds the arrow keys along a way that they know, and of their keyboard. Times are in ms."""

from random import Random

from mazerace.clock import NEVER
from mazerace.game.terrain import Terrain, all_known
from mazerace.solving.solvers import measure_distances
from mazerace.work import finish

LETTERS = "ABCD"  # As a terminal names the arrows, in the order of Direction.
REPEAT_EVERY = 33
AIM, SPREAD = -40, 50  # A turn is pressed this long before the racer reaches its corner, give or take.
ROLL = (-40, 40)  # The old key comes up this long after the new one goes down.
QUICKEST = 80  # from one key to the next
REACTION = 220  # to anything that was not expected


class Keyboard:
    """Like a real one, it repeats only the key that went down last. With `releases` it speaks kitty's protocol."""

    def __init__(self, delay, releases):
        self._delay, self._releases = delay, releases
        self._repeating, self._repeat_at = None, NEVER
        self._unsent = ""

    def down(self, direction, now):
        self._unsent += f"\x1b[{LETTERS[direction]}"
        self._repeating, self._repeat_at = direction, now + self._delay

    def up(self, direction):
        if self._releases:
            self._unsent += f"\x1b[1;1:3{LETTERS[direction]}"
        if direction == self._repeating:
            self._repeat_at = NEVER

    def sent(self, now):
        """What the terminal sends by now."""
        if now >= self._repeat_at:
            self._repeat_at += REPEAT_EVERY
            self._unsent += f"\x1b[{'1;1:2' if self._releases else ''}{LETTERS[self._repeating]}"
        sent, self._unsent = self._unsent, ""
        return sent


class KeyHolder:
    """They time each turn by the racer's approach, never press it before an earlier opening, and mend their slips."""

    def __init__(self, maze, keyboard, interval, seed):
        self._field = finish(measure_distances(maze))
        self._terrain = Terrain(maze.rows, maze.cols, all_known(maze.walls))
        self._keyboard, self._interval, self._random = keyboard, interval, Random(seed)
        self._held, self._is_down, self._pressed_at = None, False, -NEVER
        self._roll = 0
        self._is_under_way = False  # One step from a standstill does not show that the next is coming.
        self._square, self._moved_at = None, -NEVER
        self._next = None  # When to press, and which key. None is whichever is right by then.
        self._lifts = {}

    def look(self, square, now):
        """Call this every few milliseconds, with where the racer is shown."""
        if square != self._square:
            self._is_under_way = now - self._moved_at <= 1.5 * self._interval or now - self._pressed_at > QUICKEST
            self._square, self._moved_at = square, now
        way = self._field.way(square, 4)
        if way and not self._next:
            self._next = self._plan(way, now)
        if way and self._next and now >= self._next[0]:
            self._press(way[0] if self._next[1] is None else self._next[1], now)
            self._next = None
        for direction, at in list(self._lifts.items()):
            if now >= at:
                self._keyboard.up(direction)
                del self._lifts[direction]
        if self._next and self._is_down and now - self._next[0] >= self._roll:
            self._keyboard.up(self._held)
            self._is_down = False

    def _plan(self, way, now):
        self._roll = self._random.uniform(*ROLL)
        straight = len(way) - len(way.lstrip(way[:1]))
        turn = way[straight] if straight < len(way) else None
        is_moving = self._is_under_way and now - self._moved_at <= 1.5 * self._interval
        if self._held != way[0]:
            is_early = self._held == turn and is_moving
            return None if is_early or now - self._pressed_at < self._interval else (now + REACTION, None)
        ahead = [self._square, *self._terrain.follow(self._square, way[: straight - 1])]
        if turn is None or straight > 2 or any(self._terrain.step(square, turn)[0] != square for square in ahead):
            return None
        if not is_moving or (straight > 1 and self._moved_at < self._pressed_at + self._interval / 2):
            return None
        arrival = self._moved_at + straight * self._interval
        return max(arrival + self._random.gauss(AIM, SPREAD), self._pressed_at + QUICKEST), turn

    def _press(self, direction, now):
        if self._is_down:
            self._lifts[self._held] = now + max(self._roll, 0)
        if self._lifts.pop(direction, None) is not None:
            self._keyboard.up(direction)
        self._keyboard.down(direction, now)
        self._held, self._is_down, self._pressed_at = direction, True, now
