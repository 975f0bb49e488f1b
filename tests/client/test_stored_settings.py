"""Settings as a game once wrote them must go on loading."""

from pathlib import Path

from mazerace.game.rules import Rules
from mazerace_client import settings

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_stored_file_with_always_run_still_loads():
    stored = settings.Settings(name="Mei", theme="light", always_run=True, rules=Rules(size=(29, 57), fog="torch"))
    assert settings.load(FIXTURES / "settings-always-run.toml") == stored
