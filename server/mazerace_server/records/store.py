"""Every race, kept in one SQLite file that several games may share."""

import hashlib
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from mazerace.errors import RecordsError
from mazerace.game.racer import Entrant, Outcome
from mazerace.game.rules import DEFAULT, Rules, in_full
from mazerace.protocol import messages as m
from mazerace.replays.replay import Replay
from mazerace_server.records.saving import RecordId

VERSION = 1
LEASE = 30  # seconds. A race counts as under way while its server keeps renewing this, so a crash frees the maze.
LOCK_TIMEOUT = 3.0  # seconds to wait for another game that is writing
_APPLICATION_ID = int.from_bytes(b"Maze")
_ROWS = 10

_SCHEMA = (
    """CREATE TABLE races (
        id INTEGER PRIMARY KEY, played TEXT NOT NULL, board TEXT NOT NULL, rules TEXT NOT NULL, seed TEXT,
        maze BLOB NOT NULL, racing_until REAL, replay BLOB NOT NULL)""",
    "CREATE INDEX races_by_maze ON races (maze, racing_until)",
    """CREATE TABLE results (
        race INTEGER NOT NULL REFERENCES races, racer INTEGER NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL,
        place INTEGER, time INTEGER, steps INTEGER NOT NULL, hints INTEGER NOT NULL, marks TEXT NOT NULL,
        PRIMARY KEY (race, racer)) WITHOUT ROWID""",
    "CREATE INDEX results_by_name ON results (name, race)",
    """CREATE TABLE bests (
        board TEXT NOT NULL, name TEXT NOT NULL, time INTEGER NOT NULL, race INTEGER NOT NULL REFERENCES races,
        PRIMARY KEY (board, name)) WITHOUT ROWID""",
    "CREATE INDEX bests_by_time ON bests (board, time)",
    "CREATE INDEX bests_by_race ON bests (race)",
    "CREATE INDEX bests_by_name ON bests (name, race)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)
_RACING = "EXISTS (SELECT 1 FROM races live WHERE live.maze = races.maze AND live.racing_until > :now)"


def board(rules: Rules, day: str = "", custom: tuple[int, int] | None = None) -> str:
    """The name of a set of rules. Times rank beside each other only under the same one."""
    if day:
        return f"daily {day}"
    maze = (
        "{}x{} custom".format(*custom)
        if custom
        else "{}x{} {}, loops {:g}".format(*rules.size, rules.style, rules.loops)
    )
    return f"{maze}, fog {rules.fog}{'' if rules.memory else ', no memory'}, pace {rules.pace}"


def _marks(replay: Replay, who: Entrant, outcome: Outcome, repeat: bool) -> list[str]:
    """Why a run does not rank."""
    reasons = {
        who.kind: who.kind != "person",
        "chosen seed": replay.origin == "seed",
        "custom maze": replay.origin == "custom",
        "played before": repeat,
        "hints": outcome.hints > 0,
    }
    return [mark for mark, applies in reasons.items() if applies]


class Records:
    """Every method raises RecordsError if the file cannot be used, and leaves such a file as it is."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock_timeout = LOCK_TIMEOUT
        self._db: sqlite3.Connection | None = None

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    # Writing

    def store(self, record: RecordId, replay: Replay, file: bytes, over: bool) -> list[m.Verdict]:
        """Store a race as it stands, over any earlier state of the same `record`."""
        custom = (replay.maze.rows, replay.maze.cols) if replay.origin == "custom" else None
        board_name = board(replay.rules, replay.day, custom)
        with self._transaction(write=True) as db:
            race = record.id or self._add_race(db, record, replay, board_name)
            lease = None if over else time.time() + LEASE
            db.execute("UPDATE races SET replay = ?, racing_until = ? WHERE id = ?", (file, lease, race))
            verdicts = []
            for index, (who, outcome) in enumerate(zip(replay.entrants, replay.outcomes, strict=True)):
                former = record.former_bests[index]
                marks = _marks(replay, who, outcome, record.repeats[index])
                # Until the end, the place of a racer who is still out there would give away its true distance.
                place = outcome.place if over or outcome.time is not None else None
                row = (
                    race,
                    index,
                    who.name,
                    who.kind,
                    place,
                    outcome.time,
                    outcome.steps,
                    outcome.hints,
                    ",".join(marks),
                )
                db.execute("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
                best = not marks and outcome.time is not None and (former is None or outcome.time < former)
                if best:
                    db.execute(
                        "INSERT INTO bests VALUES (?, ?, ?, ?) ON CONFLICT (board, name)"
                        " DO UPDATE SET time = excluded.time, race = excluded.race WHERE excluded.time < time",
                        (board_name, who.name, outcome.time, race),
                    )
                verdicts.append(m.Verdict(marks, best, former))
        record.id = race
        return verdicts

    def renew(self, races: list[int]) -> None:
        with self._transaction(write=True) as db:
            db.executemany(
                "UPDATE races SET racing_until = ? WHERE id = ? AND racing_until IS NOT NULL",
                [(time.time() + LEASE, race) for race in races],
            )

    def _add_race(self, db: sqlite3.Connection, record: RecordId, replay: Replay, board_name: str) -> int:
        maze = hashlib.sha256(msgspec.msgpack.encode(replay.maze)).digest()[:16]
        names = [entrant.name for entrant in replay.entrants]
        if replay.day:  # Everyone has a first attempt at the daily maze.
            played = "SELECT 1 FROM races CROSS JOIN results ON race = id WHERE maze = ? AND name = ?"
            record.repeats = [bool(db.execute(played, (maze, name)).fetchone()) for name in names]
        else:
            record.repeats = [bool(db.execute("SELECT 1 FROM races WHERE maze = ?", (maze,)).fetchone())] * len(names)
        best = "SELECT min(time) FROM bests WHERE board = ? AND name = ?"
        record.former_bests = [db.execute(best, (board_name, name)).fetchone()[0] for name in names]
        played_at = datetime.now(UTC).isoformat(timespec="seconds")
        seed = None if replay.seed is None else str(replay.seed)  # SQLite's integers stop at 63 bits.
        row = played_at, board_name, msgspec.json.encode(in_full(replay.rules)).decode(), seed, maze
        race: int = db.execute("INSERT INTO races VALUES (NULL, ?, ?, ?, ?, ?, NULL, x'')", row).lastrowid or 0
        return race

    # Reading

    def history(self, limit: int, name: str | None = None) -> list[m.PastRace]:
        """The newest races, or the newest that `name` was in. A limit of -1 means all."""
        if not self.path.exists():
            return []
        mine = "WHERE id IN (SELECT race FROM results WHERE name = :name ORDER BY race DESC LIMIT :limit)"
        query = f"SELECT id, played, board, rules, seed, {_RACING} FROM races {mine if name else ''}"
        with self._transaction() as db:
            rows = db.execute(
                f"{query} ORDER BY id DESC LIMIT :limit", {"now": time.time(), "name": name, "limit": limit}
            )
            races = {row[0]: _past_race(*row) for row in rows}
            results = "SELECT race, name, kind, place, time, steps, hints, marks FROM results"
            ids = msgspec.json.encode(list(races)).decode()
            for race, *racer in db.execute(f"{results} WHERE race IN (SELECT value FROM json_each(?))", (ids,)):
                racer[-1] = racer[-1].split(",") if racer[-1] else []
                races[race].racers.append(m.PastRacer(*racer))
        for past in races.values():
            past.racers.sort(key=lambda racer: racer.place or len(past.racers) + 1)
        return list(races.values())

    def page(self, name: str | None = None, board_name: str | None = None, races: int = 2 * _ROWS) -> m.RecordsPage:
        """History and bests, of `name` or of all, and the leaders of a board: by default the latest to be ranked."""
        history = self.history(races, name)
        if not self.path.exists():
            return m.RecordsPage([], [], board_name or "", [])
        with self._transaction() as db:
            query = f"SELECT * FROM bests {'WHERE name = :name' if name else ''} ORDER BY race DESC LIMIT :rows"
            bests = [m.Best(*row) for row in db.execute(query, {"name": name, "rows": 2 * _ROWS})]
            board_name = board_name or (bests[0].board if bests else "")
            leaders = db.execute("SELECT * FROM bests WHERE board = ? ORDER BY time LIMIT ?", (board_name, _ROWS))
            return m.RecordsPage(history, bests, board_name, [m.Best(*row) for row in leaders])

    def replay_file(self, race: int | None) -> bytes:
        """The replay of one race, or of the latest."""
        row = None
        if self.path.exists() and (race or 0) < 2**63:
            with self._transaction() as db:
                query = f"SELECT replay, {_RACING} FROM races WHERE id = coalesce(:id, (SELECT max(id) FROM races))"
                row = db.execute(query, {"id": race, "now": time.time()}).fetchone()
        if not row:
            raise RecordsError(
                "No race has been recorded yet: play one first."
                if race is None
                else f"There is no race {race} in the records: `mazerace records` lists them."
            )
        if row[1]:
            raise RecordsError("That maze is being raced right now: its replay opens when the race is over.")
        return bytes(row[0])

    # The file

    @contextmanager
    def _transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            db = self._db or self._connect()
            db.execute(f"PRAGMA busy_timeout = {int(self.lock_timeout * 1000)}")
            with db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                self._has_schema(db)
                yield db
        except (sqlite3.Error, OSError, ValueError, TypeError, KeyError) as error:
            self.close()
            cause = error.strerror if isinstance(error, OSError) else error
            trouble = f"The records cannot be used ({cause})"
            raise RecordsError(f"{trouble}: see to {self.path}, or move it aside.", f"{trouble}.") from error

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        db = self._db = sqlite3.connect(self.path, timeout=self.lock_timeout, isolation_level=None)
        db.execute("PRAGMA cache_size = 64")  # pages. A write touches few, and a server runs for months.
        if not self._has_schema(db):
            with db:
                db.execute("BEGIN IMMEDIATE")
                if not self._has_schema(db):  # Another game may have got there first.
                    for statement in _SCHEMA:
                        db.execute(statement)
        return db

    def _has_schema(self, db: sqlite3.Connection) -> bool:
        version, owner, tables = db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if version > VERSION:
            raise sqlite3.DatabaseError("they were written by a newer Mazerace, so upgrade")
        if tables and owner != _APPLICATION_ID:
            raise sqlite3.DatabaseError("the file is another program's database")
        return bool(tables)


def _past_race(race: int, played: str, board_name: str, rules: str, seed: str | None, racing: int) -> m.PastRace:
    shown_seed = None if racing or seed is None else int(seed)
    # A race may be older than a rule, or have one from a newer Mazerace.
    all_rules = in_full(DEFAULT) | msgspec.json.decode(rules, type=m.AnyRules)
    return m.PastRace(race, played, board_name, all_rules, shown_seed, bool(racing), [])
