"""Run a flow of screens on this terminal, with this player's settings."""

import asyncio
import gc
import getpass
import logging
import os
import sys
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from prompt_toolkit.input import create_input
from prompt_toolkit.output import ColorDepth, create_output

from mazerace.errors import BadInput
from mazerace.game.rules import DEFAULT, Rules
from mazerace.text import MAX_NAME, checked_name, printable, tidy
from mazerace_client import folders, settings
from mazerace_client.commands.job_control import allow_suspending
from mazerace_client.console import streams
from mazerace_client.hosting.this_machine import ThisMachine
from mazerace_client.listening import Listening
from mazerace_client.stop_requests import on_stop_request
from mazerace_client.ui.app.context import AppContext
from mazerace_client.ui.app.keymap import Keymap
from mazerace_client.ui.app.terminal_app import DUMB_TERMINAL, TerminalApp
from mazerace_client.ui.navigation import Navigation

Flow = Callable[[AppContext], Coroutine[Any, Any, object]]


def run_screens(
    flags: dict[str, Any],
    flow: Flow,
    rules: Rules | None = None,
    listening: Listening | None = None,
    bot_files: Sequence[Path] = (),
) -> None:
    """`flags` holds the look flags. `rules` that flags chose are remembered for the menus."""
    path = folders.settings_file()
    before = settings.load(path)
    name = checked_name(flags["name"]) if flags["name"] is not None else before.name or _login_name()
    theme = flags["theme"] or before.theme
    app = _app(theme, flags["ascii"] or before.ascii)
    machine = ThisMachine(listening or Listening(), bot_files)
    remembered = rules if rules and rules != DEFAULT and not rules.party else before.rules
    context = AppContext(app, Navigation, name, flags["name"] is None, Keymap(before.keys), remembered, machine)
    context.account, context.name_is_a_guess = lambda: machine.account, flags["name"] is None and not before.name
    guessed = context.name_is_a_guess
    logging.getLogger().addHandler(logging.NullHandler())  # A line on standard error would land on the screen.
    gc.freeze()
    gc.enable()
    try:
        asyncio.run(_run(context, flow))
    finally:
        after = {"theme": theme, "rules": context.rules} | (
            {"name": context.name}
            if flags["name"] or context.name != name or guessed != context.name_is_a_guess
            else {}
        )
        changes = {key: value for key, value in after.items() if value != getattr(before, key)}
        try:
            if changes:
                settings.remember(path, changes)
        except BadInput as error:
            context.farewell.append(f"Your settings were not saved. {error}")
        try:
            click.echo("".join(f"{printable(line)}\n" for line in context.last_words()), nl=False)
        except OSError:  # The terminal has been closed.
            streams.drop_unwritten(sys.stdout)


async def _run(context: AppContext, flow: Flow) -> None:
    def on_error(loop: asyncio.AbstractEventLoop, details: dict[str, Any]) -> None:
        """A timer or a callback that fails leaves the game stuck. A socket that fails is seen to by its owner."""
        if "handle" in details and not isinstance(details["exception"], OSError):
            context.app.fail(details["exception"])

    asyncio.get_running_loop().set_exception_handler(on_error)
    allow_suspending(context.app, by_key=not context.keys.is_rebound("c-z"))
    with on_stop_request(context.app.quit):
        await context.app.run(flow(context))


def _app(theme: str, ascii: bool) -> TerminalApp:
    needs_terminal = BadInput("The game needs a terminal: run it in one, with no pipe or redirection.")
    if not (sys.stdin and sys.stdout and sys.stdin.isatty() and sys.stdout.isatty()):
        raise needs_terminal
    if os.environ.get("TERM") == "dumb":
        raise BadInput(DUMB_TERMINAL)
    try:
        output = create_output()
    except Exception as error:  # Git Bash has no Windows console, and prompt_toolkit's error exists only on Windows.
        raise needs_terminal from error
    depth = ColorDepth.from_env() or output.get_default_color_depth()
    ascii = ascii or not output.encoding().lower().startswith("utf")
    return TerminalApp(create_input(), output, theme, ascii, depth)


def _login_name() -> str:
    with suppress(OSError, KeyError):
        return tidy(getpass.getuser())[:MAX_NAME] or "racer"
    return "racer"
