"""A server whose reports are damaged, out of order or repeated, against the real screens with keys being pressed."""

import asyncio
import io
from collections import Counter
from contextlib import suppress
from random import Random

from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from mazerace.errors import BadMessage, MazeraceError
from mazerace.protocol import wire
from mazerace_client.ui.app.context import AppContext
from mazerace_client.ui.app.terminal_app import TerminalApp
from mazerace_client.ui.navigation import Navigation
from tests.endurance.trial import finding
from tests.support.mock_server import framed, mock_server, transcript
from tests.support.mutation import damaged_values

KEYS = "wasdWASDtm\t\r+x"


def well_typed(report, random):
    """Damaged, but only so far that it still passes the wire's checks and reaches the screens."""
    for _ in range(20):
        with suppress(BadMessage):
            if not isinstance(changed := wire.decode_report(damaged_values(wire.encode(report), random)), wire.Unknown):
                return changed
    return report


def confused(reports, random):
    yield from reports[:2]
    for report in reports[2:] + reports[-2:] * 3:
        report = random.choice(reports) if random.random() < 0.1 else report
        yield well_typed(report, random) if random.random() < 0.2 else report


async def visit(reports, random, tally):
    """Raises whatever would have reached the player as a traceback."""

    async def script(writer):
        for report in confused(reports, random):
            writer.write(framed(report))
            tally["reports"] += 1
            keys.send_text(random.choice(KEYS) if random.random() < 0.3 else "")
            await asyncio.sleep(0.001)
            app.refresh()
        writer.write(framed(b"the end"))
        writer.write_eof()

    size = Size(*random.choice(((12, 40), (24, 80), (36, 112))))
    with create_pipe_input() as keys:
        app = TerminalApp(keys, Vt100_Output(io.StringIO(), lambda: size), "dark", False, ColorDepth.DEPTH_8_BIT)
        async with mock_server(script) as url:
            try:
                await app.run(AppContext(app, Navigation, "Mei").go.join(url))
            except MazeraceError as error:
                tally[str(error)] += 1


async def trial(visits):
    tally = Counter()
    transcripts = [transcript(), transcript(fog="hard", hints="map"), transcript(fog="torch", rounds=2)]
    transcripts += [transcript(mode=mode, size=(11, 11), items=True) for mode in ("keys", "treasure", "hunt")]
    for seed in range(visits):
        await visit(transcripts[seed % len(transcripts)], Random(seed), tally)
    ended = tally.total() - tally["reports"]
    return finding({"visits": visits, **tally}, {"every visit ends in a sentence": ended == visits})
