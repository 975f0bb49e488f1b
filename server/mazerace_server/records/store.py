"""Store races, and answer questions about them."""

import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from mazerace.errors import BadInput, RecordsError
from mazerace.game.rules import DEFAULT, in_full
from mazerace.protocol import messages as m
from mazerace.replays.file import to_bytes
from mazerace.replays.replay import Replay
from mazerace.tour.level import BestRun
from mazerace_server.records import evenings
from mazerace_server.records.backlog import Backlog, StoredRace
from mazerace_server.records.database import Database
from mazerace_server.records.facts import RoundFacts
from mazerace_server.records.progress import trend
from mazerace_server.records.saving import SaveRace, SaveResult
from mazerace_server.records.server_locks import ServerLocks
from mazerace_server.records.writing import write_race

_ROWS = 10
_BATCH = 500  # Races read in one transaction, which keeps writers out while it lasts.
_WHO = "coalesce(member, name) AS who"  # Older races know their racers only by name.
_RACING = """EXISTS (
    SELECT 1 FROM races live WHERE live.maze = races.maze AND live.server IN (SELECT value FROM json_each(:alive)))"""


class Wanted(NamedTuple):
    """Which races to list: those with this racer, of this match, or begun in this span of UTC times."""

    name: str | None = None
    match: int | None = None
    since: str | None = None
    until: str | None = None


_ALL = Wanted()
_TESTS = {
    "name": "id IN (SELECT race FROM results WHERE name = :name AND race < :before ORDER BY race DESC LIMIT :limit)",
    "match": "match = :match",
    "since": "played >= :since",
    "until": "played < :until",
}


class Records:
    """Methods raise RecordsError if the file cannot be used."""

    def __init__(self, path: Path, is_solo: bool = False) -> None:
        self._is_solo = is_solo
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
        race = StoredRace(
            uid=record.uid,
            revision=record.revision,
            played=record.played,
            server=None if job.over else self._locks.own_name,
            seed=job.seed,
            watched=job.watched,
            file=file,
            in_match=record.in_match,
            level=record.level,
            par=job.par,
            stopped=job.stopped,
            paused=job.paused,
            facts=job.facts,
            run_by=self._locks.own_name,
            is_solo=self._is_solo,
        )
        try:
            self.catch_up()
            number, verdicts = self._write(race, job.replay)
            return SaveResult(file, record=number, verdicts=verdicts)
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
        except OSError, BadInput, sqlite3.Error:
            self._unwritten[race.uid] = race, replay

    def _write(self, race: StoredRace, replay: Replay) -> tuple[int, list[m.Verdict]]:
        with self.database.transaction(write=True) as db:
            if race.server == self._locks.own_name:
                self._locks.hold()
            return write_race(db, race, replay)

    def interrupted_evening(self) -> list[RoundFacts]:
        """The rounds of a recent evening whose server went before it had ended."""
        if not self.database.path.exists():
            return []
        with self.database.transaction(write=True) as db:
            return evenings.interrupted(db, self._locks.alive())

    def end_evening(self, evening: str) -> None:
        with self.database.transaction(write=True) as db:
            evenings.forget(db, evening)

    # Reading

    def history(self, limit: int | None = None, wanted: Wanted = _ALL) -> Iterator[m.PastRace]:
        """The newest races first. It holds neither the file nor all the races at once."""
        before, left = 2**63 - 1, 2**63 if limit is None else limit
        while left > 0 and (races := self._races(before, min(left, _BATCH), wanted)):
            yield from races
            before, left = races[-1].id, left - _BATCH

    def page(self, name: str | None = None, board_name: str | None = None, races: int = 2 * _ROWS) -> m.RecordsPage:
        """History and bests, of `name` or of all, and the leaders of a board: by default the latest to be ranked."""
        history = list(self.history(races, Wanted(name)))
        if not self.database.path.exists():
            return m.RecordsPage([], [], board_name or "", [])
        with self.database.transaction() as db:
            query = f"SELECT * FROM bests {'WHERE name = :name' if name else ''} ORDER BY race DESC LIMIT :rows"
            bests = _bests(db, db.execute(query, {"name": name, "rows": 2 * _ROWS}))
            board_name = board_name or (bests[0].board if bests else "")
            query = "SELECT * FROM bests WHERE board = ? ORDER BY form NULLS LAST, time LIMIT ?"
            leaders = _bests(db, db.execute(query, (board_name, _ROWS)))
            return m.RecordsPage(history, bests, board_name, leaders, _matches(db))

    def tour(self) -> dict[str, BestRun]:
        """By level. The tour is this machine's, whatever name it is played under."""
        if not self.database.path.exists():
            return {}
        with self.database.transaction() as db:
            return {
                row["level"]: BestRun(race=row["race"], time=row["time"], score=row["score"])
                for row in db.execute("SELECT * FROM tour")
            }

    def replay_file(self, race: int | None) -> bytes:
        """The replay of one race, or of the latest."""
        row = None
        if self.database.path.exists() and (race or 0) < 2**63:
            with self.database.transaction() as db:
                wanted = "coalesce(:id, (SELECT max(id) FROM races))"
                query = f"SELECT replay, {_RACING} AS racing FROM races WHERE id = {wanted}"
                row = db.execute(query, {"id": race, "alive": _json(self._locks.alive())}).fetchone()
        if not row:
            raise RecordsError(
                "No race has been recorded here. A friend's game is kept on their machine, unless you save its replay."
                if race is None
                else f"There is no race {race} in the records: `mazerace records` lists them."
            )
        if row["racing"]:
            raise RecordsError("That maze is being raced right now: its replay opens when the race is over.")
        return bytes(row["replay"])

    def _races(self, before: int, limit: int, wanted: Wanted) -> list[m.PastRace]:
        if not self.database.path.exists():
            return []
        tests = ["id < :before", *(test for field, test in _TESTS.items() if getattr(wanted, field) is not None)]
        query = f"SELECT id, played, board, rules, seed, {_RACING} AS racing, match, round, par FROM races"
        query += f" WHERE {' AND '.join(tests)}"
        with self.database.transaction() as db:
            values = {"alive": _json(self._locks.alive()), "before": before, "limit": limit} | wanted._asdict()
            rows = db.execute(f"{query} ORDER BY id DESC LIMIT :limit", values)
            races = {row["id"]: _past_race(row) for row in rows}
            matches = {past.match for past in races.values() if past.match is not None}
            totals = {match: {row["who"]: row["total"] for row in _match_table(db, match)} for match in matches}
            results = f"SELECT *, {_WHO} FROM results WHERE race IN (SELECT value FROM json_each(?))"
            for row in db.execute(results, (_json(list(races)),)):
                past = races[row["race"]]
                total = row["points"] if past.match is None else totals[past.match][row["who"]]
                past.racers.append(_past_racer(row, total))
        for past in races.values():
            past.racers.sort(key=lambda racer: racer.place or len(past.racers) + 1)
        return list(races.values())


def _bests(db: sqlite3.Connection, rows: sqlite3.Cursor) -> list[m.Best]:
    return [m.Best(**row, trend=trend(db, row["board"], row["name"])) for row in rows.fetchall()]


def _match_table(db: sqlite3.Connection, match: int) -> list[sqlite3.Row]:
    """Each racer's total, best first. Beside max(), SQLite gives the name that they had in their latest race."""
    query = f"""SELECT {_WHO}, name, max(race), coalesce(sum(points), 0) AS total FROM races JOIN results ON race = id
        WHERE match = ? GROUP BY who ORDER BY total DESC, name"""
    return db.execute(query, (match,)).fetchall()


def _matches(db: sqlite3.Connection) -> list[m.PastMatch]:
    rounds = "SELECT count(DISTINCT round) FROM races WHERE match = matches.id"
    newest = f"SELECT id, played, ({rounds}) AS rounds FROM matches JOIN races USING (id) ORDER BY id DESC LIMIT ?"
    return [
        m.PastMatch(
            **match, points=[(row["name"], row["total"]) for row in _match_table(db, match["id"])][: m.MAX_SEATS]
        )
        for match in db.execute(newest, (_ROWS,)).fetchall()
    ]


def _past_race(row: sqlite3.Row) -> m.PastRace:
    is_racing = bool(row["racing"])
    return m.PastRace(
        id=row["id"],
        played=row["played"],
        board=row["board"],
        # A race may be older than a rule, or have one from a newer Mazerace.
        rules=in_full(DEFAULT) | msgspec.json.decode(row["rules"], type=m.AnyRules),
        seed=None if is_racing or row["seed"] is None else int(row["seed"]),
        racing=is_racing,
        racers=[],
        match=row["match"],
        round=row["round"],
        par=None if is_racing else row["par"],
    )


def _past_racer(row: sqlite3.Row, total: int | None) -> m.PastRacer:
    return m.PastRacer(
        name=row["name"],
        kind=row["kind"],
        place=row["place"],
        time=row["time"],
        steps=row["steps"],
        hints=row["hints"],
        marks=row["marks"].split(",") if row["marks"] else [],
        score=row["score"],
        points=row["points"],
        team=row["team"],
        total=total,
        ending=row["ending"],
    )


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
