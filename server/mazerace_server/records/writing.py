"""Put one race in the tables, inside a transaction."""

import hashlib
import sqlite3

import msgspec

from mazerace.game.match import round_points
from mazerace.game.modes import MODES
from mazerace.game.rules import in_full
from mazerace.protocol.messages import Verdict
from mazerace.replays.replay import Replay
from mazerace_server.records import progress, ranking
from mazerace_server.records.backlog import StoredRace


def write_race(db: sqlite3.Connection, race: StoredRace, replay: Replay) -> tuple[int, list[Verdict]]:
    """Over any earlier state of it. Returns its id, and what each run is worth."""
    maze = hashlib.sha256(msgspec.msgpack.encode(replay.maze)).digest()[:16]
    stored = db.execute("SELECT id, revision FROM races WHERE uid = ?", (race.uid,)).fetchone()
    number, revision = stored or (_add_race(db, race, replay, maze), 0)
    if revision >= race.revision:
        return number, []
    update = "UPDATE races SET replay = ?, server = ?, revision = ?, par = ? WHERE id = ?"
    db.execute(update, (race.file, race.server, race.revision, race.par, number))
    # This is asked at the finish too, since someone may have raced the maze, and seen it, while the clock ran.
    others = "SELECT DISTINCT name FROM races CROSS JOIN results ON race = id WHERE maze = ? AND id != ?"
    earlier_racers = {name for (name,) in db.execute(others, (maze, number))}
    return number, _write_results(db, number, race, replay, earlier_racers)


def _add_race(db: sqlite3.Connection, race: StoredRace, replay: Replay, maze: bytes) -> int:
    seed = None if race.seed is None else str(race.seed)  # SQLite's integers stop at 63 bits.
    rules = msgspec.json.encode(in_full(replay.rules)).decode()
    insert = "INSERT INTO races (played, board, rules, seed, maze, uid, replay) VALUES (?, ?, ?, ?, ?, ?, x'')"
    number = (
        db.execute(insert, (race.played, ranking.board_of(replay, race.level), rules, seed, maze, race.uid)).lastrowid
        or 0
    )
    if match := race.in_match:
        db.execute("INSERT OR IGNORE INTO matches VALUES (?, ?)", (number, match.uid))
        update = "UPDATE races SET match = (SELECT id FROM matches WHERE uid = ?), round = ? WHERE id = ?"
        db.execute(update, (match.uid, match.round, number))
    return number


def _write_results(
    db: sqlite3.Connection, number: int, race: StoredRace, replay: Replay, earlier_racers: set[str]
) -> list[Verdict]:
    board, verdicts, over = ranking.board_of(replay, race.level), [], race.server is None
    is_whole = over and not race.stopped
    points = round_points(replay.outcomes, [who.team for who in replay.entrants])
    for index, (who, outcome) in enumerate(zip(replay.entrants, replay.outcomes, strict=True)):
        marks = (
            ["tour"]
            if race.level and who.kind == "person"
            else ranking.marks(replay, index, watched=race.watched, paused=race.paused, earlier_racers=earlier_racers)
        )
        # Until the end, the place of a racer who is still out there would give away its true distance.
        place = outcome.place if is_whole or (outcome.time is not None and outcome.score is None) else None
        run = place, outcome.time, outcome.steps, outcome.hints, ",".join(marks), outcome.score
        scored = points[index] * (race.in_match.weight if race.in_match else 1) if is_whole else None
        row = number, index, who.name, who.kind, *run, scored, who.team
        db.execute(f"INSERT OR REPLACE INTO results VALUES ({', '.join('?' * len(row))})", row)
        (former,) = db.execute("SELECT min(time) FROM bests WHERE board = ? AND name = ?", (board, who.name)).fetchone()
        best = not marks and outcome.time is not None and (former is None or outcome.time < former)
        if best:
            keep = """INSERT INTO bests VALUES (?1, ?2, ?3, ?4, NULL)
                ON CONFLICT (board, name) DO UPDATE SET time = ?3, race = ?4"""
            db.execute(keep, (board, who.name, outcome.time, number))
        form = None
        if over and not marks and outcome.time is not None and not race.par:  # That is not the racer's doing.
            progress.drop_run(db, board, who.name, number)
        elif replay.origin == "fresh" and set(marks) <= ranking.OWN_DOING:
            ratio = outcome.time / race.par if race.par and outcome.time is not None and not marks else None
            form = progress.add_run(db, board, who.name, number, ratio)
        if marks == ["tour"] and over:
            progress.add_to_tour(db, race.level, number, outcome, MODES[replay.rules.mode].medals_by_score)
        streak = progress.streak(db, who.name, replay.day) if replay.day and over else 0
        verdicts.append(Verdict(marks, best, former, form, streak))
    return verdicts
