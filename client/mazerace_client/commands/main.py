"""The `mazerace` command: find the subcommand, run it, and turn any error into one sentence."""

import gc
import sys
from importlib import import_module
from typing import Any

import click

from mazerace.errors import MazeraceError
from mazerace.text import printable
from mazerace_client.commands.look_flags import look_flags
from mazerace_client.console import streams

# Each is a function in the module of the same name, imported only when it is called for.
COMMANDS = ("tour", "play", "host", "join", "watch", "serve", "solve", "generate", "edit", "arena", "records", "replay")

EXAMPLES = """\b
Examples:
  mazerace                   the menu
  mazerace tour              learn the game, level by level
  mazerace play --party      a party against bots
  mazerace host --party      a party for your network
  mazerace join              find that party and join it
  mazerace solve maze.txt    solve a maze of your own
"""


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__package__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # Left to click, it would become exit code 1, which means no way out.
            return _stop_writing()


@click.group(
    cls=Commands, invoke_without_command=True, epilog=EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="mazerace", message="mazerace %(version)s")
@look_flags
@click.pass_context
def mazerace(ctx: click.Context, /, **flags: Any) -> None:
    """Race friends through a fogged maze, or solve one of your own. With no command, show the menu."""
    if ctx.invoked_subcommand:
        ctx.default_map = {ctx.invoked_subcommand: {name: value for name, value in flags.items() if value}}
        return
    from mazerace_client.commands.terminal import run_screens
    from mazerace_client.ui.screens.menu import MainMenu

    run_screens(flags, lambda context: MainMenu(context).show())


def main() -> None:
    gc.disable()  # Importing makes many objects and no garbage. What runs for long turns it on again.
    streams.choose_encodings()
    try:
        # On Windows click would expand *, $ and % in every argument, a wall or a password too.
        code = mazerace.main(prog_name="mazerace", standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "mazerace"
        code = _complain(f"{error.format_message().rstrip('.')} (see {command} --help).", error.exit_code)
    except MazeraceError as error:
        code = _complain(str(error), error.exit_code)
    except click.Abort, KeyboardInterrupt:
        code = 130
    except OSError as error:
        sentence = f"Mazerace had to stop: {error.strerror or error}."
        code = 0 if streams.is_closed_pipe(error) else _complain(sentence, 2)
        _stop_writing()
    try:
        if sys.stderr:
            sys.stderr.flush()
    except OSError:  # The terminal has gone.
        streams.drop_unwritten(sys.stderr)
    sys.exit(code)


def _stop_writing() -> int:
    """Drop what is left to write. A pipe whose reader has seen enough is no error."""
    streams.drop_unwritten(sys.stdout)
    return 0


def _complain(sentence: str, code: int) -> int:
    click.echo(printable(sentence), err=True)
    return code
