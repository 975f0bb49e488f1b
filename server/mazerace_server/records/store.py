"""Store races, and answer questions about them."""

import hashlib
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from mazerace.errors import BadInput, RecordsError
from mazerace.game.rules import DEFAULT, in_full
from mazerace.protocol import messages as m
from mazerace.replays.file import to_bytes
from mazerace.replays.replay import Replay
from mazerace_server.records import ranking
from mazerace_server.records.backlog import Backlog, StoredRace
from mazerace_server.records.database import Database
from mazerace_server.records.saving import SaveRace, SaveResult
from mazerace_server.records.server_locks import ServerLocks

_ROWS = 10
_BATCH = 500  # Races read in one transaction, which keeps writers out while it lasts.
_RACING = """EXISTS (
    SELECT 1 FROM races live WHERE live.maze = races.maze AND live.server IN (SELECT value FROM json_each(:alive)))"""


class Records:
    """Methods raise RecordsError if the file cannot be used."""

    def __init__(self, path: Path) -> None:
        self.database = Database(path)
        beside = path.with_name(f"{path.name}-live")
        self._locks, self._backlog = ServerLocks(beside), Backlog(beside)
        self._unwritten: dict[str, tuple[StoredRace, Replay]] = {}  # Not even the backlog would take these.

    def close(self) -> None:
        self.database.close()
        self._locks.release()

    # Writing

    def store(self, job: SaveRace) -> SaveResult:
        """Store a race as it stands, over any earlier state of it. If that fails, it is kept for `catch_up`."""
        record, file = job.record, to_bytes(job.replay)
        record.revision += 1
        record.played = record.played or datetime.now(UTC).isoformat(timespec="seconds")
        server = None if job.over else self._locks.own_name
        race = StoredRace(record.uid, record.revision, record.played, server, job.seed, job.watched, file)
        try:
            self.catch_up()
            return SaveResult(file, *self._write(race, job.replay))
        except RecordsError:
            self._keep_for_later(race, job.replay)
            raise

    def catch_up(self) -> None:
        """Store the races that this game, or another, could not store at the time."""
        for path, race, replay in self._backlog.races():
            self._write(race, replay)
            self._backlog.remove(path)
        for uid, (race, replay) in list(self._unwritten.items()):
            self._write(race, replay)
            del self._unwritten[uid]

    def _keep_for_later(self, race: StoredRace, replay: Replay) -> None:
        try:
            self._backlog.add(race)
            self._locks.hold()
        except (OSError, BadInput, sqlite3.Error):
            self._unwritten[race.uid] = race, replay

    def _write(self, race: StoredRace, replay: Replay) -> tuple[int, list[m.Verdict]]:
        maze = hashlib.sha256(msgspec.msgpack.encode(replay.maze)).digest()[:16]
        with self.database.transaction(write=True) as db:
            if race.server == self._locks.own_name:
                self._locks.hold()
            stored = db.execute("SELECT id, revision FROM races WHERE uid = ?", (race.uid,)).fetchone()
            number, revision = stored or (_add_race(db, race, replay, maze), 0)
            if revision >= race.revision:
                return number, []
            update = "UPDATE races SET replay = ?, server = ?, revision = ? WHERE id = ?"
            db.execute(update, (race.file, race.server, race.revision, number))
            return number, _write_results(db, number, race, replay, maze)

    # Reading

    def history(self, limit: int | None = None, name: str | None = None) -> Iterator[m.PastRace]:
        """The newest races, or the newest that `name` was in. It holds neither the file nor all the races at once."""
        before, left = 2**63 - 1, 2**63 if limit is None else limit
        while left > 0 and (races := self._races(before, min(left, _BATCH), name)):
            yield from races
            before, left = races[-1].id, left - _BATCH

    def page(self, name: str | None = None, board_name: str | None = None, races: int = 2 * _ROWS) -> m.RecordsPage:
        """History and bests, of `name` or of all, and the leaders of a board: by default the latest to be ranked."""
        history = list(self.history(races, name))
        if not self.database.path.exists():
            return m.RecordsPage([], [], board_name or "", [])
        with self.database.transaction() as db:
            query = f"SELECT * FROM bests {'WHERE name = :name' if name else ''} ORDER BY race DESC LIMIT :rows"
            bests = [m.Best(*row) for row in db.execute(query, {"name": name, "rows": 2 * _ROWS})]
            board_name = board_name or (bests[0].board if bests else "")
            leaders = db.execute("SELECT * FROM bests WHERE board = ? ORDER BY time LIMIT ?", (board_name, _ROWS))
            return m.RecordsPage(history, bests, board_name, [m.Best(*row) for row in leaders])

    def replay_file(self, race: int | None) -> bytes:
        """The replay of one race, or of the latest."""
        row = None
        if self.database.path.exists() and (race or 0) < 2**63:
            with self.database.transaction() as db:
                query = f"SELECT replay, {_RACING} FROM races WHERE id = coalesce(:id, (SELECT max(id) FROM races))"
                row = db.execute(query, {"id": race, "alive": _json(self._locks.alive())}).fetchone()
        if not row:
            raise RecordsError(
                "No race has been recorded yet: play one first."
                if race is None
                else f"There is no race {race} in the records: `mazerace records` lists them."
            )
        if row[1]:
            raise RecordsError("That maze is being raced right now: its replay opens when the race is over.")
        return bytes(row[0])

    def _races(self, before: int, limit: int, racer: str | None) -> list[m.PastRace]:
        if not self.database.path.exists():
            return []
        mine = "id IN (SELECT race FROM results WHERE name = :name AND race < :before ORDER BY race DESC LIMIT :limit)"
        query = f"SELECT id, played, board, rules, seed, {_RACING} FROM races WHERE {mine if racer else 'id < :before'}"
        with self.database.transaction() as db:
            values = {"alive": _json(self._locks.alive()), "name": racer, "before": before, "limit": limit}
            races = {row[0]: _past_race(*row) for row in db.execute(f"{query} ORDER BY id DESC LIMIT :limit", values)}
            results = "SELECT race, name, kind, place, time, steps, hints, marks, score FROM results"
            wanted = "race IN (SELECT value FROM json_each(?))"
            for race, name, kind, place, time, steps, hints, marks, score in db.execute(
                f"{results} WHERE {wanted}", (_json(list(races)),)
            ):
                races[race].racers.append(m.PastRacer(name, kind, place, time, steps, hints, _split(marks), score))
        for past in races.values():
            past.racers.sort(key=lambda racer: racer.place or len(past.racers) + 1)
        return list(races.values())


def _add_race(db: sqlite3.Connection, race: StoredRace, replay: Replay, maze: bytes) -> int:
    seed = None if race.seed is None else str(race.seed)  # SQLite's integers stop at 63 bits.
    row = race.played, ranking.board_of(replay), _json(in_full(replay.rules)), seed, maze, race.uid
    insert = "INSERT INTO races (played, board, rules, seed, maze, uid, replay) VALUES (?, ?, ?, ?, ?, ?, x'')"
    return db.execute(insert, row).lastrowid or 0


def _write_results(
    db: sqlite3.Connection, number: int, race: StoredRace, replay: Replay, maze: bytes
) -> list[m.Verdict]:
    board, verdicts = ranking.board_of(replay), []
    # This is asked at the finish too, since someone may have raced the maze, and seen it, while the clock ran.
    others = "SELECT DISTINCT name FROM races CROSS JOIN results ON race = id WHERE maze = ? AND id != ?"
    earlier_racers = {name for (name,) in db.execute(others, (maze, number))}
    for index, (who, outcome) in enumerate(zip(replay.entrants, replay.outcomes, strict=True)):
        marks = ranking.marks(replay, index, race.watched, earlier_racers)
        # Until the end, the place of a racer who is still out there would give away its true distance.
        place = outcome.place if race.server is None or outcome.time is not None else None
        row = number, index, who.name, who.kind, place, outcome.time, outcome.steps, outcome.hints, ",".join(marks)
        db.execute("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*row, outcome.score))
        (former,) = db.execute("SELECT min(time) FROM bests WHERE board = ? AND name = ?", (board, who.name)).fetchone()
        best = not marks and outcome.time is not None and (former is None or outcome.time < former)
        if best:
            db.execute("INSERT OR REPLACE INTO bests VALUES (?, ?, ?, ?)", (board, who.name, outcome.time, number))
        verdicts.append(m.Verdict(marks, best, former))
    return verdicts


def _past_race(race: int, played: str, board_name: str, rules: str, seed: str | None, racing: int) -> m.PastRace:
    shown_seed = None if racing or seed is None else int(seed)
    # A race may be older than a rule, or have one from a newer Mazerace.
    all_rules = in_full(DEFAULT) | msgspec.json.decode(rules, type=m.AnyRules)
    return m.PastRace(race, played, board_name, all_rules, shown_seed, bool(racing), [])


def _split(marks: str) -> list[str]:
    return marks.split(",") if marks else []


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
