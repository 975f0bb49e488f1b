"""Put one race in the tables, inside a transaction."""

import hashlib
import sqlite3

import msgspec

from mazerace.game.match import round_points
from mazerace.game.modes import MODES
from mazerace.game.racer import Outcome
from mazerace.protocol.messages import Form, Verdict
from mazerace.replays.replay import Replay
from mazerace_server.records import evenings, progress, ranking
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
    marks = [_marks(race, replay, racer, earlier_racers) for racer in range(len(replay.entrants))]
    _write_results(db, number, race, replay, marks)
    if race.is_whole and race.facts and race.facts.place.evening:
        evenings.add_round(db, number, race.facts, race.run_by)
    return number, [_judge(db, number, race, replay, racer, own) for racer, own in enumerate(marks)]


def _add_race(db: sqlite3.Connection, race: StoredRace, replay: Replay, maze: bytes) -> int:
    seed = None if race.seed is None else str(race.seed)  # SQLite's integers stop at 63 bits.
    rules = ranking.rules_as_json(replay)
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


def _marks(race: StoredRace, replay: Replay, racer: int, earlier_racers: set[str]) -> list[str]:
    if race.level and replay.entrants[racer].kind == "person":
        return ["tour"]
    return ranking.marks(replay, racer, watched=race.watched, paused=race.paused, earlier_racers=earlier_racers)


def _write_results(
    db: sqlite3.Connection, number: int, race: StoredRace, replay: Replay, marks: list[list[str]]
) -> None:
    weight = race.in_match.weight if race.in_match else 1
    points = round_points(replay.outcomes, [who.team for who in replay.entrants], weight)
    for racer, (who, outcome) in enumerate(zip(replay.entrants, replay.outcomes, strict=True)):
        # Until the end, the place of a racer who is still out there would give away its true distance.
        has_place = race.is_whole or (outcome.time is not None and outcome.score is None)
        entry = race.facts.entries[racer] if race.facts else None
        row = {
            "race": number,
            "racer": racer,
            "name": who.name,
            "kind": who.kind,
            "place": outcome.place if has_place else None,
            "time": outcome.time,
            "steps": outcome.steps,
            "hints": outcome.hints,
            "marks": ",".join(marks[racer]),
            "score": outcome.score,
            "points": points[racer] if race.is_whole else None,
            "team": who.team,
            "member": entry.member if entry else None,
            "ending": entry.ending if entry else "",
        }
        db.execute(f"INSERT OR REPLACE INTO results ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)


def _judge(
    db: sqlite3.Connection, number: int, race: StoredRace, replay: Replay, racer: int, marks: list[str]
) -> Verdict:
    """Count one run towards its racer's best, form, tour and streak."""
    board, name, outcome = ranking.board_of(replay, race.level), replay.entrants[racer].name, replay.outcomes[racer]
    (former,) = db.execute("SELECT min(time) FROM bests WHERE board = ? AND name = ?", (board, name)).fetchone()
    is_best = not marks and outcome.time is not None and (former is None or outcome.time < former)
    if is_best:
        keep = """INSERT INTO bests VALUES (?1, ?2, ?3, ?4, NULL)
            ON CONFLICT (board, name) DO UPDATE SET time = ?3, race = ?4"""
        db.execute(keep, (board, name, outcome.time, number))
    form = None
    if replay.origin == "fresh" and set(marks) <= ranking.OWN_DOING:
        form = _count_towards_form(db, number, race, board, name, outcome if not marks else None)
    if marks == ["tour"] and race.is_over:
        progress.add_to_tour(db, race.level, number, outcome, MODES[replay.rules.mode].medals_by_score)
    streak = progress.streak(db, name, replay.day, race.is_solo) if replay.day and race.is_over else 0
    return Verdict(marks=marks, best=is_best, former_best=former, form=form, streak=streak)


def _count_towards_form(
    db: sqlite3.Connection, number: int, race: StoredRace, board: str, name: str, ranked: Outcome | None
) -> Form | None:
    time = ranked.time if ranked else None
    if race.is_over and time is not None and not race.par:  # That is not the racer's doing.
        progress.drop_run(db, board, name, number)
        return None
    ratio = time / race.par if race.par and time is not None else None
    return progress.add_run(db, board, name, number, ratio, race.is_over)
