import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

# No property test may depend on the machine's speed or on luck.
settings.register_profile("steady", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("steady")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the settings or records of whoever runs it."""
    monkeypatch.setenv("MAZERACE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("MAZERACE_PASSWORD", raising=False)
    return tmp_path / "home"
