"""The real key handling and steering against the real server, on a clock and a link that the test controls."""

from collections import deque
from itertools import count

from prompt_toolkit.input.vt100_parser import Vt100Parser

from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace.protocol.race_view import RaceView
from mazerace_client.net.steering import Steering
from mazerace_client.ui.app.held_keys import HeldKeys
from mazerace_client.ui.app.key_decoder import KeyDecoder
from mazerace_client.ui.app.key_events import Release, TerminalNews
from tests.support.offline import World


class OfflineClient:
    """`delay(time)` is how long something that is sent at that race time takes to arrive, either way."""

    def __init__(self, picture, *rivals, delay=lambda time: 0, **rules):
        self.world = World(picture, **rules)
        self.person, *self.rivals = self.world.start("Mei", *rivals)
        self.steering = Steering(RaceView(self.person.last(m.Start)), count(100))
        self.intent = self.steering.intent
        del self.person.heard[: self.person.heard.index(self.person.last(m.Start)) + 1]
        self.sent, self.time, self.delay = [], 0, delay
        self._there, self._back = deque(), deque()
        self._presses, self._decoder, self._held = [], KeyDecoder(), HeldKeys()
        self._parser = Vt100Parser(self._presses.append)
        self._hear(self.person.heard)

    def wait(self, milliseconds, answers=True, step=1):
        for _ in range(milliseconds // step):
            while command := self.steering.next_command(self.time):
                self.sent.append(command)
                self._there.append((self.time + self.delay(self.time), command))
            while self._there and self._there[0][0] <= self.time:
                self.person.do(self._there.popleft()[1])
            self._back.extend((self.time + self.delay(self.time), report) for report in self.person.heard)
            self.person.heard.clear()
            while answers and self._back and self._back[0][0] <= self.time:
                self._hear([self._back.popleft()[1]])
            self.world.wait(step)
            self.time += step

    def _hear(self, reports):
        while reports:
            self.steering.view.hear(report := reports.pop(0))
            self.steering.hear(report, self.time)

    def press(self, *directions, run=False, then=1, answers=True):
        """Taps, in a terminal that reports no releases."""
        for direction in directions:
            self.intent.press(direction, run, self.time)
            self.wait(then, answers)

    def type(self, sent):
        """Arrows, as a terminal sends them."""
        self._parser.feed(sent)
        for heard in self._decoder.feed(self._presses):
            if heard is TerminalNews.REPORTS_RELEASES:
                self._held.expect_releases()
            elif isinstance(heard, Release):
                self._held.release(heard.key)
                self.intent.release(Direction[heard.key.upper()], self.time)
            else:
                stroke = self._held.press(heard, self.time)
                tell = self.intent.repeat if stroke.is_repeat else self.intent.press
                tell(Direction[stroke.key.upper()], False, self.time, stroke.is_down)
        self._presses.clear()

    @property
    def at(self):
        return self.steering.view.known.position(self.steering.square)
