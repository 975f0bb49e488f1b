"""The rounds of evenings that have not ended, kept so that another server can carry one on."""

import sqlite3
from collections.abc import Collection
from datetime import UTC, datetime, timedelta

import msgspec

from mazerace_server import limits
from mazerace_server.records.facts import RoundFacts


def add_round(db: sqlite3.Connection, race: int, facts: RoundFacts, server: str) -> None:
    row = race, facts.place.evening, server, datetime.now(UTC).isoformat(), msgspec.msgpack.encode(facts)
    db.execute("INSERT OR REPLACE INTO evenings (race, evening, server, stored, facts) VALUES (?, ?, ?, ?, ?)", row)


def interrupted(db: sqlite3.Connection, live_servers: Collection[str]) -> list[RoundFacts]:
    """The latest evening whose server has gone, if it is recent enough. Older ones are forgotten."""
    too_old = (datetime.now(UTC) - timedelta(milliseconds=limits.EVENING_KEPT)).isoformat()
    latest_rounds = "SELECT evening, server, stored, max(race) AS last FROM evenings GROUP BY evening ORDER BY last"
    found = None
    for evening, server, stored, _ in db.execute(latest_rounds).fetchall():
        if server in live_servers:
            continue
        if stored < too_old:
            forget(db, evening)
        else:
            found = evening
    rows = db.execute("SELECT facts FROM evenings WHERE evening = ? ORDER BY race", (found,))
    return [msgspec.msgpack.decode(facts, type=RoundFacts) for (facts,) in rows]


def forget(db: sqlite3.Connection, evening: str) -> None:
    db.execute("DELETE FROM evenings WHERE evening = ?", (evening,))
