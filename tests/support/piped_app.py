"""The terminal app with one screen, on pipes that a test holds both ends of."""

import asyncio
import io
from contextlib import asynccontextmanager

from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from mazerace_client.ui.app.terminal_app import TerminalApp
from tests.support.online import eventually


@asynccontextmanager
async def piped_app(screen, size, first_written):
    """A running app, with `send` for the terminal's side, and `written` for what the terminal has been sent."""
    written = io.StringIO()
    output = Vt100_Output(written, lambda: size, enable_cpr=False)
    with create_pipe_input() as keyboard:
        app = TerminalApp(keyboard, output, theme="plain", ascii=True, depth=ColorDepth.DEPTH_4_BIT)
        app.screens.append(screen)
        app.send, app.written = keyboard.send_text, written.getvalue
        app.running = asyncio.create_task(app.run(asyncio.Event().wait()))
        await eventually(lambda: first_written in app.written())
        yield app
        app.running.cancel()
        await asyncio.wait([app.running])
