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
from typing import Any, TextIO, cast

import click
from prompt_toolkit.input import create_input
from prompt_toolkit.output import ColorDepth, create_output

from mazerace.errors import BadInput
from mazerace.game.rules import DEFAULT, Rules
from mazerace.text import MAX_NAME, checked_name, printable, tidy
from mazerace_client import folders, settings
from mazerace_client.commands.job_control import allow_suspending
from mazerace_client.console import streams
from mazerace_client.console.background_writer import BackgroundWriter
from mazerace_client.hosting.this_machine import ThisMachine
from mazerace_client.listening import Listening
from mazerace_client.stop_requests import on_stop_request
from mazerace_client.ui.app.colour_depth import colour_depth
from mazerace_client.ui.app.context import AppContext
from mazerace_client.ui.app.keymap import Keymap
from mazerace_client.ui.app.terminal_app import DUMB_TERMINAL, TerminalApp
from mazerace_client.ui.navigation import Navigation

Flow = Callable[[AppContext], Coroutine[Any, Any, object]]

_NEEDS_TERMINAL = "The game needs a terminal: run it in one, with no pipe or redirection."
_PATIENCE = 0.002  # Seconds. A terminal that is keeping up takes a frame in less.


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
    writer = _screen_writer()
    app = _app(writer, theme, flags["ascii"] or before.ascii, before.motion)
    machine = ThisMachine(listening or Listening(), bot_files)
    remembered = rules if rules and rules != DEFAULT and not rules.party else before.rules
    context = AppContext(
        app=app,
        navigation=Navigation,
        name=name,
        numbered=flags["name"] is None,
        keys=Keymap(before.keys),
        rules=remembered,
        machine=machine,
        account=lambda: machine.account,
        name_is_a_guess=flags["name"] is None and not before.name,
        always_run=before.always_run,
    )
    guessed = context.name_is_a_guess
    logging.getLogger().addHandler(logging.NullHandler())  # A line on standard error would land on the screen.
    gc.freeze()
    gc.enable()
    try:
        asyncio.run(_run(context, flow, writer))
    finally:
        after = {"theme": theme, "rules": context.rules, "always_run": context.always_run} | (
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
        writer.wait()
        try:
            click.echo("".join(f"{printable(line)}\n" for line in context.last_words()), nl=False)
        except OSError:  # The terminal has been closed.
            streams.drop_unwritten(sys.stdout)


async def _run(context: AppContext, flow: Flow, writer: BackgroundWriter) -> None:
    def on_error(loop: asyncio.AbstractEventLoop, details: dict[str, Any]) -> None:
        """A timer or a callback that fails leaves the game stuck. A socket that fails is seen to by its owner."""
        if "handle" in details and not isinstance(details["exception"], OSError):
            context.app.fail(details["exception"])

    def skip_frames(is_stalled: bool) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(context.app.pause, is_stalled)

    loop = asyncio.get_running_loop()
    loop.set_exception_handler(on_error)
    writer.on_stall = skip_frames
    allow_suspending(context.app, by_key=not context.keys.is_rebound("c-z"), finish_writing=writer.wait)
    if context.keys.is_rebound("c-l"):
        context.app.repaint_key = None
    with on_stop_request(context.app.quit):
        await context.app.run(flow(context))


def _screen_writer() -> BackgroundWriter:
    if not (sys.stdin and sys.stdout and sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput(_NEEDS_TERMINAL)
    if os.environ.get("TERM") == "dumb":
        raise BadInput(DUMB_TERMINAL)
    streams.enable_escapes()  # On Windows prompt_toolkit turns them on only while it waits for a write.
    return BackgroundWriter(sys.stdout, _PATIENCE)


def _app(writer: BackgroundWriter, theme: str, ascii: bool, motion: bool) -> TerminalApp:
    try:
        output = create_output(cast(TextIO, writer))
    except Exception as error:  # Git Bash has no Windows console, and prompt_toolkit's error exists only on Windows.
        raise BadInput(_NEEDS_TERMINAL) from error
    if sys.platform == "win32":
        depth = ColorDepth.from_env() or output.get_default_color_depth()
    else:
        depth = ColorDepth.from_env() or colour_depth(os.environ.get("TERM", ""), os.environ)
    ascii = ascii or not output.encoding().lower().startswith("utf")
    return TerminalApp(create_input(), output, theme, ascii, depth, motion)


def _login_name() -> str:
    with suppress(OSError, KeyError):
        return tidy(getpass.getuser())[:MAX_NAME] or "racer"
    return "racer"
