import pytest

pytest.register_assert_rewrite("tests.offline", "tests.online", "tests.terminal", "tests.fog_rules")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the settings or records of whoever runs it."""
    monkeypatch.setenv("MAZERACE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("MAZERACE_PASSWORD", raising=False)
    return tmp_path / "home"
