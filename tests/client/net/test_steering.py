"""The steering against the real server, with the test deciding when each answer arrives."""

from collections import deque
from itertools import count
from random import Random

import pytest

from mazerace.game.task import Task
from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace.protocol.race_view import RaceView
from mazerace_client.net.steering import Steering
from tests.support.offline import World

UP, DOWN, RIGHT, LEFT = Direction
BENDS = """
    S....#....
    ####.#.###
    ####......
    #########E
"""


class Driver:
    def __init__(self, picture, *rivals, **rules):
        self.world = World(picture, **rules)
        self.person, *_ = self.world.start("Mei", *rivals)
        self.steering = Steering(RaceView(self.person.last(m.Start)), count(100))
        del self.person.heard[: self.person.heard.index(self.person.last(m.Start)) + 1]
        self.sent = []
        self.wait(1)

    def wait(self, milliseconds, answers=True):
        for _ in range(milliseconds):
            while command := self.steering.next_command(self.world.now):
                self.sent.append(command)
                self.person.do(command)
            while answers and self.person.heard:
                self.steering.view.hear(report := self.person.heard.pop(0))
                self.steering.hear(report, self.world.now)
            self.world.wait(1)

    def press(self, *directions, run=False, then=1, answers=True):
        for direction in directions:
            self.steering.press(direction, run)
            self.wait(then, answers)

    @property
    def at(self):
        return self.steering.view.known.position(self.steering.square)


def test_a_move_to_a_known_square_shows_before_it_is_answered():
    driver = Driver(BENDS)
    driver.press(RIGHT, RIGHT, RIGHT, then=100, answers=False)
    assert driver.at == (0, 2)  # The third square has not been seen yet.
    driver.wait(1)
    assert driver.at == (0, 3)


def test_the_server_corrects_a_move_that_it_did_not_allow():
    driver = Driver(BENDS)
    driver.person.walk("UU", every=0)  # Behind the steering's back, these use up the pace.
    driver.person.heard.clear()
    driver.press(RIGHT, answers=False)
    assert driver.at == (0, 1)
    driver.wait(1)
    assert driver.at == (0, 0)


def test_a_quick_double_turn_is_never_lost():
    driver = Driver("S.## #.## #..E")
    driver.press(RIGHT, DOWN, then=5)
    driver.wait(100)
    driver.press(DOWN, RIGHT, then=5)
    driver.wait(300)
    assert driver.at == (2, 2)


def test_a_held_key_moves_at_the_pace_and_stops_within_a_square():
    driver = Driver("S" + "." * 40 + "E")
    driver.press(*[RIGHT] * 60, then=33)
    held = driver.at
    driver.wait(1000)
    assert (held, driver.at) == ((0, 20), (0, 21))


def test_a_key_held_against_a_wall_does_not_delay_the_turn():
    driver = Driver("S# .E")
    driver.press(RIGHT, RIGHT, DOWN)
    assert driver.at == (1, 0)


@pytest.mark.parametrize("fog", ["medium", "easy", "torch", "off"])
def test_running_goes_round_bends_and_stops_at_a_fork(fog):
    driver = Driver(BENDS, fog=fog)
    driver.press(RIGHT, RIGHT, RIGHT, run=True, then=250)  # As a held key repeats.
    driver.wait(3000)
    assert driver.at == (2, 6) and driver.steering.settled


def test_running_blind_goes_straight_on_until_a_bump():
    driver = Driver(BENDS, fog="hard")
    driver.press(RIGHT, run=True, then=3000)
    assert driver.at == (0, 4) and len(driver.sent) == 5 and driver.steering.bump[0] == 5


def test_the_next_key_ends_a_run():
    driver = Driver(BENDS)
    driver.press(RIGHT, run=True, then=150)
    driver.press(LEFT, then=1000)
    assert driver.at == (0, 1)


def test_asking_twice_on_one_square_costs_one_hint_and_the_map_lasts_until_the_next_move():
    driver = Driver(BENDS, hints="map")
    for _ in range(2):
        driver.steering.want_hint()
        driver.wait(10)
    steering = driver.steering
    assert steering.view.hints == 1 and steering.hinted_maze and len(steering.hint) == 12
    driver.press(RIGHT)
    assert not steering.hinted_maze and not steering.hint and not steering.view.known.squares[-1]


@pytest.mark.parametrize("delay", [0, 200, 900])
def test_a_move_after_a_hint_that_was_held_up_on_its_way_is_made(delay):
    driver = Driver(BENDS, "Ada", hints="map")
    driver.wait(4000)
    driver.steering.want_hint()
    request = driver.steering.next_command(driver.world.now)
    driver.wait(delay)
    driver.person.do(request)
    driver.wait(1)
    driver.press(RIGHT, then=driver.steering.view.terms.hold + 1)
    assert driver.at == (0, 1) and driver.steering.settled


@pytest.mark.parametrize("seed", range(5))
def test_an_honest_client_under_100_ms_of_jitter_is_never_pulled_back(seed):
    driver, random = Driver("S" + "." * 29 + "E", fog="off"), Random(seed)
    deliver, on_the_way, columns = driver.person.do, deque(), []
    driver.person.do = lambda command: on_the_way.append((driver.world.now + random.randint(0, 100), command))
    driver.press(RIGHT, run=True)
    while not driver.steering.view.results:
        while on_the_way and on_the_way[0][0] <= driver.world.now:
            deliver(on_the_way.popleft()[1])
        driver.wait(1)
        columns.append(driver.at[1])
    assert columns == sorted(columns) and len(driver.sent) == 30


def test_an_escape_is_not_shown_before_it_is_granted():
    driver = Driver("S.E")
    driver.steering.view.hear(m.Tasked(Task(goals=(2,), finishes=True, avoid=(0,)), "easy"))
    driver.press(RIGHT, RIGHT, then=100, answers=False)
    assert driver.at == (0, 1) and len(driver.sent) == 2


def test_an_item_is_used_facing_the_wall_that_was_pushed():
    driver = Driver("S.E ###")
    driver.press(DOWN)
    driver.steering.use_item()
    driver.wait(1)
    assert [(move.direction, move.use) for move in driver.sent] == [(DOWN, True)]
