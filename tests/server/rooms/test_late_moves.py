"""Moves that come bunched, late or with times that are lies, and a race that is paused."""

from contextlib import closing

import pytest

from mazerace.game.pace import ALLOWANCE
from mazerace.game.terms import LATEST_MOVE
from mazerace.protocol import messages as m
from mazerace.replays.file import from_bytes, to_bytes
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_client import folders
from mazerace_server import limits
from mazerace_server.records.store import Records
from tests.support.offline import World

RIGHT = 2
CORRIDOR = "S" + "." * 9 + "E"
LONG = "S" + "." * 199 + "E"


def burst(person, times):
    for made in times:
        person.move(RIGHT, made=made)


def test_moves_with_no_time_that_come_at_once_wait_their_turn():
    world = World(CORRIDOR)
    mei, _ = world.start("Mei", "Sam")
    burst(mei, [None] * 10)
    assert mei.at == (0, 2)
    world.wait(900)
    assert [moved.number for moved in mei.all(m.Moved)] == list(range(1, 11)) and mei.view.finish.time == 900


def test_moves_that_were_held_up_count_from_when_they_were_made_and_the_replay_agrees():
    world = World(CORRIDOR)
    mei, sam = world.start("Mei", "Sam")
    world.wait(1900)
    burst(mei, range(0, 1000, 100))
    assert mei.view.finish == m.Finished(1, 900)
    sam.do(m.GiveUp())
    file = to_bytes(mei.stored[0])
    assert file[8] == 3 and finish(verify_replay(from_bytes(file))).replay.outcomes[0].time == 900


@pytest.mark.parametrize("claim", [0, 2**31 - 1])
def test_a_lie_gains_no_more_than_the_bound_and_never_beats_the_pace(claim):
    world = World(LONG)
    mei, _ = world.start("Mei", "Sam")
    world.wait(10_000)
    burst(mei, [claim] * 100)
    assert mei.at[1] == 1 + (ALLOWANCE + (0 if claim else LATEST_MOVE)) // 100
    world.wait(1000)
    assert mei.at[1] == 11 + (ALLOWANCE + (0 if claim else LATEST_MOVE)) // 100


def test_a_place_that_has_been_shown_is_not_taken_back():
    world = World(CORRIDOR)
    mei, sam = world.start("Mei", "Sam")
    world.wait(300)
    sam.escape()
    burst(mei, range(0, 1000, 100))
    world.wait(1)
    assert (sam.view.finish, mei.view.finish) == (m.Finished(1, 1200), m.Finished(2, 1201))
    assert [outcome.place for outcome in finish(verify_replay(mei.stored[0])).replay.outcomes] == [2, 1]


def test_saving_moves_up_is_no_way_past_a_hunter():
    world = World(seed=1, mode="hunt")
    _, sam = world.start("Mei", "Sam")
    world.wait(1900)
    burst(sam, range(0, 1900, 100))
    assert len(sam.all(m.Moved)) == 1 + ALLOWANCE // 100


def test_a_hint_takes_its_turn_among_the_moves():
    world = World(LONG)
    mei, _ = world.start("Mei", "Sam")
    burst(mei, [None] * 5)
    mei.do(m.AskHint())
    mei.move(RIGHT)
    world.wait(3000)
    assert mei.last(m.Hinted).square == 5 and mei.at == (0, 5)
    world.wait(500)
    assert mei.at == (0, 6)


def test_moves_that_are_waiting_are_not_made_twice_after_a_broken_link():
    world = World(LONG)
    mei, _ = world.start("Mei", "Sam")
    burst(mei, [None] * 8)
    mei.resume()
    assert mei.view.last_move == 2
    for number in range(3, 9):
        mei.do(m.Move(number, RIGHT))
    world.wait(2000)
    assert mei.at == (0, 8)


def test_too_many_waiting_moves_are_refused():
    mei, _ = World(LONG).start("Mei", "Sam")
    burst(mei, [None] * (limits.WAITING_MOVES + 2))
    assert not mei.all(m.Refused)
    mei.move(RIGHT)
    assert mei.last(m.Refused).code == "too fast"


def test_a_pause_stops_the_clock_and_the_bots():
    world = World(LONG, bots=1, open_view=True, fog="off")
    (mei,) = world.start("Mei")
    mei.walk("RRRRRRRRRR")
    mei.do(m.Pause())
    bot, paused = mei.view.rivals[1], mei.last(m.Clock)
    mei.move(RIGHT)
    world.wait(600_000)
    assert (paused.paused, paused.elapsed, mei.at, mei.view.rivals[1]) == (True, 1000, (0, 10), bot)
    mei.do(m.Pause(False))
    assert (mei.last(m.Clock).paused, mei.last(m.Clock).elapsed) == (False, 1000)
    world.wait(500)
    assert mei.at == (0, 11) and mei.view.rivals[1] > bot


def test_a_paused_run_does_not_rank():
    with closing(Records(folders.records_file())) as records:
        world = World(size=(5, 5), records=records)
        (mei,) = world.start("Mei")
        mei.walk(mei.way_out(1))
        for paused in (True, False):
            mei.do(m.Pause(paused))
        mei.escape()
        assert mei.view.results.racers[0].verdict.marks == ["paused"] and not records.page().bests


def test_nobody_else_is_ever_kept_waiting_by_a_pause():
    world = World(LONG)
    (mei,) = world.start("Mei")
    mei.move(RIGHT)
    mei.do(m.Pause())
    world.join("Sam")
    assert not mei.last(m.Clock).paused
    mei.do(m.Pause())
    assert not mei.last(m.Clock).paused and "other people" in mei.last(m.Refused).text


def test_a_par_that_is_late_follows_the_results_with_the_form():
    with closing(Records(folders.records_file())) as records:
        world = World(size=(31, 31), records=records)
        world.is_slow = True
        (mei,) = world.start("Mei")
        mei.walk(mei.way_out(1))
        late, world.pars = world.pars, []
        mei.escape()
        first = mei.view.results
        assert first.par is None and first.racers[0].verdict.best
        world.pars = late
        world.wait(60_000)
        verdict = mei.view.results.racers[0].verdict
        assert mei.view.results.par == next(records.history()).par > 0 and verdict.best and verdict.form.runs == 1
