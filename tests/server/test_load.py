"""How the server tells that it is loaded, and what it then holds back."""

import pytest

from mazerace.errors import Refusal
from mazerace.protocol import messages as m
from mazerace_server import limits
from mazerace_server.load import Load, LoadGauge
from tests.support.offline import World

CORRIDOR = "S..........E"


def levels(*shares, moves=5000, late=0):
    gauge, found = LoadGauge(), []
    for share in shares:
        gauge.moves = moves
        gauge.read(500, 500 * share, late)
        found.append(gauge.load.name)
    return " ".join(found)


def test_a_level_lasts_until_the_work_has_fallen_well_below_where_it_began():
    assert levels(0.3, 0.5, 0.3, 0.95, 0.85, 0.6, 0.1) == "QUIET BUSY BUSY FULL FULL BUSY QUIET"


def test_nobody_is_turned_away_until_sending_less_has_failed():
    assert levels(1, 0.6, 1) == "BUSY BUSY FULL"


def test_a_server_that_shares_its_core_goes_by_how_late_it_runs():
    assert levels(0.3, 0.3, late=40) == "BUSY FULL"


def test_work_that_is_not_moves_is_no_load():
    assert levels(1, 1, 1, moves=100, late=400) == "QUIET QUIET QUIET"


def racing(load, *names, picture=CORRIDOR):
    world = World(picture)
    people = world.start(*names)
    world.wait(limits.LONGEST_HOLD)
    world.rooms.gauge.load = load
    return world, *people


def count_messages(person):
    messages, send = [], person.send_together
    person.send_together = lambda reports: (messages.append([type(report) for report in reports]), send(reports))
    return messages


def test_a_quiet_server_shows_a_step_and_its_footprint_at_once_in_one_message():
    _, mei, sam = racing(Load.QUIET, "Mei", "Sam")
    messages = count_messages(sam)
    mei.move(2)
    assert sam.view.rivals == {0: 1} and messages == [[m.Rival, m.Things]]


def test_on_a_busy_server_a_rival_rides_on_the_next_answer():
    _, mei, sam = racing(Load.BUSY, "Mei", "Sam")
    messages = count_messages(sam)
    mei.move(2)
    assert mei.view.square == 1 and sam.view.rivals == {0: 0}
    sam.move(2)
    assert sam.view.rivals == {0: 1} and messages == [[m.Rival, m.Things, m.Moved]]


def test_someone_who_stands_still_waits_no_longer_than_the_limit():
    world, mei, sam = racing(Load.BUSY, "Mei", "Sam")
    mei.move(2)
    world.wait(limits.LONGEST_HOLD - 1)
    mei.move(2)
    assert sam.view.rivals == {0: 0}
    world.wait(1)
    assert sam.view.rivals == {0: 2}


def test_a_report_that_cannot_wait_does_not_overtake_those_that_do():
    _, mei, sam = racing(Load.BUSY, "Mei", "Sam")
    mei.move(2)
    mei.do(m.Say("hello"))
    assert [type(report) for report in sam.heard[-3:]] == [m.Rival, m.Things, m.Chat]


def test_in_a_full_room_a_step_among_the_crowd_is_one_message_however_quiet_the_server():
    world, mover, *rivals = racing(Load.QUIET, *(f"P{number}" for number in range(48)))
    mover.move(2)
    assert mover.view.square == 1 and {rival.view.rivals[0] for rival in rivals} == {0}
    world.wait(limits.LONGEST_HOLD)
    assert {rival.view.rivals[0] for rival in rivals} == {1}


def test_what_was_held_for_a_broken_connection_does_not_come_before_the_welcome():
    _, mei, sam = racing(Load.BUSY, "Mei", "Sam")
    mei.move(2)
    sam.heard.clear()
    sam.resume()
    assert isinstance(sam.heard[0], m.Welcome) and len(sam.all(m.Rival)) == 1 and sam.view.rivals == {0: 1}


def test_a_full_server_refuses_newcomers_but_not_its_owner_or_a_racer_who_comes_back():
    world, mei, _ = racing(Load.FULL, "Mei", "Sam")
    with pytest.raises(Refusal, match="keep up"):
        world.join("Late")
    assert world.join("Owner", owner=True).room
    mei.drop()
    mei.resume()
    mei.move(2)
    assert mei.view.square == 1


def test_bots_that_think_hard_are_hurried_less_and_run_the_same_race():
    def race(is_slow):
        world = World(seed=3, size=(9, 9), bots=4)
        (mei,) = world.start("Mei")
        world.is_slow, began = is_slow, world.now
        mei.do(m.GiveUp())
        while not mei.view.results:
            world.wait(10)
        return world.now - began, [result.outcome for result in mei.view.results.racers]

    (quick_wait, quick_outcomes), (slow_wait, slow_outcomes) = race(False), race(True)
    assert slow_outcomes == quick_outcomes and slow_wait > 2 * quick_wait
