"""Settings as a game once wrote them must go on loading."""

from pathlib import Path

from mazerace.game.rules import Rules
from mazerace_client import settings

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_stored_file_with_always_run_still_loads():
    stored = settings.Settings(name="Mei", theme="light", always_run=True, rules=Rules(size=(29, 57), fog="torch"))
    assert settings.load(FIXTURES / "settings-always-run.toml") == stored


def test_a_party_that_was_stored_before_there_were_handicaps_has_one(tmp_path):
    path = tmp_path / "settings.toml"
    for more, handicap in (("", True), ("handicap = false", False)):
        path.write_text(f"[rules]\nparty = true\n{more}")
        assert settings.load(path).rules.handicap is handicap
