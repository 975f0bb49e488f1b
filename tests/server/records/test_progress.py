"""Par, form and the streak, through a whole server."""

import os
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from types import SimpleNamespace

import pytest

from mazerace.bots import par
from mazerace.game.course import DAILY_RULES, MazeSource
from mazerace.protocol import messages as m
from mazerace_server.records import store
from mazerace_server.records.store import Records
from mazerace_server.rooms.setup import Setup
from tests.support.offline import World


@pytest.fixture
def records(tmp_path):
    with closing(Records(tmp_path / "records.sqlite")) as records:
        yield records


def run(records, every=100, name="Mei", spoil=None, **world):
    """Returns the results of one race alone."""
    (mei,) = World(records=records, **world or {"size": (11, 11)}).start(name)
    mei.walk(mei.way_out(1), every)
    if spoil:
        mei.do(spoil)
    mei.walk(mei.way_out(), every)
    return mei.last(m.Results)


def ratio(results):
    return results.racers[0].outcome.time / results.par


def form(results):
    return results.racers[0].verdict.form


def test_form_is_the_middle_three_of_five_and_ranks_the_board(records):
    runs = [run(records, every) for every in (900, 100, 300, 200, 2000)]
    assert [(form(each).runs, form(each).now) for each in runs[:4]] == [(n, None) for n in (1, 2, 3, 4)]
    expected = pytest.approx(sum(sorted(map(ratio, runs))[1:4]) / 3)
    assert form(runs[-1]) == m.Form(5, expected, True, [expected])
    run(records, name="One lucky run")
    assert [(best.name, best.form) for best in records.page().leaders] == [("Mei", expected), ("One lucky run", None)]
    assert [race.par for race in records.history()][1:] == [each.par for each in reversed(runs)]


@pytest.mark.parametrize("spoil", [m.GiveUp(), m.AskHint(), "crash"])
def test_a_run_that_was_left_or_hinted_is_the_worst(records, spoil):
    def spoilt_run():
        if spoil == "crash":
            (mei,) = World(records=records, size=(11, 11)).start("Mei")
            mei.walk(mei.way_out(1))
        else:
            run(records, spoil=spoil)

    spoilt_run()
    runs = [run(records) for _ in range(4)]
    assert form(runs[-1]).now == pytest.approx(sum(sorted(map(ratio, runs))[1:]) / 3)
    spoilt_run()
    spoilt_run()
    assert form(run(records)).now is None


def test_a_chosen_maze_has_a_par_but_no_bearing_on_form(records):
    results = run(records, seed=7)
    assert results.par == 25_250 and form(results) is None


def test_a_finish_with_no_par_is_left_out_of_form(records, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(par, "LONGEST_WAY", 0)
        assert run(records).par is None
    assert form(run(records)).runs == 1


def test_par_is_secret_until_the_end(records):
    (mei,) = World(records=records, seed=7).start("Mei")
    mei.walk(mei.way_out(20))
    assert [race.par for race in records.history()] == [None] and not mei.all(m.Results)


def test_par_is_ready_for_the_fastest_run_of_a_large_maze(records):
    assert run(records, every=34, size=(61, 61), pace=30, fog="hard", seed=1).par


@pytest.fixture
def daily(tmp_path, monkeypatch):
    """Finishes the maze of `day`, at noon on that day here unless `played` says otherwise, and returns the streak."""

    def finish(day, name="Mei", played=None, is_solo=True):
        noon = datetime.fromisoformat(f"{played or day} 12:00")
        monkeypatch.setattr(World, "today", lambda world: day)
        monkeypatch.setattr(store, "datetime", SimpleNamespace(now=noon.astimezone))
        with closing(Records(tmp_path / "records.sqlite", is_solo)) as records:
            results = run(records, name=name, setup=Setup(DAILY_RULES, MazeSource(daily=True)))
        return results.racers[0].verdict.streak

    return finish


def test_the_streak_counts_days_running(daily):
    assert [daily(day) for day in ("2027-02-27", "2027-02-28", "2027-03-01", "2027-03-01", "2027-03-03")] == [
        1,
        2,
        3,
        3,
        1,
    ]


def test_a_new_name_ends_no_streak_on_ones_own_machine_and_takes_none_on_a_server(daily):
    assert [daily("2027-03-01"), daily("2027-03-02", "May"), daily("2027-03-03", "Sam", is_solo=False)] == [1, 2, 1]


def test_a_streak_that_was_earned_in_the_mornings_east_of_greenwich_is_kept(daily):
    assert [daily("2027-03-01", played="2027-03-02"), daily("2027-03-02", played="2027-03-03")] == [1, 2]
    assert daily("2027-03-04") == 3


@pytest.mark.unix("Windows does not read TZ")
def test_the_day_turns_at_this_machines_midnight():
    def today_in(zone):
        program = "from mazerace.clock import today; print(today())"
        return subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"TZ": zone})

    assert today_in("WEST+12") < today_in("EAST-14")
