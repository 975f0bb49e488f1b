import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

# No property test may depend on the machine's speed or on luck.
settings.register_profile("steady", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("steady")


def pytest_configure():
    """Under nohup or `&` these signals are ignored. A child inherits that, and does not inherit a handler."""
    if sys.platform != "win32":
        for number in (signal.SIGINT, signal.SIGHUP):
            if signal.getsignal(number) is signal.SIG_IGN:
                signal.signal(number, lambda number, frame: None)


def pytest_runtest_setup(item):
    """A test runs on every system, unless it opens a Terminal, which needs a pty, or a mark says why not."""
    if mark := item.get_closest_marker("unix" if sys.platform == "win32" else "windows"):
        pytest.skip(mark.args[0])


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the settings or records of whoever runs it."""
    monkeypatch.setenv("MAZERACE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("MAZERACE_PASSWORD", raising=False)
    return tmp_path / "home"
