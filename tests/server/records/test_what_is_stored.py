import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from mazerace.game.racer import Outcome
from mazerace.protocol import messages as m
from mazerace.replays.file import from_bytes
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_client import folders
from mazerace_server.records.server_locks import read_only_uri
from mazerace_server.records.store import Records
from tests.support.offline import World


@pytest.fixture
def records():
    with closing(Records(folders.records_file())) as records:
        yield records


def test_five_runs_of_which_the_last_was_left_give_form(records):
    for run in range(5):
        (mei,) = World(size=(11, 11), records=records).start("Mei")
        mei.escape() if run < 4 else mei.do(m.GiveUp())
    assert mei.view.results.racers[0].verdict.form.now == records.page().bests[0].form > 0


def test_a_maze_file_has_its_own_size_and_no_style(records):
    World("S..E", records=records).start("Mei")[0].escape()
    rules = next(records.history()).rules
    assert (rules["size"], rules["style"], rules["loops"], rules["fog"]) == ([1, 4], None, None, "easy")


def test_an_older_save_of_a_race_does_not_replace_a_newer(records, monkeypatch):
    saves, write = [], records._write
    monkeypatch.setattr(records, "_write", lambda *save: (saves.append(save), write(*save))[1])
    World("S..E", records=records).start("Mei")[0].escape()
    records._backlog.add(saves[0][0])
    records.catch_up()
    assert next(records.history()).racers[0].time == from_bytes(records.replay_file(1)).outcomes[0].time == 200


def test_a_statistic_that_is_added_to_an_outcome_leaves_stored_replays_whole():
    class WithBumps(Outcome, frozen=True):
        bumps: int = 7

    world = World("S..E")
    world.start("Mei")[0].escape()
    (outcome,) = (replay := world.kept[-1]).outcomes
    richer = WithBumps(**{name: getattr(outcome, name) for name in Outcome.__struct_fields__})
    assert finish(verify_replay(replace(replay, outcomes=[richer]))).length == 200


@pytest.mark.windows("only Windows has shares")
def test_sqlite_takes_the_uri_of_a_lock_on_a_windows_share():
    uri = read_only_uri(Path(r"\\localhost\no such share\a lock"))
    assert uri == "file:////localhost/no%20such%20share/a%20lock?mode=ro"
    with pytest.raises(sqlite3.OperationalError, match="unable to open"):
        sqlite3.connect(uri, uri=True)
    assert read_only_uri(Path(r"C:\Users\lock")) == "file:///C:/Users/lock?mode=ro"
