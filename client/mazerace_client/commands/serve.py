"""`mazerace serve`"""

import logging
import socket
import sys
from typing import Any

import click

from mazerace_client.commands.grouped_help import GroupedHelp
from mazerace_client.commands.race_flags import chosen_race, listening, race_flags, server_flags

_LAST_WORDS_WITHIN = 2  # seconds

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
    from mazerace_client.console.background_writer import BackgroundWriter
    from mazerace_client.hosting.child_process import run_fast
    from mazerace_client.hosting.serving import Served, serving_alone
    from mazerace_client.stop_requests import on_stop_request

    rules, source = chosen_race(flags)
    # A terminal may stop taking output at any time, and the races must go on.
    output, errors = BackgroundWriter(sys.stdout), BackgroundWriter(sys.stderr)
    logging.basicConfig(stream=errors, format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("mazerace").setLevel(logging.INFO)

    async def invite(served: Served) -> None:
        async for invitations in served.invitations():
            output.write("".join(f"Friends type: {command}\n" for command in invitations))

    async def run() -> None:
        stop = asyncio.Event()
        with on_stop_request(stop.set):
            async with serving_alone(
                rules, source, listening(flags), socket.gethostname()[:60], this_account().key
            ) as served:
                output.write(f"Listening on {served.listening_on}\n")
                inviting = asyncio.create_task(invite(served))
                await stop.wait()
                inviting.cancel()

    try:
        run_fast(run())
    finally:
        for writer in (output, errors):
            writer.wait(_LAST_WORDS_WITHIN)
