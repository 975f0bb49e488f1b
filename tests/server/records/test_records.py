import errno
import json
import shutil
import sqlite3
import subprocess
import sys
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
from mazerace_server import limits
from mazerace_server.records import database, schema
from mazerace_server.records import store as records_module
from mazerace_server.records.backlog import Backlog
from mazerace_server.records.store import Records, Wanted
from mazerace_server.rooms.setup import Setup
from tests.endurance.kills import kill_servers
from tests.support.offline import World, source_of
from tests.support.online import escape, eventually, local_server, serve_command
from tests.support.terminal import MAZERACE, TIMEOUT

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
    assert [best.name for best in records.page(None, list(records.history())[-1].board).leaders] == ["Sam", "Mei"]
    assert [race.id for race in records.page("Sam").history] == [2]


@pytest.mark.parametrize(
    ("how", "marks"),
    [({"seed": 2**64 - 1}, ["chosen seed"]), ({"picture": "S.E"}, ["custom maze"]), ({"hint": True}, ["hints"])],
)
def test_marked_races_do_not_rank(records, how, marks):
    verdict = verdict_of(records, **how)
    assert (verdict.marks, verdict.best) == (marks, False)
    assert next(records.history()).racers[0].marks == marks and not records.page().bests


def marks_of(person):
    return person.view.results.racers[person.view.you].verdict.marks


def test_a_race_with_bots_does_not_rank(records):
    assert verdict_of(records, bots=2, bot_level="hard", size=(9, 15)).marks == ["not alone"]
    assert not records.page().leaders


def test_a_program_does_not_rank_beside_people(records):
    world = World(records=records)
    program = world.join("Theseus", person=False)
    program.do(m.Ready())
    program.escape()
    assert marks_of(program) == ["bot"] and next(records.history()).racers[0].kind == "bot"


@pytest.mark.parametrize("hints", ["map", "steps"])
def test_a_second_seat_that_takes_the_hints_does_not_let_the_first_rank(records, hints):
    mei, spare = World(records=records, hints=hints).start("Mei", "Spare")
    spare.do(m.AskHint())
    spare.leave()
    mei.escape()
    assert marks_of(mei) == ["not alone"] and not records.page().bests


@pytest.mark.parametrize(("open_view", "marks"), [(True, ["watched"]), (False, [])])
@pytest.mark.parametrize("way", ["", "U"], ids=["before the clock starts", "while it runs"])
def test_a_watcher_who_could_see_the_maze_stops_a_time_ranking(records, open_view, marks, way):
    world = World(records=records, open_view=open_view)
    (mei,) = world.start("Mei")
    mei.walk(way)
    world.join("Eye", watch=True).leave()
    mei.escape()
    assert marks_of(mei) == marks


def test_a_daily_maze_ranks_only_until_someone_here_has_seen_it(records):
    marks = [verdict_of(records, name, setup=DAILY).marks for name in ("Mei", "Mei", "Sam")]
    assert marks == [[], ["played before"], ["raced by others"]]


def test_a_daily_maze_that_is_given_up_in_a_second_terminal_meanwhile_does_not_rank(records):
    (mei,), (spare,) = (World(records=records, setup=DAILY).start(name) for name in ("Mei", "Spare"))
    mei.walk("U")
    spare.do(m.GiveUp())
    mei.escape()
    assert marks_of(mei) == ["raced by others"]


def test_nothing_of_a_maze_leaves_the_records_while_its_server_lives(records, monkeypatch):
    verdict_of(records, seed=7)
    with closing(Records(folders.records_file())) as server:
        mei, _ = World(records=server, seed=7).start("Mei", "Sam")
        mei.escape()
        next_year = time.time() + 365 * 86400
        monkeypatch.setattr(time, "time", lambda: next_year)
        now, earlier = records.history()
        assert (now.seed, earlier.seed, [racer.place for racer in now.racers]) == (None, None, [1, None])
        for race in (1, 2):
            with pytest.raises(RecordsError, match="being raced"):
                records.replay_file(race)
    assert [race.seed for race in records.history()] == [7, 7]
    assert finish(verify_replay(from_bytes(records.replay_file(2)))).replay.seed == 7


async def test_a_maze_is_secret_from_other_processes_until_its_server_is_killed(records):
    with serve_command("--seed", 7) as server:
        async with join(server.url, "Mei") as mei:
            await mei.next_race()
            await mei.hint()
            await eventually(lambda: list(records.history()))
            assert next(records.history()).seed is None
            server.kill()
            await eventually(lambda: next(records.history()).seed == 7)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be moved")
def test_moving_the_file_aside_in_mid_race_overwrites_nothing(records, home):
    (mei,) = World(records=records, seed=1).start("Mei")
    mei.walk("U")
    folders.records_file().rename(home / "aside.sqlite")
    with closing(Records(folders.records_file())) as other:
        verdict_of(other, "Sam")
        mei.escape()
        assert [(race.racers[0].name, bool(race.racers[0].time)) for race in other.history()] == [
            ("Mei", True),
            ("Sam", True),
        ]


def test_a_long_history_is_read_in_pieces_between_which_others_can_write(records, monkeypatch):
    monkeypatch.setattr(records_module, "_BATCH", 2)
    for name in "ABABA":
        verdict_of(records, name, size=(5, 5))
    reading = records.history()
    first = next(reading)
    with closing(Records(folders.records_file())) as other:
        verdict_of(other, size=(5, 5))
    assert [race.id for race in (first, *reading)] == [5, 4, 3, 2, 1]
    assert [race.id for race in records.history(3, Wanted("A"))] == [5, 3, 1]


def test_several_games_share_one_file(records, monkeypatch):
    monkeypatch.setattr(database, "LOCK_TIMEOUT", TIMEOUT)

    def play(name):
        with closing(Records(folders.records_file())) as own:
            return [verdict_of(own, name, size=(5, 9)) for _ in range(5)]

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, "ABCD"))
    assert len(list(records.history())) == 20


def newer(path):
    shutil.copy(FIXTURES / "records-v1.sqlite", path)
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {schema.VERSION + 1}")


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


def test_a_full_disk_is_reported_and_the_race_is_stored_once_there_is_room(records, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    verdict_of(records)
    with records.database.transaction() as db:
        db.execute("PRAGMA max_page_count = 1")
    monkeypatch.setattr(Backlog, "add", full)
    with pytest.raises(RecordsError, match="full"):
        verdict_of(records, size=(201, 201), pace=30)
    assert len(list(records.history())) == 1
    records.catch_up()
    assert len(list(records.history())) == 2


@pytest.mark.parametrize("unlocked", ["while the server runs", "after it has stopped"])
async def test_a_finish_that_meets_a_locked_file_is_shown_and_stored_late(records, monkeypatch, unlocked):
    monkeypatch.setattr(database, "LOCK_TIMEOUT", 0.1)
    verdict_of(records, "Sam", size=(5, 5))
    with closing(sqlite3.connect(folders.records_file(), isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        async with local_server("S..E", pace=30) as server, join(server.url, "Mei") as player:
            await player.next_race()
            await escape(player)
            await player.results()
            assert "locked" in player.chat[0].text and "will be added" in player.chat[0].text
            if unlocked == "while the server runs":
                other.rollback()
                records.database.lock_timeout = TIMEOUT
                await eventually(lambda: next(records.history()).racers[0].steps == 3)
    newest, _ = json.loads(subprocess.check_output([MAZERACE, "records", "--json"]))
    assert newest["racers"][0]["steps"] == 3 and not list(folders.records_file().parent.glob("*/*.race"))


async def test_killing_the_server_loses_no_result_that_was_shown():
    shown, lost = await kill_servers(4)
    assert shown and not lost


def stored_json(name):
    """What was printed for the file at the time, with the defaults of the rules that have come since."""
    races = json.loads((FIXTURES / name).read_text(encoding="utf-8"))
    return [race | {"rules": race["rules"] | {"twist": "none", "handicap": False}} for race in races]


def without_newer_keys(races):
    for race in races:
        for racer in race["racers"]:
            assert racer.pop("ending") == ("" if racer["seconds"] is None else "finished")
            assert (racer.pop("total") or 0) >= (racer["points"] or 0)
    return races


def test_version_3_files_still_open(home, monkeypatch):
    home.mkdir()
    shutil.copy(FIXTURES / "records-v3.sqlite", folders.records_file())
    races = json.loads(subprocess.run([MAZERACE, "records", "--json"], capture_output=True, check=True).stdout)
    assert races == stored_json("records-v3.json")
    monkeypatch.setattr(limits, "EVENING_KEPT", 100 * 365 * 86_400_000)
    with closing(Records(folders.records_file())) as records:
        mei = World(evening=records.interrupted_evening()).join("Mei", identity="Mei's")
    assert (mei.room.round, mei.room.seats[0].points) == (1, 2)


def test_version_1_files_still_open(home):
    home.mkdir()
    shutil.copy(FIXTURES / "records-v1.sqlite", folders.records_file())
    races = json.loads(subprocess.run([MAZERACE, "records", "--json"], capture_output=True, check=True).stdout)
    expected = stored_json("records-v1.json")
    for race in expected:  # Keys that are newer than the file have their defaults.
        race["rules"] |= {"mode": "race", "ends": "corners", "items": False, "teams": 0, "party": False}
        race |= {"match": None, "round": None, "par": None}
        race["racers"] = [racer | {"score": None, "points": None, "team": None} for racer in race["racers"]]
    assert without_newer_keys(races) == expected and len(races) == 2
    with closing(Records(folders.records_file())) as records:
        files = [records.replay_file(2), (FIXTURES / "race-v1.mazerace").read_bytes()]
        assert [best.name for best in records.page().leaders] == ["李小龙"]
        assert verdict_of(records).best
    for file in files:
        replay = finish(verify_replay(from_bytes(file))).replay
        steps = {who.name: outcome.steps for who, outcome in zip(replay.entrants, replay.outcomes, strict=True)}
        assert steps == {racer["name"]: racer["steps"] for racer in races[0]["racers"]}


def test_version_2_files_still_open(home):
    home.mkdir()
    shutil.copy(FIXTURES / "records-v2.sqlite", folders.records_file())
    races = json.loads(subprocess.run([MAZERACE, "records", "--json"], capture_output=True, check=True).stdout)
    expected = stored_json("records-v2.json")
    for race in expected:
        if race["board"] == "tour: First steps":  # The one maze in the file that was drawn, and not generated.
            race["rules"] |= {"size": [5, 13], "style": None, "loops": None}
    assert without_newer_keys(races) == expected
    with closing(Records(folders.records_file())) as records:
        page = records.page()
        assert [(best.name, best.trend) for best in page.leaders] == [("Mei", [page.leaders[0].form])]
        assert [match.rounds for match in page.matches] == [2] and records.tour()["First steps"].time == 4650
        assert all(finish(verify_replay(from_bytes(records.replay_file(race["id"])))) for race in races)


def test_a_race_under_rules_from_a_newer_game_is_still_listed(records):
    verdict_of(records)
    with closing(sqlite3.connect(folders.records_file())) as db, db:
        db.execute("""UPDATE races SET rules = '{"gravity": 2, "pace": 12}'""")
    rules = next(records.history()).rules
    assert (rules["gravity"], rules["pace"], rules["fog"]) == (2, 12, "easy")


async def test_the_records_send_no_seed_to_a_player(records):
    verdict_of(records, seed=7)
    async with local_server() as server, join(server.url, "Mei") as player:
        assert [race.seed for race in (await player.ask(m.AskRecords(), m.RecordsPage)).history] == [None]


async def test_a_room_with_its_own_maze_is_shown_that_mazes_board():
    async with local_server() as server, join(server.url, "Mei") as player:
        await player.ask(m.SetMaze(source_of("S..E")), m.RoomState, lambda room: room.origin == "custom")
        assert (await player.ask(m.AskRecords(), m.RecordsPage)).board.startswith("1x4 custom")


def test_an_old_file_that_cannot_be_written_is_still_read(home):
    home.mkdir()
    shutil.copy(FIXTURES / "records-v1.sqlite", folders.records_file())
    with closing(sqlite3.connect(folders.records_file())) as other, closing(Records(folders.records_file())) as records:
        other.execute("BEGIN IMMEDIATE")
        records.database.lock_timeout = 0
        assert len(list(records.history())) == 2


def test_a_round_that_is_stopped_gives_places_only_to_finishers_and_points_to_nobody(records):
    world = World("S..E", records=records, rounds=2)
    mei, _ = world.start("Mei", "Sam")
    mei.escape()
    world.rooms.close(world.now)
    world.work()
    (race,) = records.history()
    assert [(racer.name, racer.place, racer.points) for racer in race.racers] == [("Mei", 1, None), ("Sam", None, None)]
