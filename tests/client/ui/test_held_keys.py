"""Which of the keys that a terminal sends are the keyboard's repeats, and which will have their release reported."""

from itertools import accumulate

import pytest

from mazerace_client.ui.app.held_keys import HeldKeys, Stroke


def repeats(*gaps):
    """For each key after the first, in a terminal that reports no releases."""
    held = HeldKeys()
    held.press("right", 0)
    return [held.press("right", time).is_repeat for time in accumulate(gaps)]


@pytest.mark.parametrize("delay", [200, 250, 500, 660, 1000])
@pytest.mark.parametrize("gap", [15, 33, 40, 90])
def test_a_wait_and_then_two_quick_gaps_are_a_held_key(delay, gap):
    assert repeats(delay, gap, gap, gap) == [False, False, True, True]


@pytest.mark.parametrize(
    "gaps",
    [[120] * 6, [300] * 6, [500, 110, 110, 110], [500, 0, 0, 0], [1500, 33, 33, 33], [33] * 6],
    ids=["fast taps", "slow taps", "a wait and fast taps", "taps that a link bunched", "too long a wait", "no wait"],
)
def test_nothing_else_is(gaps):
    assert not any(repeats(*gaps))


def test_repeats_that_a_link_has_bunched_are_still_repeats_until_a_long_gap():
    assert repeats(500, 33, 33, 200, 0, 0, 33, 300)[2:] == [True, True, True, True, True, False]


def test_another_key_ends_the_repeats():
    held = HeldKeys()
    assert [held.press("right", time) for time in (0, 500, 533, 566)][-1].is_repeat
    assert held.press("down", 580) == Stroke("down")
    assert held.press("right", 600) == Stroke("right")


def test_where_releases_are_reported_a_key_repeats_until_it_comes_up():
    held = HeldKeys()
    held.expect_releases()
    assert held.press("up", 0) == Stroke("up", is_down=True)
    assert held.press("up", 500) == Stroke("up", is_repeat=True, is_down=True)
    assert held.release("up") == "up"
    assert held.press("up", 533) == Stroke("up", is_down=True)


def test_a_press_long_after_a_lost_release_is_no_repeat():
    held = HeldKeys()
    held.expect_releases()
    held.press("up", 0)
    assert not held.press("up", 1100).is_repeat


def test_letters_are_not_taken_to_be_down_until_one_has_come_up():
    held = HeldKeys()
    held.expect_releases()
    assert not held.press("d", 0).is_down
    held.release("d")
    assert held.press("W", 100).is_down
    assert not held.press("enter", 200).is_down


@pytest.mark.parametrize(("pressed", "released"), [("D", "d"), ("d", "D"), ("s-left", "left"), ("left", "s-left")])
def test_a_key_comes_up_under_the_name_that_it_went_down_with(pressed, released):
    held = HeldKeys()
    held.press(pressed, 0)
    assert held.release(released) == pressed
    assert held.release(released) is None


def test_the_release_of_an_earlier_key_leaves_the_latest_repeating():
    held = HeldKeys()
    held.expect_releases()
    held.press("right", 0)
    held.press("down", 100)
    held.release("right")
    assert held.press("down", 600).is_repeat


def test_after_a_lost_focus_no_key_is_down():
    held = HeldKeys()
    held.expect_releases()
    held.press("up", 0)
    held.press("left", 10)
    held.forget()
    assert held.release("up") is None
    assert not held.press("left", 50).is_repeat
