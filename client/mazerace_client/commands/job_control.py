"""Ctrl-Z, a stop from outside, and `fg`. Windows has none of them."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable

from mazerace_client.ui.app.terminal_app import TerminalApp


def allow_suspending(app: TerminalApp, by_key: bool, finish_writing: Callable[[], object]) -> None:
    if sys.platform != "win32":
        loop = asyncio.get_running_loop()

        def listen() -> None:
            loop.add_signal_handler(signal.SIGTSTP, suspend, os.getpid())
            loop.add_signal_handler(signal.SIGCONT, app.take_terminal_again)

        def suspend(process: int) -> None:
            with app.terminal_given_back():
                finish_writing()
                loop.remove_signal_handler(signal.SIGTSTP)
                loop.remove_signal_handler(signal.SIGCONT)
                os.kill(process, signal.SIGTSTP)
                listen()

        listen()
        if by_key:
            app.suspend = lambda: suspend(0)  # The whole job, as the terminal would: a launcher may be waiting on us.
