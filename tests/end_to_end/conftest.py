from contextlib import ExitStack

import pytest

from tests.support.namespaces import NoNamespaces, two_machines
from tests.support.terminal import Terminal


@pytest.fixture
def start():
    """Starts terminals, and closes them when the test ends."""
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(Terminal(*args, **options))


@pytest.fixture
def lan():
    try:
        with two_machines() as machines:
            yield machines
    except NoNamespaces as reason:
        pytest.skip(str(reason))
