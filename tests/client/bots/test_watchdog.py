import pytest

from mazerace_client.bots.watchdog import LONGEST_GAP, AwakeClock


def test_time_for_which_the_program_was_stopped_is_not_counted_whoever_looks_first():
    time = 100.0
    clock = AwakeClock(lambda: time)
    for _ in range(10):
        time += 0.1
        clock.tick()
    assert clock.now() == pytest.approx(1)
    time += 3600
    assert clock.now() == pytest.approx(1 + LONGEST_GAP)
    clock.tick()
    time += 0.1
    assert clock.now() == pytest.approx(1.1 + LONGEST_GAP)
