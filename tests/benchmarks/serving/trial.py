"""One server under one load: start it on a core of its own, fill its rooms, race, and take its figures."""

import gc
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import psutil

from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from tests.benchmarks.serving.contenders import PONG, Contender, Mazerace
from tests.benchmarks.serving.crowd import Crowd, Failed, Line, framed
from tests.benchmarks.serving.judging import Racer, Tally
from tests.benchmarks.serving.walks import ROOM, RULES, Heat, plan_heat

_SETTLE = 0.5  # seconds
_LONGEST_BACKLOG = 15
_ROOMS_JUDGED = 50  # Reading what more were told would take longer than the race did.


class Load(NamedTuple):
    """`rate` is each racer's moves a second. The warm-up is in seconds, and even."""

    racers: int
    rate: int = 15
    warm_up: int = 2
    seconds: int = 4
    room: int = ROOM
    rules: Rules = RULES


# Raced before memory is first read, so that code loaded on first use does not count against the connections.
_REHEARSAL = Load(ROOM, warm_up=0, seconds=1)


class Figures(NamedTuple):
    """Times are in milliseconds, and memory in kilobytes. The shares are from 0 to 1."""

    confirmed_p50: float
    confirmed_p99: float
    revealing_p99: float | None
    shown_p50: float | None
    shown_p99: float | None
    unshown_share: float | None
    pulled_back: int
    frames_a_move: float
    microseconds_a_move: float | None  # None for a server that fell behind, and so left work undone.
    memory_growth: float | None
    late_p99: float
    kept_waiting: float  # The share of the time for which the server was ready to run and its core was taken.
    newcomer: str  # What Mazerace said to one who came a second before the end.


class _Raced(NamedTuple):
    worked: float
    kept_waiting: float
    lateness: list[float]
    newcomer: str


def measure(contender: Contender, load: Load, seed: int, memory: bool = False) -> Figures:
    """Raises Failed, as it does if any racer is dropped."""
    heats, random = _plan(load, seed), Random(seed)
    with _running(contender) as (server, port), closing(Crowd(port)) as crowd:
        if memory:
            _race(contender, crowd, _fill(contender, crowd, _plan(_REHEARSAL, seed)), _REHEARSAL, random, server)
        idle_memory = server.memory_info().rss
        rooms = _fill(contender, crowd, heats)
        raced = _race(contender, crowd, rooms, load, random, server)
        memory_growth = server.memory_info().rss - idle_memory
    tally = Tally()
    for heat, racers in islice(zip(heats, rooms, strict=True), _ROOMS_JUDGED):
        tally.add_room(contender, heat, racers, load.warm_up * load.rate)
    sightings = len(tally.shown) + tally.unshown
    return Figures(
        _percentile(tally.confirmed, 50),
        _percentile(tally.confirmed, 99),
        _percentile(tally.revealing, 99),
        _percentile(tally.shown, 50),
        _percentile(tally.shown, 99),
        tally.unshown / sightings if sightings else None,
        tally.pulled_back,
        tally.frames / len(tally.confirmed),
        None if tally.pulled_back else raced.worked * 1e6 / len(raced.lateness),
        memory_growth / 1000 if memory else None,
        _percentile(raced.lateness, 99),
        raced.kept_waiting / load.seconds,
        raced.newcomer,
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


@lru_cache(2)
def _plan(load: Load, seed: int) -> list[Heat]:
    random, moves = Random(seed), (load.warm_up * load.rate, load.seconds * load.rate)
    return [plan_heat(random, load.rules, load.room, *moves) for _ in range(load.racers // load.room)]


def _fill(contender: Contender, crowd: Crowd, heats: list[Heat]) -> list[list[Racer]]:
    rooms = []
    for heat in heats:
        rooms.append([Racer(*pair) for pair in zip(contender.fill_room(crowd, heat), heat.walks, strict=True)])
        crowd.listen(0)
    crowd.listen(contender.countdown + _SETTLE)
    return rooms


def _race(
    contender: Contender, crowd: Crowd, rooms: list[list[Racer]], load: Load, random: Random, server: psutil.Process
) -> _Raced:
    """Send each move on time, answered or not."""
    racers = [racer for room in rooms for racer in room]
    random.shuffle(racers)
    for racer in racers:
        racer.line.put_off_reading()
    frame = cache(lambda number, direction: framed(contender.move(number, direction)))
    turns = (load.warm_up + load.seconds) * load.rate
    keep_alive_turns = (contender.keep_alive_every or 0) * load.rate
    gap, due, lateness, newcomer = 1 / (load.rate * len(racers)), time.perf_counter(), [], None
    for turn in range(turns):
        if turn == load.warm_up * load.rate:
            before, lateness = _times(server), []
        if turn == turns - load.rate and isinstance(contender, Mazerace):
            newcomer = ThreadPoolExecutor(1).submit(_try_to_join, contender, crowd.port)
        for index, racer in enumerate(racers):
            data = frame(turn + 1, racer.walk.directions[turn])
            if keep_alive_turns and (turn + index) % keep_alive_turns == 0:
                data += contender.keep_alive
            due += gap
            crowd.listen_until(due)
            racer.sent.append(now := time.perf_counter())
            racer.line.socket.sendall(data)
            lateness.append(now - due)
    # Long enough for the last patch. A server that is further behind is spared some CPU time, but shows it in its p99.
    crowd.listen(0.05)
    spent = [after - earlier for after, earlier in zip(_times(server), before, strict=True)]
    heard, give_up_at = None, time.perf_counter() + _LONGEST_BACKLOG
    while heard != (heard := sum(len(racer.line.unsplit) for racer in racers)) and time.perf_counter() < give_up_at:
        crowd.listen(_SETTLE)
        for racer in racers:
            racer.line.socket.sendall(PONG)
    for racer in racers:
        racer.line.catch_up()
    return _Raced(*spent, lateness, newcomer.result() if newcomer else "")


def _try_to_join(ours: Mazerace, port: int) -> str:
    newcomer = Line(port, "/", "127.0.0.1")
    with newcomer.socket:
        newcomer.send(ours.hello("newcomer"))
        newcomer.socket.settimeout(5)
        while not newcomer.heard:
            newcomer.read()
    return "refused" if isinstance(wire.decode_report(newcomer.heard[0][1]), m.Refused) else "let in"


def _times(process: psutil.Process) -> tuple[float, float]:
    """The seconds that it has run, and that its main thread has waited for a core."""
    times = process.cpu_times()
    return times.user + times.system, int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[1]) / 1e9


def _percentile(seconds: list[float], rank: int) -> float | None:
    return 1000 * sorted(seconds)[len(seconds) * rank // 100] if seconds else None
