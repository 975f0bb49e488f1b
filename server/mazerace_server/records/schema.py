"""The tables of the records file, as the steps that lead to each version."""

import sqlite3
from collections.abc import Callable
from contextlib import suppress

from mazerace.errors import BadReplay
from mazerace.replays.file import from_bytes
from mazerace_server.records.ranking import rules_as_json

_APPLICATION_ID = int.from_bytes(b"Maze")


def _mend_rules_of_maze_files(db: sqlite3.Connection) -> None:
    for (race,) in db.execute("SELECT id FROM races WHERE seed IS NULL").fetchall():
        (file,) = db.execute("SELECT replay FROM races WHERE id = ?", (race,)).fetchone()
        with suppress(BadReplay):
            db.execute("UPDATE races SET rules = ? WHERE id = ?", (rules_as_json(from_bytes(file)), race))


_STEPS: tuple[tuple[str | Callable[[sqlite3.Connection], None], ...], ...] = (
    (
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
    ),
    (
        # `server` names the lock of the server that is running the race, and is null once the race is over.
        "ALTER TABLE races RENAME COLUMN racing_until TO server",
        "UPDATE races SET server = NULL WHERE server IS NOT NULL",
        "ALTER TABLE races ADD COLUMN uid TEXT",
        "ALTER TABLE races ADD COLUMN revision INTEGER NOT NULL DEFAULT 0",
        "CREATE UNIQUE INDEX races_by_uid ON races (uid)",
        "CREATE TABLE matches (id INTEGER PRIMARY KEY REFERENCES races, uid TEXT NOT NULL UNIQUE)",
        "ALTER TABLE races ADD COLUMN match INTEGER REFERENCES matches",
        "ALTER TABLE races ADD COLUMN round INTEGER",
        "CREATE INDEX races_by_match ON races (match) WHERE match IS NOT NULL",
        "CREATE INDEX races_by_time ON races (played)",
        "ALTER TABLE results ADD COLUMN score INTEGER",
        "ALTER TABLE results ADD COLUMN points INTEGER",
        "ALTER TABLE results ADD COLUMN team INTEGER",
        "ALTER TABLE races ADD COLUMN par INTEGER",
        # A run that counts towards form. `ratio` is its time over par, or null if it was left.
        """CREATE TABLE runs (
            board TEXT NOT NULL, name TEXT NOT NULL, race INTEGER NOT NULL REFERENCES races, ratio REAL, form REAL,
            PRIMARY KEY (board, name, race)) WITHOUT ROWID""",
        "ALTER TABLE bests ADD COLUMN form REAL",
        """CREATE TABLE tour (
            level TEXT PRIMARY KEY, race INTEGER NOT NULL REFERENCES races, time INTEGER, score INTEGER
        ) WITHOUT ROWID""",
    ),
    (
        # `member` is the same for one person in every race of an evening, whatever their name.
        "ALTER TABLE results ADD COLUMN member TEXT",
        "ALTER TABLE results ADD COLUMN ending TEXT NOT NULL DEFAULT ''",
        "UPDATE results SET ending = 'finished' WHERE time IS NOT NULL",
        """CREATE TABLE evenings (
            race INTEGER PRIMARY KEY REFERENCES races, evening TEXT NOT NULL, server TEXT NOT NULL,
            stored TEXT NOT NULL, facts BLOB NOT NULL)""",
        _mend_rules_of_maze_files,
    ),
)
VERSION = len(_STEPS)


def version_of(db: sqlite3.Connection) -> int:
    """0 for an empty file. Raises DatabaseError for one that must be left alone."""
    version, application, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if version > VERSION:
        raise sqlite3.DatabaseError("they were written by a newer Mazerace, so upgrade")
    if tables and application != _APPLICATION_ID:
        raise sqlite3.DatabaseError("the file is another program's database")
    return int(version) if tables else 0


def upgrade(db: sqlite3.Connection) -> None:
    """Bring the file to this version, wholly or not at all."""
    if version_of(db) < VERSION:
        with db:
            db.execute("BEGIN IMMEDIATE")
            for step in _STEPS[version_of(db) :]:  # Another game may have got there first.
                for statement in step:
                    if callable(statement):
                        statement(db)
                    else:
                        db.execute(statement)
            db.execute(f"PRAGMA user_version = {VERSION}")
