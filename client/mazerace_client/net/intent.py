"""What a player means by their keys: a step, a hold, a run, or a turn that is still to come.

All of that is decided here, the same for every terminal. Times are the race's, in milliseconds.
"""

from collections import deque
from typing import NamedTuple

from msgspec import Struct

from mazerace.clock import NEVER
from mazerace.game.terrain import UNSEEN, Terrain
from mazerace.maze import Direction

HOLD_DELAY = 170  # A key that is down for less than this was a tap.
_ROLLING = 60  # A key that goes down this soon after a held one came up carries its hold on, with no delay.
_BEFORE_THE_START = 400  # A press this long before the start counts.
_EARLY = 300  # A turn may come this long before its opening, and always two squares before it.
_LATE = 250  # A press this long after a run has taken a bend by itself was meant for that bend.
_STILL_HOLDING = 600  # With no releases to go by, a player who has not stood still this long is still holding keys.
_PRESSES_KEPT = 4

# A release can be lost. So a hold lasts only until the keyboard should have repeated it.
_FIRST_REPEAT, _NEXT_REPEAT = 1100, 300
_UNRELEASED_REPEAT = 110  # Where the end of the repeats is the only sign of a release.


class Step(NamedTuple):
    direction: Direction
    use: bool = False


class Ground(NamedTuple):
    """Where the racer is, counting unanswered moves. It `is_certain` unless one of those went into the unseen."""

    known: Terrain
    square: int
    is_certain: bool
    awaits_answers: bool
    sees_forks: bool
    remembers: bool

    def is_blocked(self, direction: Direction) -> bool:
        return self.is_certain and self.known.step(self.square, direction)[0] == self.square


class _Press(Struct):
    """`may_wait` is how many more squares the racer may go on while the press waits for its opening."""

    step: Step
    run: bool = False
    may_wait: int = 0


class _Hold(Struct):
    run: bool
    is_down: bool
    begins: int
    ends: int
    repeated_at: int | None = None


def _opposite(direction: Direction) -> Direction:
    return Direction(direction ^ 1)


class Intent:
    """A key `is_down` if its terminal will report its release. `interval` is the pace's."""

    def __init__(self, interval: int, starts_at: int = 0) -> None:
        self.facing = Direction.RIGHT
        self.pushed: Direction | None = None  # Against a wall, since the caller last cleared this.
        self._interval = interval
        self._starts_at = starts_at
        self._presses: deque[_Press] = deque()
        self._holds: dict[Direction, _Hold] = {}  # The latest is last.
        self._last_key: Direction | None = None
        self._heading: Direction | None = None
        self._is_running = False
        self._bent_at = self._carried_at = self._let_go_at = -NEVER
        self._holding_until = -NEVER

    @property
    def is_idle(self) -> bool:
        return not (self._presses or self._holds or self._is_running)

    @property
    def has_presses(self) -> bool:
        return bool(self._presses)

    def next_change(self, now: int) -> int:
        """When a key that is down next becomes a hold."""
        return min((hold.begins for hold in self._holds.values() if hold.begins > now), default=NEVER)

    # Keys

    def press(self, direction: Direction, run: bool, now: int, is_down: bool = False) -> None:
        is_same_key, self._last_key, self.facing = direction is self._last_key, direction, direction
        is_back = direction is self._way_back()
        is_holding = not is_down and now < self._holding_until
        # Someone who is holding keys means to be moving, even if the racer waits at a fork for the keyboard to repeat.
        is_moving = is_holding or self._is_moving(now)
        if is_down:
            self._begin_hold(direction, run, now)
        else:
            self._holds.clear()  # A keyboard repeats only its latest key.
            if is_same_key and is_back and self._is_running:
                return  # The key's first repeats look like presses, and the run has doubled back since.
        if is_back:
            self._is_running = False
            self._queue(_Press(Step(direction), run), now, is_down)
            return
        if self._is_running and (run or is_holding or not is_same_key):
            if direction is self._heading and now - self._bent_at < _LATE and not self._presses:
                return
            run = True
        elif is_holding and not is_same_key:
            run = True
        may_wait = max(_EARLY // self._interval, 2) if is_moving else 0
        self._queue(_Press(Step(direction), run, may_wait), now, is_down)

    def repeat(self, direction: Direction, run: bool, now: int, is_down: bool = False) -> None:
        """The keyboard says that the key is still held."""
        earlier = self._holds.pop(direction, None)
        lasts = _NEXT_REPEAT if is_down else _UNRELEASED_REPEAT
        if not is_down:
            self._holding_until = now + _STILL_HOLDING
            if earlier and earlier.repeated_at is not None:
                lasts = min(2 * (now - earlier.repeated_at), lasts)
            if not run and direction is self._heading:
                self._is_running = False  # From now on the repeats will show when it is let go.
        self._holds[direction] = _Hold(run=run, is_down=is_down, begins=now, ends=now + lasts, repeated_at=now)

    def interrupt_repeats(self, now: int) -> None:
        """Another key has gone down. A keyboard then stops repeating those before it, though they are still held."""
        for hold in self._holds.values():
            if hold.is_down and hold.repeated_at is not None and now < hold.ends:
                hold.ends, hold.repeated_at = now + _FIRST_REPEAT, None

    def release(self, direction: Direction, now: int) -> None:
        if (hold := self._holds.pop(direction, None)) and hold.begins <= now:
            self._let_go_at = now

    def release_all(self) -> None:
        self._holds.clear()

    def use_item(self, facing: Direction | None, now: int) -> None:
        """The racer faces the way of its last move or push, unless told otherwise."""
        self._is_running = False
        self._queue(_Press(Step(self.facing if facing is None else facing, use=True)), now)

    def stop_running(self) -> None:
        self._is_running = False

    def stop(self) -> None:
        self._presses.clear()
        self._holds.clear()
        self._is_running = False

    def start_again(self, unmade: list[Step]) -> None:
        """After a broken link, with the steps that never reached the server."""
        self.stop()
        self._presses.extend(map(_Press, unmade))

    def _is_moving(self, now: int) -> bool:
        has_key_down = any(now < hold.ends for hold in self._holds.values())
        return self._is_running or has_key_down or now - self._carried_at <= 2 * self._interval

    def _begin_hold(self, direction: Direction, run: bool, now: int) -> None:
        self._holds.pop(direction, None)
        is_held = any(hold.begins <= now < hold.ends for hold in self._holds.values())
        is_rolling = is_held or now - self._let_go_at <= _ROLLING
        self.interrupt_repeats(now)
        # A tap back, after going too far, must be one square however soon it comes.
        delay = 0 if is_rolling and direction is not self._way_back() else HOLD_DELAY
        self._holds[direction] = _Hold(run=run, is_down=True, begins=now + delay, ends=now + _FIRST_REPEAT)

    def _queue(self, press: _Press, now: int, is_down: bool = False) -> None:
        """Repeats that pass for presses come faster than the pace, so one of them waits at most."""
        may_be_a_repeat = not is_down and self._presses and self._presses[-1].step == press.step
        if now >= self._starts_at - _BEFORE_THE_START and len(self._presses) < _PRESSES_KEPT and not may_be_a_repeat:
            self._presses.append(press)

    def _way_back(self) -> Direction | None:
        """From where the presses that are waiting lead."""
        latest = self._presses[-1].step.direction if self._presses else self._heading
        return None if latest is None else _opposite(latest)

    # Steps

    def next_step(self, ground: Ground, now: int) -> Step | None:
        """Call this when the pace allows a move, and make the one that it returns."""
        self._holds = {direction: hold for direction, hold in self._holds.items() if now < hold.ends}
        while self._presses:
            press = self._presses[0]
            if press.may_wait and self._is_unsure(ground, press.step.direction):
                return None
            if press.may_wait and (meanwhile := self._way_to_opening(press, ground, now)) is not None:
                press.may_wait -= 1
                return self._carry(meanwhile, now)
            step = self._presses.popleft().step
            if step.use:
                return step
            if not ground.is_blocked(step.direction):
                # Out of a dead end there is only one way, so someone who is holding keys does not mean one square.
                turns_round = now < self._holding_until and len(ground.known.ways(ground.square)) == 1
                self._is_running = press.run or turns_round
                self._head(step.direction, now)
                if press.may_wait:
                    self._carried_at = now
                return step
            self.pushed = step.direction
        if self._is_running and self._is_unsure(ground, *self._onward(ground)):
            return None
        direction = self._own_way(ground, now)
        if direction is None:
            self._is_running = False
            return None
        if hold := self._holds.get(direction):
            self._is_running = self._is_running or hold.run
        self.facing = direction
        return self._carry(direction, now)

    def _carry(self, direction: Direction, now: int) -> Step:
        """A step that no press asked for."""
        if self._is_running and direction is not self._heading:
            self._bent_at = now
        self._head(direction, now)
        self._carried_at = now
        return Step(direction)

    def _head(self, direction: Direction, now: int) -> None:
        self._heading = direction
        if now < self._holding_until:
            self._holding_until = now + _STILL_HOLDING

    def _way_to_opening(self, press: _Press, ground: Ground, now: int) -> Direction | None:
        """Where to go while a press that came early waits. None if its time has come, or never will."""
        direction, heading = press.step.direction, self._heading
        if heading is None:
            return None
        if not ground.is_blocked(direction) and direction is not _opposite(heading):
            # In a corridor, straight on can only mean straight on at the next fork.
            means_a_fork = self._is_running and press.run and self._onward(ground) == [heading]
            return heading if means_a_fork and len(self._presses) == 1 and ground.sees_forks else None
        square = ground.square
        for _ in range(press.may_wait):
            square, before = ground.known.step(square, heading)[0], square
            if square == before or not ground.known.is_open(square):
                break
            if ground.known.is_open(beside := ground.known.step(square, direction)[0]) and beside != square:
                return heading
        return self._own_way(ground, now) if len(self._presses) == 1 else None

    def _own_way(self, ground: Ground, now: int) -> Direction | None:
        """Where a run or a held key leads. Neither ever turns round."""
        if not ground.is_certain:
            return None
        onward = self._onward(ground)
        if self._is_running and not self._is_at_a_portal(ground, onward):
            if not ground.sees_forks and (self._has_unseen(ground, onward) or not ground.remembers):
                return self._heading if self._heading in onward else None
            if len(onward) == 1:
                return onward[0]
        held = [direction for direction, hold in reversed(self._holds.items()) if hold.begins <= now]
        return next((direction for direction in held if direction in onward), None)

    def _is_at_a_portal(self, ground: Ground, onward: list[Direction]) -> bool:
        """Taking one is a choice, which a run must not make."""
        return any(ground.known.step(ground.square, direction)[0] in ground.known.portals for direction in onward)

    def _onward(self, ground: Ground) -> list[Direction]:
        back = None if self._heading is None else _opposite(self._heading)
        return [direction for direction, _ in ground.known.ways(ground.square) if direction is not back]

    def _is_unsure(self, ground: Ground, *directions: Direction) -> bool:
        """Whether an answer that is on its way will show if these ways are open."""
        return ground.awaits_answers and (not ground.is_certain or self._has_unseen(ground, list(directions)))

    def _has_unseen(self, ground: Ground, directions: list[Direction]) -> bool:
        known = ground.known
        return any(known.squares[known.step(ground.square, direction)[0]] == UNSEEN for direction in directions)
