"""What a player builds up over many races: form, the daily streak, and bests in the tour."""

import sqlite3
from datetime import date, timedelta

from mazerace.game.form import RUNS, form
from mazerace.game.racer import Outcome
from mazerace.protocol.messages import Form

TREND = 20


def add_run(db: sqlite3.Connection, board: str, name: str, race: int, ratio: float | None, is_over: bool) -> Form:
    """A run has no `ratio` until it is finished, so one that is never finished counts as left."""
    earlier = "SELECT ratio FROM runs WHERE board = ? AND name = ? AND race < ? ORDER BY race DESC LIMIT ?"
    ratios = [*reversed([past for (past,) in db.execute(earlier, (board, name, race, RUNS - 1))]), ratio]
    now = form(ratios) if is_over else None
    db.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?)", (board, name, race, ratio, now))
    improve = "UPDATE bests SET form = ?1 WHERE board = ?2 AND name = ?3 AND ?1 < coalesce(form, ?1 + 1)"
    is_best = db.execute(improve, (now, board, name)).rowcount > 0
    return Form(len(ratios), now, is_best, trend(db, board, name))


def drop_run(db: sqlite3.Connection, board: str, name: str, race: int) -> None:
    db.execute("DELETE FROM runs WHERE board = ? AND name = ? AND race = ?", (board, name, race))


def trend(db: sqlite3.Connection, board: str, name: str) -> list[float]:
    latest = "SELECT form FROM runs WHERE board = ? AND name = ? AND form IS NOT NULL ORDER BY race DESC LIMIT ?"
    return [value for (value,) in db.execute(latest, (board, name, TREND))][::-1]


def streak(db: sqlite3.Connection, name: str, day: str) -> int:
    """On how many days running, up to `day`, this name finished the daily maze."""
    finished = """SELECT board FROM results JOIN races ON race = id
        WHERE name = ? AND time IS NOT NULL AND board GLOB 'daily *'"""
    days, count = {board.removeprefix("daily ") for (board,) in db.execute(finished, (name,))}, 0
    while (date.fromisoformat(day) - timedelta(count)).isoformat() in days:
        count += 1
    return count


def add_to_tour(db: sqlite3.Connection, level: str, race: int, outcome: Outcome, by_score: bool) -> None:
    better = "excluded.score > score" if by_score else "excluded.time < time"
    if by_score or outcome.time is not None:
        db.execute(
            "INSERT INTO tour VALUES (?1, ?2, ?3, ?4) "
            f"ON CONFLICT (level) DO UPDATE SET race = ?2, time = ?3, score = ?4 WHERE {better}",
            (level, race, outcome.time, outcome.score),
        )
