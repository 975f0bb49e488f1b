"""What a player builds up over many races: form, the daily streak, and bests in the tour."""

import sqlite3
from datetime import date, datetime, timedelta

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


def streak(db: sqlite3.Connection, name: str, day: str, is_solo: bool) -> int:
    """How many daily mazes this person has finished, up to that of `day`, without missing a day.

    In a game on their own machine, whatever was raced alone is theirs under any name. A day is not missed if they
    finished another date's maze on it, as someone does who travels, or whose days used to turn at midnight in UTC.
    """
    finished = """SELECT board, played FROM results JOIN races ON race = id
        WHERE time IS NOT NULL AND kind = 'person' AND board GLOB 'daily *'
        AND (name = ? OR (? AND NOT EXISTS (SELECT 1 FROM results WHERE race = id AND racer > 0)))"""
    mazes, days_played = set[date](), set[date]()
    for board, played in db.execute(finished, (name, is_solo)):
        mazes.add(date.fromisoformat(board.removeprefix("daily ")))
        days_played.add(datetime.fromisoformat(played).astimezone().date())
    earlier, count = date.fromisoformat(day), 0
    while earlier in mazes or (count and earlier in days_played):
        count += earlier in mazes
        earlier -= timedelta(1)
    return count


def add_to_tour(db: sqlite3.Connection, level: str, race: int, outcome: Outcome, by_score: bool) -> None:
    better = "excluded.score > score" if by_score else "excluded.time < time"
    if by_score or outcome.time is not None:
        db.execute(
            "INSERT INTO tour VALUES (?1, ?2, ?3, ?4) "
            f"ON CONFLICT (level) DO UPDATE SET race = ?2, time = ?3, score = ?4 WHERE {better}",
            (level, race, outcome.time, outcome.score),
        )
