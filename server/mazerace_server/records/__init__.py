"""The races that a server has run, stored in SQLite."""
