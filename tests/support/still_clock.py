"""`python still_clock.py FILE ARGS` is the `mazerace` command, with a clock that moves only when a test moves it.

The time in milliseconds is the size of FILE, since a size is never read half written.
"""

import sys
from pathlib import Path

from mazerace import clock

if __name__ == "__main__":
    file = Path(sys.argv.pop(1))
    clock.now = lambda: file.stat().st_size

    from mazerace_client.commands.main import main  # Only now, as its modules take `now` by name.

    main()
