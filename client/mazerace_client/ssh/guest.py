"""The real client, on the terminal of a guest who came in over SSH."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO, cast

import asyncssh
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.output.vt100 import Vt100_Output

from mazerace.errors import MazeraceError
from mazerace.text import printable
from mazerace_client.account import Account
from mazerace_client.ssh.guest_input import GuestInput
from mazerace_client.ui.app.colour_depth import colour_depth
from mazerace_client.ui.app.context import AppContext
from mazerace_client.ui.app.frame_timer import Shares
from mazerace_client.ui.app.terminal_app import DUMB_TERMINAL, TerminalApp
from mazerace_client.ui.navigation import Navigation

LARGEST = Size(rows=60, columns=200)  # A larger window is drawn at this size: all guests share one process.
TYPED_A_SECOND = 512  # characters
_UNSENT = 32 * 2**10
_SHARE = 0.1  # Of the process's time, for one guest's keys, and at most as much again for their other frames.
_SHARE_OF_ALL = 0.25  # For those other frames, of all guests together.
_RESIZE_EVERY = 0.25  # seconds


class GuestSession(asyncssh.SSHServerSession[str]):
    """asyncssh refuses commands and subsystems, SFTP among them, since nothing here accepts them."""

    def __init__(
        self,
        url: str,
        name: str,
        password: str,
        headers: dict[str, str],
        account: Account,
        on_start: Callable[[], None],
        count_guests: Callable[[], int],
    ) -> None:
        self._url, self._name, self._password, self._headers, self._on_start = url, name, password, headers, on_start
        self._account, self._count_guests = account, count_guests
        self._input = GuestInput()
        self._ascii = False
        self._app: TerminalApp | None = None
        self._task: asyncio.Task[None] | None = None
        self._typed = (0, 0)  # A second, and how much was typed in it.
        self._size = Size(24, 80)
        self._resized_at = 0.0
        self._is_stalled = False

    # From asyncssh

    def connection_made(self, chan: asyncssh.SSHServerChannel[str]) -> None:
        self._channel = chan
        chan.set_write_buffer_limits(_UNSENT)

    def shell_requested(self) -> bool:
        return self._task is None

    def session_started(self) -> None:
        self._on_start()
        self._task = asyncio.create_task(self._play())

    def data_received(self, data: str, datatype: asyncssh.DataType) -> None:
        second = int(time.monotonic())
        before = self._typed[1] if self._typed[0] == second else 0
        self._typed = second, before + len(data)
        if self._typed[1] > 16 * TYPED_A_SECOND:
            self._channel.get_connection().disconnect(asyncssh.DISC_BY_APPLICATION, "That is far too much typing.")
        else:
            self._input.send_text(data[: max(TYPED_A_SECOND - before, 0)])

    def eof_received(self) -> bool:
        self._leave()
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self._leave()

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._app:
            asyncio.get_running_loop().call_later(_RESIZE_EVERY, self._app.refresh)

    def pause_writing(self) -> None:
        """On a slow link, skip frames rather than queue them."""
        self._set_stalled(True)

    def resume_writing(self) -> None:
        self._set_stalled(False)

    # As prompt_toolkit's standard output

    encoding = "utf-8"

    def write(self, text: str) -> None:
        with suppress(BrokenPipeError):
            self._channel.write(text.encode("ascii", "replace").decode() if self._ascii else text)

    def flush(self) -> None:
        """The channel sends as soon as it can."""

    def isatty(self) -> bool:
        return True

    # Playing

    def _leave(self) -> None:
        if self._task and not self._task.cancelling():
            self._task.cancel()

    def _set_stalled(self, is_stalled: bool) -> None:
        self._is_stalled = is_stalled
        if self._app:
            self._app.pause(is_stalled)

    def _get_size(self) -> Size:
        """A new size repaints everything, so it is taken up only so often."""
        if not self._is_stalled and (moment := time.monotonic()) - self._resized_at >= _RESIZE_EVERY / 2:
            columns, rows, _, _ = self._channel.get_terminal_size()
            size = Size(min(rows or 24, LARGEST.rows), min(columns or 80, LARGEST.columns))
            if size != self._size:
                self._size, self._resized_at = size, moment
        return self._size

    async def _play(self) -> None:
        status = 1
        try:
            term = self._channel.get_terminal_type()
            if not term:
                self.write("The game needs a terminal: run ssh in one, or add -t.\r\n")
            elif term == "dumb":
                self.write(f"{DUMB_TERMINAL}\r\n")
            else:
                await self._run_screens(term)
                status = 0
        except MazeraceError as error:
            self.write(f"{printable(str(error))}\r\n")
        except Exception:
            logging.getLogger("mazerace").exception("A fault ended a guest's game.")
            self.write("A fault ended the game: connect again.\r\n")
        finally:
            self._channel.exit(status)
            if connection := self._channel.get_extra_info("connection"):
                asyncio.get_running_loop().call_later(2, connection.abort)

    async def _run_screens(self, term: str) -> None:
        environment = dict(self._channel.get_environment())
        locale = environment.get("LC_ALL") or environment.get("LC_CTYPE") or environment.get("LANG") or "UTF-8"
        output = Vt100_Output(cast(TextIO, self), self._get_size, term, enable_cpr=False)
        self._ascii = "utf" not in locale.lower()
        with create_app_session(self._input, output):
            self._app = TerminalApp(self._input, output, "dark", self._ascii, colour_depth(term, environment))
            self._app.keep_to(lambda: Shares(_SHARE, min(_SHARE, _SHARE_OF_ALL / max(self._count_guests(), 1))))
            context = AppContext(
                self._app, Navigation, self._name, headers=self._headers, account=lambda: self._account
            )
            try:
                await self._app.run(context.go.join(self._url, password=self._password))
            finally:
                for line in context.last_words():
                    self.write(f"{printable(line)}\r\n")
