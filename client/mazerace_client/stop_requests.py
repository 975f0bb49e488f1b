"""Hear every way in which the system asks a program to stop: Ctrl-C, a signal, or its window being closed."""

import asyncio
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

if sys.platform == "win32":
    import ctypes
    import time
    from contextlib import suppress

    _KEYS = (signal.CTRL_C_EVENT, signal.CTRL_BREAK_EVENT)
    _CLOSING_TIME = 20  # seconds. No less than Windows allows.
    _Handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)
    _handlers: list[object] = []  # Windows may be running one until the process ends, so none is ever freed.

    @contextmanager
    def on_stop_request(stop: Callable[[], object]) -> Iterator[None]:
        """Call `stop` on the running loop, which is then to end the program."""
        loop = asyncio.get_running_loop()

        def hear(event: int) -> bool:
            with suppress(RuntimeError):  # The loop has closed, so the program is ending already.
                loop.call_soon_threadsafe(stop)
            if event not in _KEYS:
                time.sleep(_CLOSING_TIME)  # Windows ends the process as soon as this thread returns.
            return True

        _handlers.append(handler := _Handler(hear))
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        yield

else:

    @contextmanager
    def on_stop_request(stop: Callable[[], object]) -> Iterator[None]:
        """Call `stop` on the running loop, which is then to end the program."""
        loop = asyncio.get_running_loop()
        under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        for number in (signal.SIGINT, signal.SIGTERM, *(() if under_nohup else (signal.SIGHUP,))):
            loop.add_signal_handler(number, stop)
        try:
            yield
        finally:
            # A terminal that closes hangs up twice, through the shell and the kernel. The second may come this late.
            loop.remove_signal_handler(signal.SIGHUP)
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
