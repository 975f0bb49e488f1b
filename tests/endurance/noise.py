"""How long honest racers wait for each move's answer, with and without a flooder, a stalled reader and silent sockets.

Quiet and noisy phases alternate, so that whatever else the machine is doing falls on both alike.
"""

import asyncio
import os
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack, suppress
from multiprocessing import get_context
from statistics import median, quantiles

from mazerace.game.rules import Rules
from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from tests.endurance.trial import finding
from tests.support.offline import source_of
from tests.support.online import eventually, serve_command
from tests.support.raw_client import RawClient, frame

SILENT_SOCKETS = 200
PACE = 10
FLOOD = frame(wire.encode(m.Move(1, Direction.UP))) * 1000


async def flood(client, tally):
    await client.hello("Flood", m.Create(Rules(), "alone"))
    await client.expect(m.Start)
    tally["floods"] += 1
    client.write(FLOOD)
    await client.last_word()


async def stall(client, tally):
    """Ask for the largest answer there is, as often as is allowed, and read none of it."""
    await client.hello("Stall", m.Create(Rules(size=(501, 501), hints="map"), "alone"))
    await client.expect(m.Start)
    tally["stalled readers"] += 1
    client.writer.transport.pause_reading()
    while True:
        client.send(m.AskHint())
        await client.writer.drain()
        await asyncio.sleep(0.1)


async def keep_silent(client, tally):
    tally["silent sockets"] += 1
    await client.reader.read()


def every_pest_came(tally):
    return tally["floods"] and tally["stalled readers"] and tally["silent sockets"] >= SILENT_SOCKETS


def make_noise(port, seconds):
    """Each pest has an address of its own, and comes straight back when it is thrown out."""
    tally = Counter()

    async def pester(pest, source):
        while True:
            with suppress(OSError, asyncio.IncompleteReadError):
                async with RawClient(port, source) as client:
                    tally["connections"] += 1
                    await pest(client, tally)

    async def noise():
        pests = [(flood, "127.0.0.2"), (stall, "127.0.0.3"), *[(keep_silent, "127.0.0.4")] * SILENT_SOCKETS]
        pestering = asyncio.gather(*(pester(*pest) for pest in pests))
        await asyncio.sleep(seconds)
        await eventually(lambda: not seconds or every_pest_came(tally))
        pestering.cancel()
        await asyncio.gather(pestering, return_exceptions=True)

    asyncio.run(noise())
    return tally


async def pace_up_and_down(racer, delay, note):
    await asyncio.sleep(delay)
    for number in range(1, 10**6):
        sent = time.perf_counter()
        racer.send(m.Move(number, Direction.RIGHT if number % 2 else Direction.LEFT))
        await racer.expect(m.Moved)
        note(1000 * (time.perf_counter() - sent))
        await asyncio.sleep(1 / PACE)


async def seat_racers(stack, port, rooms, each):
    racers = []
    for _ in range(rooms):
        host, *friends = party = [await stack.enter_async_context(RawClient(port)) for _ in range(each)]
        await host.hello("Host", m.Create(Rules(pace=PACE)), m.SetMaze(source_of("S....E")))
        code = (await host.expect(m.RoomState, lambda room: room.origin == "custom")).code
        for friend in friends:
            await friend.hello("Friend", m.Enter(code), m.Ready(), numbered=True)
            await friend.expect(m.RoomState)
        host.send(m.Ready())
        racers += party
    clocks = [await racer.expect(m.Clock, lambda clock: clock.elapsed is not None or each == 1) for racer in racers]
    return racers, -(clocks[-1].elapsed or 0) / 1000


async def trial(phases, seconds, rooms=8, each=8, timed=True):
    loop, tally = asyncio.get_running_loop(), Counter()
    waits = {"quiet": [], "noisy": []}
    phase = []
    # The pests stand for other machines, so in a timed run they give way when this one is short of processors.
    lowly = (os.nice, (19,)) if timed else ()
    with serve_command() as server, ProcessPoolExecutor(1, get_context("spawn"), *lowly) as pool:
        await loop.run_in_executor(pool, make_noise, server.port, 0)
        async with AsyncExitStack() as stack:
            racers, countdown = await seat_racers(stack, server.port, rooms, each)
            pacing = asyncio.gather(
                *(
                    pace_up_and_down(racer, index / len(racers) / PACE, lambda wait: phase.append(wait))
                    for index, racer in enumerate(racers)
                )
            )
            await asyncio.sleep(countdown)
            for _ in range(phases):
                phase = waits["quiet"]
                await asyncio.sleep(seconds)
                await eventually(lambda: len(waits["quiet"]) > 1)
                phase = waits["noisy"]
                tally += await loop.run_in_executor(pool, make_noise, server.port, seconds)
                await eventually(lambda: len(waits["noisy"]) > 1)
            undisturbed = pacing.cancel()
            await asyncio.gather(pacing, return_exceptions=True)
    p99 = {name: quantiles(times, n=100)[98] for name, times in waits.items()}
    figures = {
        name: f"{len(times)} moves, p50 {median(times):.2f} ms, p99 {p99[name]:.2f} ms" for name, times in waits.items()
    }
    targets = {
        "no honest racer is dropped": undisturbed,
        "every pest came": every_pest_came(tally),
    }
    if timed:
        targets["p99 within 2x"] = p99["noisy"] <= 2 * p99["quiet"]
    return finding({**figures, "p99 ratio": round(p99["noisy"] / p99["quiet"], 2), **tally}, targets)
