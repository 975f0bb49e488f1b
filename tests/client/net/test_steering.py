"""The steering against the real server, with the test deciding when each answer arrives."""

from itertools import count
from random import Random

import pytest
from msgspec.structs import replace

from mazerace.game.course import MazeSource
from mazerace.game.fixtures import PORTAL, Fixture
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.rules import Rules
from mazerace.game.task import Task
from mazerace.game.terms import Handicap
from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace.tour.level import read_picture
from mazerace_client.net.steering import Steering
from mazerace_server.rooms.setup import Setup
from tests.support.offline_client import OfflineClient

UP, DOWN, RIGHT, LEFT = Direction
BENDS = """
    S....#....
    ####.#.###
    ####......
    #########E
"""


def test_a_move_to_a_known_square_shows_before_it_is_answered():
    client = OfflineClient(BENDS)
    client.press(RIGHT, RIGHT, RIGHT, then=100, answers=False)
    assert client.at == (0, 2)  # The third square has not been seen yet.
    client.wait(1)
    assert client.at == (0, 3)


def test_the_server_corrects_a_move_that_it_did_not_allow():
    client = OfflineClient(BENDS)
    client.press(RIGHT, then=100)
    client.person.do(m.GiveUp())
    client.person.heard.clear()
    client.press(RIGHT, answers=False)
    assert client.at == (0, 2)
    client.steering.hear(m.Moved(101, 1, 1, [], []), client.time)
    assert client.at == (0, 1)


def test_a_quick_double_turn_is_never_lost():
    client = OfflineClient("S.## #.## #..E")
    client.press(RIGHT, DOWN, then=5)
    client.wait(100)
    client.press(DOWN, RIGHT, then=5)
    client.wait(300)
    assert client.at == (2, 2)


def test_a_held_key_moves_at_the_pace_and_stops_within_a_square():
    client = OfflineClient("S" + "." * 40 + "E")
    client.press(*[RIGHT] * 60, then=33)
    held = client.at
    client.wait(1000)
    assert (held, client.at) == ((0, 20), (0, 21))


def test_a_key_held_against_a_wall_does_not_delay_the_turn():
    client = OfflineClient("S# .E")
    client.press(RIGHT, RIGHT, DOWN)
    assert client.at == (1, 0)


@pytest.mark.parametrize("fog", ["medium", "easy", "torch", "off"])
def test_running_goes_round_bends_and_stops_at_a_fork(fog):
    client = OfflineClient(BENDS, fog=fog)
    client.press(RIGHT, RIGHT, RIGHT, run=True, then=250)  # As a held key repeats.
    client.wait(3000)
    assert client.at == (2, 6) and client.steering.settled


def test_running_blind_goes_straight_on_until_a_bump():
    client = OfflineClient(BENDS, fog="hard")
    client.press(RIGHT, run=True, then=3000)
    assert client.at == (0, 4) and len(client.sent) == 5 and client.steering.bump[0] == 5


def test_a_key_back_ends_a_run():
    client = OfflineClient(BENDS)
    client.press(RIGHT, run=True, then=150)
    client.press(LEFT, then=1000)
    assert client.at == (0, 1)


def test_asking_twice_on_one_square_costs_one_hint_and_the_map_lasts_until_the_next_move():
    client = OfflineClient(BENDS, hints="map")
    for _ in range(2):
        client.steering.want_hint()
        client.wait(10)
    steering = client.steering
    assert steering.view.hints == 1 and steering.hinted_maze and len(steering.hint) == 12
    client.press(RIGHT)
    assert not steering.hinted_maze and not steering.hint and not steering.view.known.squares[-1]


@pytest.mark.parametrize("delay", [0, 200, 900])
def test_a_move_after_a_hint_that_was_held_up_on_its_way_is_made(delay):
    client = OfflineClient(BENDS, "Ada", hints="map")
    client.wait(4000)
    client.steering.want_hint()
    request = client.steering.next_command(client.time)
    client.wait(delay)
    client.person.do(request)
    client.wait(1)
    client.press(RIGHT, then=client.steering.view.terms.hold + 1)
    assert client.at == (0, 1) and client.steering.settled


def bad_link(seed, stalls=(1000, 5000)):
    """20 to 300 ms each way, and stalls of 1.5 s that begin at these times."""
    random = Random(seed)
    return lambda time: random.randint(20, 300) + sum(at + 1500 - time for at in stalls if at <= time < at + 1500)


def run_down_a_corridor(delay, **rules):
    client, columns = OfflineClient("S" + "." * 99 + "E", "Ada", delay=delay, **rules), []
    client.press(RIGHT, run=True)
    while not client.steering.view.finish:
        client.wait(5, step=5)
        columns.append(client.at[1])
    assert columns == sorted(columns) and len(client.sent) == 100
    return client.steering.view.finish.time


@pytest.mark.parametrize("seed", range(3))
def test_over_known_ground_a_bad_link_loses_no_move_and_no_time(seed):
    assert run_down_a_corridor(bad_link(seed), fog="off") == 9900


def test_a_stall_across_the_finish_costs_nothing():
    assert run_down_a_corridor(bad_link(1, stalls=[9000]), fog="off") == 9900


@pytest.mark.parametrize("fog", ["hard", "medium", "easy", "torch"])
def test_in_fog_a_bad_link_loses_no_move(fog):
    assert run_down_a_corridor(bad_link(1), fog=fog) > 9900


def test_after_a_stall_too_long_to_be_believed_the_racer_waits_for_the_server():
    client = OfflineClient("S" + "." * 99 + "E", "Ada", fog="off", delay=lambda time: max(3500 - time, 0))
    client.press(RIGHT, run=True, then=7000)
    assert 0 <= client.at[1] - client.steering.view.square <= 3 and client.steering.view.square == 57


def test_an_escape_is_not_shown_before_it_is_granted():
    client = OfflineClient("S.E")
    client.steering.view.hear(m.Tasked(Task(goals=(2,), finishes=True, avoid=(0,)), "easy"))
    client.press(RIGHT, RIGHT, then=100, answers=False)
    assert client.at == (0, 1) and len(client.sent) == 2


def test_an_item_is_used_facing_the_wall_that_was_pushed():
    client = OfflineClient("S.E ###")
    client.press(DOWN)
    client.intent.use_item(None, client.time)
    client.wait(1)
    assert [(move.direction, move.use) for move in client.sent] == [(DOWN, True)]


def test_a_run_stops_before_a_portal_and_a_step_into_it_shows_before_it_is_answered():
    maze, layout = read_picture(".....S..... ##########. E.......... .##########")
    ends = Fixture(0, PORTAL, to=33), Fixture(33, PORTAL, to=0)
    source = MazeSource(maze=PackedMaze.of(maze), layout=replace(layout, fixtures=ends))
    client = OfflineClient(None, setup=Setup(Rules(twist="portals"), source))
    client.press(LEFT, run=True, then=1000)
    assert client.at == (0, 1)
    client.press(LEFT, answers=False)
    assert client.at == (3, 0)


def test_a_racer_who_has_to_wait_sends_nothing_until_then_and_keeps_only_a_press_from_just_before():
    start = OfflineClient(BENDS).steering.view
    start.terms = replace(start.terms, handicaps=(Handicap(wait=3000),))
    steering = Steering(start, count(1))
    for time, direction in ((0, DOWN), (1000, DOWN), (2900, RIGHT)):
        steering.intent.press(direction, False, time)
        assert steering.next_command(time) is None
    assert steering.next_at(2900) == 3000 and steering.next_command(3000) == m.Move(1, RIGHT, made=3000)
    assert steering.intent.is_idle and steering.bump is None
