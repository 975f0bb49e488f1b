from contextlib import ExitStack

import pytest

from tests.support.terminal import Terminal


@pytest.fixture
def start():
    """Starts terminals, and closes them when the test ends."""
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(Terminal(*args, **options))
