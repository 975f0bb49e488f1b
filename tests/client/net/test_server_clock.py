from random import Random

from mazerace_client.net.server_clock import ServerClock

AHEAD = 5_000_000


def ping(clock, sent, there, back, ahead=AHEAD):
    clock.hear(sent, sent + there + ahead, sent + there + back)


def test_jitter_and_stalls_in_either_direction_leave_the_clock_true():
    clock, random = ServerClock(), Random(1)
    for second in range(30):
        ping(clock, 1000 * second, random.randint(20, 300), random.randint(20, 300))
    before = clock.as_ours(AHEAD)
    ping(clock, 30_000, 1500, 20)
    ping(clock, 31_000, 20, 1500)
    assert abs(before) < 20 and clock.as_ours(AHEAD) == 0 and clock.round_trip == 40


def test_after_a_sleep_the_first_ping_sets_it_right():
    clock = ServerClock()
    for second in range(10):
        ping(clock, 1000 * second, 5, 5)
    ping(clock, 10_000, 30, 30, ahead=AHEAD + 60_000)
    assert clock.as_ours(AHEAD + 60_000) == 0
