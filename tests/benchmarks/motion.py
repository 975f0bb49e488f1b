"""What drawing costs a client among 48 racers at 200x50: moving, at rest, and over a slow link."""

import asyncio
import os
import secrets
import select
import time
from contextlib import AsyncExitStack, contextmanager
from itertools import pairwise
from statistics import median

import psutil

import mazerace
from mazerace.game.rules import MAX_RACERS
from mazerace.maze import OFFSETS
from mazerace.protocol import messages as m
from mazerace_client.player import join
from mazerace_client.ui.app.backlog import ANSWER, QUESTION
from tests.benchmarks.stopwatch import Stopwatch
from tests.benchmarks.tables import print_header, print_row
from tests.support.online import serve_command
from tests.support.terminal import ARROWS, ENTER, FRAME_END

STEP = 0.1  # seconds. It is the usual pace.
TAPS = [f"{arrow}\x1b[1;1:3{arrow[-1]}" for arrow in ARROWS]  # Pressed and released, as kitty tells it.
HAS_RELEASES = "\x1b[?7u"
SLOW_LINK = 20_000  # bytes a second


@contextmanager
def in_a_crowd(*flags):
    """A client of its own, so that the server and the bots are not counted. Gives its keys too: out and back again."""
    seed = secrets.randbits(32)
    route = mazerace.solve(mazerace.generate(seed=seed))[:-1]
    steps = pairwise([*route, *route[-2::-1]])
    keys = [TAPS[OFFSETS.index((b[0] - a[0], b[1] - a[1]))] for a, b in steps]
    with (
        serve_command("--seed", seed, *flags) as server,
        Stopwatch("join", server.url, "--name", "Mei", size=(200, 50), env={"COLORTERM": "truecolor"}) as game,
    ):
        game.paint("Racers", game.started)
        game.send(HAS_RELEASES)
        yield server.url, game, keys


def measured(game, keys, seconds):
    """Frames a second, the share of a core, and kilobytes a frame."""
    process, written, began = psutil.Process(game.process.pid), len(game.written), time.perf_counter()
    used = sum(process.cpu_times()[:2])
    for step in range(round(seconds / STEP)):
        game.send(*keys[step : step + 1])
        game.rest(began + (step + 1) * STEP - time.perf_counter())
    frames = len(FRAME_END.findall(game.written, written))
    used = sum(process.cpu_times()[:2]) - used
    return frames / seconds, 100 * used / seconds, (len(game.written) - written) / frames / 1000


def moving(fog, seconds):
    with in_a_crowd("--bots", MAX_RACERS - 1, "--fog", fog) as (_, game, keys):
        game.send(ENTER)
        game.rest(4)
        return measured(game, keys, seconds)


async def at_rest(seconds):
    with in_a_crowd() as (url, game, _):
        async with AsyncExitStack() as stack:
            others = [await stack.enter_async_context(join(url, f"Racer {number}")) for number in range(1, MAX_RACERS)]
            for player in others:
                player.send(m.Ready())
            game.send(ENTER)
            await asyncio.to_thread(game.rest, 8)
            assert all(player.racing for player in others)
            return await asyncio.to_thread(measured, game, [], seconds)


def over_a_slow_link(seconds):
    """The link takes all that is written, as SSH does, and delivers it slowly.

    Returns the frames a second, and how far behind the terminal is in the middle and at worst, in milliseconds.
    """
    with in_a_crowd("--bots", MAX_RACERS - 1) as (_, game, keys):
        game.send(ANSWER * game.written.count(QUESTION.encode()), ENTER)
        queued, frames, behind = bytearray(), 0, []
        began = last = time.perf_counter()
        keys_from, sent = began + 6, 0  # After the countdown, and the first whole frame.
        while (now := time.perf_counter()) < keys_from + seconds:
            if select.select([game.master], [], [], 0.005)[0]:
                queued += os.read(game.master, 2**20)
            size = int((now - last) * SLOW_LINK)
            size = queued.find(b"\x1b", size) if len(queued) > size else len(queued)  # No escape is cut in two.
            delivered, queued = (queued, bytearray()) if size < 0 else (queued[:size], queued[size:])
            last = now
            game.send(ANSWER * delivered.count(QUESTION.encode()))
            if now >= keys_from + sent * STEP:
                game.send(*keys[sent : sent + 1])
                sent += 1
                behind.append(1000 * len(queued) / SLOW_LINK)
            frames += len(FRAME_END.findall(delivered)) if sent else 0
        return frames / seconds, median(behind), max(behind)


def table(seconds):
    print_header(f"{MAX_RACERS} racers at 200x50", "frames a second", "% of a core", "KB a frame")
    print_row("all moving", *moving("easy", seconds))
    print_row("all moving, and all in sight", *moving("off", seconds))
    print_row("only the clock moving", *asyncio.run(at_rest(2 * seconds)))
    frames, usual, worst = over_a_slow_link(seconds)
    print(f"\nAt {SLOW_LINK / 1000:g} KB/s: {frames:.0f} frames a second, {usual:.0f} ms behind, {worst:.0f} at worst.")
