"""A server on loopback that shakes hands, and then does whatever a test says."""

import asyncio
import re
from contextlib import asynccontextmanager, suppress

from websockets.utils import accept_key

from mazerace.protocol import messages as m
from mazerace.protocol import wire
from tests.support.offline import World
from tests.support.raw_client import frame

WELCOME = m.Welcome("token", 0)


def framed(*reports):
    """Each is a report, or the bytes of one."""
    payloads = (report if isinstance(report, bytes) else wire.encode(report) for report in reports)
    return b"".join(frame(payload, masked=False) for payload in payloads)


def transcript(**rules):
    """All that a real server tells a host, from the welcome through a race to the results."""
    world = World(seed=1, **{"size": (7, 7)} | rules)
    mei, sam = world.start("Mei", "Sam")
    sam.do(m.Say("good luck"))
    sam.walk("RD")
    mei.do(m.AskHint())
    world.wait(mei.view.terms.hold)
    if "mode" in rules:
        for racer in (mei, sam) * 25:
            racer.play(every=100)
        for racer in (mei, sam):
            racer.do(m.GiveUp())
    else:
        mei.escape()
        sam.escape()
    return mei.heard


@asynccontextmanager
async def mock_server(script, response=None):
    """Gives its URL. `script(writer)` runs after each hello, and the connection then stays open, unread."""
    tasks = []

    async def serve(reader, writer):
        tasks.append(asyncio.current_task())
        try:
            with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
                key = re.search(r"Key: (\S+)", (await reader.readuntil(b"\r\n\r\n")).decode())[1]
                headers = f"Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: {accept_key(key)}"
                writer.write(f"HTTP/1.1 101 OK\r\n{headers}\r\n\r\n".encode() if response is None else response)
                await reader.readexactly(1)
                await script(writer)
                await asyncio.Event().wait()
        finally:
            writer.transport.abort()

    listener = await asyncio.start_server(serve, "127.0.0.1", 0)
    try:
        yield f"ws://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    finally:
        listener.close()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks)
