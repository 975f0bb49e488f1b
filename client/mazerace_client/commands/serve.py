"""`mazerace serve`"""

import logging
import socket
from typing import Any

import click

from mazerace_client.commands.grouped_help import GroupedHelp
from mazerace_client.commands.race_flags import chosen_race, listening, race_flags, server_flags

EXAMPLES = """\b
Examples:
  mazerace serve --rounds 5
  mazerace serve --password sesame --ssh-port 2222
"""


@click.command(cls=GroupedHelp, epilog=EXAMPLES)
@race_flags
@server_flags
def serve(**flags: Any) -> None:
    """Run a server alone. The rules set up its main room."""
    import asyncio

    from mazerace_client.account import this_account
    from mazerace_client.hosting.child_process import run_fast
    from mazerace_client.hosting.serving import serving
    from mazerace_client.stop_requests import on_stop_request

    rules, source = chosen_race(flags)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("mazerace").setLevel(logging.INFO)

    async def run() -> None:
        stop = asyncio.Event()
        with on_stop_request(stop.set):
            async with serving(
                rules, source, listening(flags), socket.gethostname()[:60], this_account().key
            ) as served:
                click.echo(f"Listening on {served.listening_on}")
                for command in served.invitations:
                    click.echo(f"Friends type: {command}")
                await stop.wait()

    run_fast(run())
