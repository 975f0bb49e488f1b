import json
import shutil
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from mazerace.errors import RecordsError
from mazerace.game.course import DAILY_RULES, MazeSource
from mazerace.protocol import messages as m
from mazerace.replays.file import from_bytes
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_client import folders
from mazerace_client.player import join
from mazerace_server.records import store as records_module
from mazerace_server.records.store import LEASE, Records
from mazerace_server.rooms.room import Setup
from tests.endurance.kills import kill_servers
from tests.support.offline import World
from tests.support.online import escape, local_server
from tests.support.terminal import MAZERACE

FIXTURES = Path(__file__).parents[2] / "fixtures"
DAILY = Setup(DAILY_RULES, MazeSource(daily=True))


@pytest.fixture
def records():
    with closing(Records(folders.records_file())) as records:
        yield records


def verdict_of(records, name="Mei", *, dawdle=0, hint=False, **world):
    world = World(records=records, **world)
    (person,) = world.start(name)
    person.do(m.AskHint()) if hint else person.walk("U")
    world.wait(dawdle)
    person.escape()
    world.wait(5000)
    return person.view.results.racers[0].verdict


def test_a_faster_fresh_race_is_a_new_best(records):
    first, slower, faster = (verdict_of(records, dawdle=dawdle) for dawdle in (60_000, 120_000, 0))
    assert [verdict.best for verdict in (first, slower, faster)] == [True, False, True]
    assert first.former_best is None and slower.former_best == faster.former_best > 60_000
    assert [(best.name, best.race) for best in records.page().bests] == [("Mei", 3)]


def test_each_set_of_rules_has_its_own_leaderboard(records):
    verdict_of(records, "Mei", dawdle=60_000)
    verdict_of(records, "Sam")
    verdict_of(records, "Kit", fog="hard")
    assert [best.name for best in records.page().leaders] == ["Kit"]
    assert [best.name for best in records.page(None, records.history(9)[-1].board).leaders] == ["Sam", "Mei"]
    assert [race.id for race in records.page("Sam").history] == [2]


@pytest.mark.parametrize(
    ("how", "marks"),
    [({"seed": 2**64 - 1}, ["chosen seed"]), ({"picture": "S.E"}, ["custom maze"]), ({"hint": True}, ["hints"])],
)
def test_marked_races_do_not_rank(records, how, marks):
    assert verdict_of(records, **how) == m.Verdict(marks)
    assert records.history(1)[0].racers[0].marks == marks and not records.page().bests


def test_bots_do_not_rank(records):
    verdict_of(records, bots=2, bot_level="hard", size=(9, 15))
    assert [best.name for best in records.page().leaders] == ["Mei"]


def test_only_a_first_attempt_at_the_daily_maze_counts(records):
    quitter = World(records=records, setup=DAILY).start("Kit")[0]
    quitter.walk("U")
    quitter.leave()
    marks = [verdict_of(records, name, setup=DAILY).marks for name in ("Mei", "Mei", "Sam", "Kit")]
    assert marks == [[], ["played before"], [], ["played before"]]


def test_nothing_of_a_maze_leaves_the_records_while_it_is_raced(records, monkeypatch):
    verdict_of(records, seed=7)
    mei, sam = World(records=records, seed=7).start("Mei", "Sam")
    mei.escape()
    now, earlier = records.history(9)
    assert (now.seed, earlier.seed, [racer.place for racer in now.racers]) == (None, None, [1, None])
    for race in (1, 2):
        with pytest.raises(RecordsError, match="being raced"):
            records.replay_file(race)
    with monkeypatch.context() as crashed:
        later = time.time() + LEASE + 1
        crashed.setattr(records_module.time, "time", lambda: later)
        assert finish(verify_replay(from_bytes(records.replay_file(2)))).replay.seed == 7
    sam.escape()
    assert [race.seed for race in records.history(9)] == [7, 7]


def test_several_games_share_one_file(records, monkeypatch):
    monkeypatch.setattr(records_module, "LOCK_TIMEOUT", 60)

    def play(name):
        with closing(Records(records.path)) as own:
            return [verdict_of(own, name, size=(5, 9)) for _ in range(5)]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, "ABCD"))
    assert len(records.history(-1)) == 20


def newer(path):
    shutil.copy(FIXTURES / "records-v1.sqlite", path)
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 2")


def foreign(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (newer, "newer Mazerace"),
        (foreign, "another program"),
        (lambda path: path.write_bytes(b"precious" * 99), "not a database"),
        (lambda path: path.write_bytes((FIXTURES / "records-v1.sqlite").read_bytes()[:9000]), "malformed"),
    ],
)
async def test_a_file_that_cannot_be_used_is_reported_left_alone_and_stops_no_race(home, spoil, cause):
    home.mkdir()
    spoil(path := folders.records_file())
    before = path.read_bytes()
    async with local_server("S..E") as server, join(server.url, "Mei") as player:
        await player.next_race()
        await escape(player)
        assert (await player.results()).record is None and player.race.finish
        assert cause in player.chat[0].text and str(home) not in player.chat[0].text
    listing = subprocess.run([MAZERACE, "records"], capture_output=True, text=True)
    assert listing.returncode == 2 and cause in listing.stderr and listing.stderr.count("\n") == 1
    assert path.read_bytes() == before


def test_a_full_disk_is_reported_and_what_was_stored_stays(records):
    verdict_of(records)
    records._db.execute("PRAGMA max_page_count = 1")
    with pytest.raises(RecordsError, match="full"):
        verdict_of(records, size=(201, 201), pace=30)
    assert len(records.history(9)) == 1


async def test_a_locked_file_holds_up_neither_moves_nor_the_finish_for_long(monkeypatch):
    monkeypatch.setattr(records_module, "LOCK_TIMEOUT", 0.5)
    with closing(Records(folders.records_file())) as other:
        verdict_of(other, size=(5, 5))
        other._db.execute("BEGIN EXCLUSIVE")
        async with local_server("S..E", pace=30) as server, join(server.url, "Mei") as player:
            await player.next_race()
            await escape(player)
            await player.results()
            assert "locked" in player.chat[0].text


async def test_killing_the_server_loses_no_result_that_was_shown():
    shown, lost = await kill_servers(4)
    assert shown and not lost


def test_version_1_files_still_open(home):
    home.mkdir()
    shutil.copy(FIXTURES / "records-v1.sqlite", folders.records_file())
    races = json.loads(subprocess.run([MAZERACE, "records", "--json"], capture_output=True, check=True).stdout)
    expected = json.loads((FIXTURES / "records-v1.json").read_text(encoding="utf-8"))
    assert races == expected and len(races) == 2
    with closing(Records(folders.records_file())) as records:
        files = [records.replay_file(2), (FIXTURES / "race-v1.mazerace").read_bytes()]
        assert [best.name for best in records.page().leaders] == ["李小龙"]
        assert verdict_of(records).best
    for file in files:
        replay = finish(verify_replay(from_bytes(file))).replay
        steps = {who.name: outcome.steps for who, outcome in zip(replay.entrants, replay.outcomes, strict=True)}
        assert steps == {racer["name"]: racer["steps"] for racer in races[0]["racers"]}


def test_a_race_under_rules_from_a_newer_game_is_still_listed(records):
    verdict_of(records)
    with closing(sqlite3.connect(records.path)) as db, db:
        db.execute("""UPDATE races SET rules = '{"gravity": 2, "pace": 12}'""")
    rules = records.history(1)[0].rules
    assert (rules["gravity"], rules["pace"], rules["fog"]) == (2, 12, "easy")


async def test_the_records_send_no_seed_to_a_player(records):
    verdict_of(records, seed=7)
    async with local_server() as server, join(server.url, "Mei") as player:
        assert [race.seed for race in (await player.ask(m.AskRecords(), m.RecordsPage)).history] == [None]
