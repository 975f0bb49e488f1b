"""One server under one load: start it on a core of its own, fill its rooms, race, and take its figures."""

import gc
import os
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from functools import cache
from random import Random
from typing import NamedTuple

import psutil
from websockets.frames import Opcode

from tests.benchmarks.serving.contenders import Contender
from tests.benchmarks.serving.crowd import Crowd, Failed, framed
from tests.benchmarks.serving.judging import Racer, Tally
from tests.benchmarks.serving.walks import ROOM, Heat, plan_heat

_SETTLE = 0.5  # seconds
# A rival may step out of sight as a move arrives, and a late patch may hold two moves. More than this is a fault.
_MOST_UNSHOWN = 0.05
_PING = framed(b"ping", Opcode.PING)


class Load(NamedTuple):
    """`rate` is each racer's moves a second. The warm-up is in seconds, and even."""

    racers: int
    rate: int
    warm_up: int
    seconds: int


# Raced before memory is first read, so that code loaded on first use does not count against the connections.
_REHEARSAL = Load(ROOM, 15, 0, 1)


class Figures(NamedTuple):
    """Times are in milliseconds, and memory in kilobytes. The shares are from 0 to 1."""

    confirmed_p50: float
    confirmed_p99: float
    shown_p50: float | None
    shown_p99: float | None
    seen_share: float | None
    unshown_share: float | None
    frames_a_move: float
    microseconds_a_move: float
    memory_growth: float
    late_p99: float
    generator_share: float


def measure(contender: Contender, load: Load, seed: int) -> Figures:
    """Raises Failed."""
    random = Random(seed)
    rehearsal, heats = _plan(_REHEARSAL, random), _plan(load, random)
    warm_up = load.warm_up * load.rate
    with _running(contender) as (server, port), closing(Crowd(port)) as crowd:
        _race(contender, crowd, _fill(contender, crowd, rehearsal), _REHEARSAL, random, server)
        idle_memory = server.memory_info().rss
        rooms = _fill(contender, crowd, heats)
        server_time, generator_time, lateness = _race(contender, crowd, rooms, load, random, server)
        memory_growth = server.memory_info().rss - idle_memory
    tally = Tally()
    for heat, racers in zip(heats, rooms, strict=True):
        tally.add_room(contender, heat, racers, warm_up)
    moves, sightings = len(tally.confirmed), len(tally.shown) + tally.unshown
    if tally.unshown > _MOST_UNSHOWN * sightings:
        raise Failed(f"{tally.unshown} of {sightings} moves in a rival's sight were never shown")
    return Figures(
        _percentile(tally.confirmed, 50),
        _percentile(tally.confirmed, 99),
        _percentile(tally.shown, 50),
        _percentile(tally.shown, 99),
        tally.seen_moves / moves if sightings else None,
        tally.unshown / sightings if sightings else None,
        tally.frames / moves,
        server_time * 1e6 / moves,
        memory_growth / 1000,
        _percentile(lateness, 99),
        generator_time / load.seconds,
    )


@contextmanager
def _running(contender: Contender):
    """The server gets one core, and this process another."""
    cores = os.sched_getaffinity(0)
    with tempfile.TemporaryFile("w+") as log:
        os.sched_setaffinity(0, {max(cores)})  # Inherited, so it holds for every thread of the server.
        environment = os.environ | contender.environment
        process = subprocess.Popen(contender.command, env=environment, stdout=subprocess.PIPE, stderr=log, text=True)
        os.sched_setaffinity(0, {min(cores)})
        gc.disable()  # A collection here would pass for a slow server.
        try:
            if not (line := process.stdout.readline()).startswith("Listening on"):
                raise Failed("it did not start")
            yield psutil.Process(process.pid), int(line.rpartition(":")[2])
        except (Failed, OSError) as error:
            log.seek(0)
            raise Failed(f"{error}. Its log ends:\n{log.read()[-1000:]}") from error
        finally:
            gc.enable()
            os.sched_setaffinity(0, cores)
            process.kill()
            process.communicate()


def _plan(load: Load, random: Random) -> list[Heat]:
    return [plan_heat(random, load.warm_up * load.rate, load.seconds * load.rate) for _ in range(load.racers // ROOM)]


def _fill(contender: Contender, crowd: Crowd, heats: list[Heat]) -> list[list[Racer]]:
    rooms = []
    for heat in heats:
        rooms.append([Racer(*pair) for pair in zip(contender.fill_room(crowd, heat), heat.walks, strict=True)])
        crowd.listen(0)
    crowd.listen(contender.countdown + _SETTLE)
    return rooms


def _race(
    contender: Contender, crowd: Crowd, rooms: list[list[Racer]], load: Load, random: Random, server: psutil.Process
) -> tuple[float, float, list[float]]:
    """Send each move on time, answered or not.

    Returns the CPU time of the server and of this process after the warm-up, and how late each move left.
    """
    racers = [racer for room in rooms for racer in room]
    random.shuffle(racers)
    for racer in racers:
        racer.line.heard.clear()
    frame = cache(lambda number, direction: framed(contender.move(number, direction)))
    gap, due = 1 / (load.rate * len(racers)), time.perf_counter()
    for turn in range((load.warm_up + load.seconds) * load.rate):
        if turn == load.warm_up * load.rate:
            server_before, own_before, lateness = _cpu_time(server), time.process_time(), []
        for index, racer in enumerate(racers):
            data = frame(turn + 1, racer.walk.directions[turn])
            due += gap
            crowd.listen_until(due)
            racer.sent.append(now := time.perf_counter())
            racer.line.socket.sendall(data)
            if turn >= load.warm_up * load.rate:
                lateness.append(now - due)
            if contender.client_pings and (turn + index) % load.rate == 0:
                # From a racer who is between moves, so that the ping costs the server a read of its own.
                racers[index - len(racers) // 2].line.socket.sendall(_PING)
    # Long enough for the last patch. A server that is further behind is spared some CPU time, but shows it in its p99.
    crowd.listen(0.05)
    spent = _cpu_time(server) - server_before, time.process_time() - own_before
    crowd.listen(_SETTLE)
    return *spent, lateness


def _cpu_time(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def _percentile(seconds: list[float], rank: int) -> float | None:
    return 1000 * sorted(seconds)[len(seconds) * rank // 100] if seconds else None
