"""Taps, holds, runs and early turns, from the bytes that a terminal sends to where the racer ends up."""

from statistics import mean

import pytest

from mazerace.maze import Direction
from tests.support.key_holder import Keyboard, KeyHolder
from tests.support.offline_client import OfflineClient

UP, DOWN, RIGHT, LEFT = Direction
CORRIDOR = "S" + "." * 40 + "E"
SIDE_ROADS = """
    S...............
    ######.#####.###
    ###....#####.###
    ###.##.########E
    ###.##..........
"""
CROSSINGS = """
    S.......####
    #######.#.##
    #######.....
    #######.##.#
    ##########E#
"""


class Hands:
    def __init__(self, picture, releases, **rules):
        self.client, self._keyboard = OfflineClient(picture, **rules), Keyboard(500, releases)
        if releases:
            self.client.type("\x1b[?7u")

    def down(self, direction, then):
        self._keyboard.down(direction, self.client.time)
        self.wait(then)

    def up(self, direction, then=1500):
        self._keyboard.up(direction)
        self.wait(then)

    def wait(self, milliseconds):
        for _ in range(milliseconds):
            self.client.type(self._keyboard.sent(self.client.time))
            self.client.wait(1)


@pytest.mark.parametrize("releases", [True, False])
@pytest.mark.parametrize("pace", [4, 10, 30])
def test_a_tap_is_one_square(releases, pace):
    hands = Hands(CORRIDOR, releases, pace=pace)
    for length in (30, 90, 160):
        hands.down(RIGHT, length)
        hands.up(RIGHT, 200)
    hands.wait(1000)
    assert hands.client.at == (0, 3)


def test_a_key_that_is_held_moves_at_the_pace_before_the_keyboard_repeats_and_stops_when_it_comes_up():
    hands = Hands(CORRIDOR, releases=True)
    hands.down(RIGHT, 480)
    assert [move.made for move in hands.client.sent] == [0, 170, 270, 370, 470]
    hands.wait(2000)
    hands.up(RIGHT)
    assert hands.client.at == (0, 25)


@pytest.mark.parametrize(("held", "column"), [(50, 11), (1000, 13)])
def test_a_release_that_is_lost_leaves_nobody_running(held, column):
    hands = Hands(CORRIDOR, releases=True)
    hands.down(RIGHT, held)
    hands.client.wait(5000)
    assert hands.client.at == (0, column) and hands.client.steering.settled


def test_a_tap_back_straight_after_a_hold_is_one_square():
    hands = Hands(CORRIDOR, releases=True)
    hands.down(RIGHT, 1000)
    hands.up(RIGHT, 20)
    hands.down(LEFT, 160)
    hands.up(LEFT)
    assert hands.client.at == (0, 9)


@pytest.mark.parametrize("column", [4, 5, 6])
@pytest.mark.parametrize("lets_go_first", [True, False])
def test_a_turn_up_to_two_squares_early_is_taken_at_its_opening(column, lets_go_first):
    hands = Hands(SIDE_ROADS, releases=True)
    hands.down(RIGHT, 100 * column)
    assert hands.client.at == (0, column)
    if lets_go_first:
        hands.up(RIGHT, 10)
    hands.down(DOWN, 40)
    hands.up(DOWN, 0)
    hands.up(RIGHT)
    assert hands.client.at == (1, 6)


def test_a_tap_at_a_wall_from_a_standstill_goes_nowhere():
    client = OfflineClient(SIDE_ROADS)
    client.press(*[RIGHT] * 5, DOWN, then=150)
    client.wait(1000)
    assert client.at == (0, 5)


@pytest.mark.parametrize(("after", "end"), [(50, (0, 6)), (350, (2, 6)), (450, (2, 6))])
@pytest.mark.parametrize("with_shift", [True, False])
def test_an_early_turn_never_stops_a_run(after, end, with_shift):
    client = OfflineClient(SIDE_ROADS)
    client.press(RIGHT, run=True, then=after)
    client.press(DOWN, run=with_shift, then=2000)
    assert client.at == end and [move.made for move in client.sent] == list(range(0, 100 * len(client.sent), 100))


def test_straight_on_pressed_just_before_a_fork_runs_through_it():
    client = OfflineClient(SIDE_ROADS)
    client.press(RIGHT, run=True, then=450)
    client.press(RIGHT, run=True, then=2000)
    assert client.at == (0, 12)


def test_with_no_releases_a_turn_after_a_hold_runs_to_the_next_fork_and_later_a_tap_is_one_square_again():
    hands = Hands(SIDE_ROADS, releases=False)
    hands.down(RIGHT, 950)
    hands.down(DOWN, 60)
    hands.up(DOWN)
    assert hands.client.at == (2, 6)
    hands.down(LEFT, 60)
    hands.up(LEFT)
    assert hands.client.at == (2, 5)


def hold_as_far_as_the_second_crossing():
    """The last key is still down, and the racer waits for the keyboard to repeat it."""
    hands = Hands(CROSSINGS, releases=False)
    hands.down(RIGHT, 1100)
    hands.down(DOWN, 200)
    hands.down(RIGHT, 450)
    assert hands.client.at == (2, 9) and hands.client.steering.settled
    return hands


def test_with_no_releases_an_early_turn_is_taken_though_the_racer_waits_at_a_fork():
    hands = hold_as_far_as_the_second_crossing()
    hands.down(DOWN, 60)
    hands.up(DOWN)
    assert hands.client.at == (4, 10)


def test_with_no_releases_only_standing_still_makes_a_press_one_square_again():
    hands = hold_as_far_as_the_second_crossing()
    hands.wait(60)
    hands.up(RIGHT, 450)
    assert hands.client.at == (2, 10)
    hands.down(DOWN, 60)
    hands.up(DOWN)
    assert hands.client.at == (4, 10)


@pytest.mark.parametrize(("releases", "squares"), [(True, 10), (False, 0)])
def test_another_key_stops_the_repeats_and_not_a_key_that_is_known_to_be_down(releases, squares):
    hands = Hands(CORRIDOR, releases)
    hands.down(RIGHT, 1000)
    _, column = hands.client.at
    hands.client.intent.interrupt_repeats(hands.client.time)
    hands.client.wait(5000)
    assert hands.client.at[1] - column in (squares, squares + 1)


def test_with_no_releases_a_held_key_stops_within_a_square():
    hands = Hands(CORRIDOR, releases=False)
    hands.down(RIGHT, 2000)
    _, column = hands.client.at
    hands.up(RIGHT)
    assert column == 16 and hands.client.at[1] <= column + 1


@pytest.mark.parametrize(("releases", "most"), [(True, 1.1), (False, 1.2)])
def test_someone_who_holds_keys_along_a_known_way_keeps_near_the_pace(releases, most):
    def share_of_the_pace(seed):
        client, keyboard = OfflineClient(None, "Ada", seed=seed), Keyboard(500, releases)
        course = client.world.course
        person = KeyHolder(course.maze, keyboard, 100, seed)
        client.type("\x1b[?7u" if releases else "")
        while client.steering.view.running and client.time < 60_000:
            person.look(client.steering.square, client.time)
            client.type(keyboard.sent(client.time))
            client.wait(5, step=5)
        return (client.sent[-1].made - client.sent[0].made) / (100 * (len(course.way) - 1))

    assert mean(map(share_of_the_pace, range(12))) < most
