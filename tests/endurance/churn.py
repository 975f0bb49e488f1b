"""Race after race, with players coming and going. The server is in this process, and the players are in another."""

import asyncio
import gc
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import AsyncExitStack
from multiprocessing import get_context
from random import Random
from unittest.mock import patch

import psutil

from mazerace.game.rules import RULES, Rules
from mazerace.protocol import messages as m
from mazerace_client.player import Player
from mazerace_server import limits
from mazerace_server.net.connection import Connection
from mazerace_server.rooms.room import Room
from mazerace_server.rooms.round import Round
from mazerace_server.rooms.session import Session
from tests.endurance.trial import finding
from tests.support.online import escape, eventually, local_server


def break_link(player):
    player.link._socket.transport.abort()


async def take_part(player, manner):
    await player.next_race()
    if manner == "drops and resumes":
        view = player.race
        break_link(player)
        await player.until(lambda: player.race is not view)
    if player.race.rules.mode != "race":  # These take a minute to finish, so a few moves stand for them.
        for _ in range(10):
            await player.move(max(player.ways(), key=lambda way: (player.race.steps + way) % 4, default=0))
    elif manner != "gives up":
        await escape(player)
    if manner == "gives up" or player.race.rules.mode != "race":
        player.send(m.GiveUp())
    await player.results()
    await player.until(lambda: player.room.phase == "results")


async def one_party(url, random, tally, races):
    """A room is made, filled, raced in up to three times, and left, with a goodbye or without."""
    headers = {"X-Forwarded-For": f"192.0.2.{random.randrange(250)}"}
    fog = random.choice(RULES["fog"].choices)
    async with AsyncExitStack() as stack:
        people = [
            await stack.enter_async_context(Player(url, f"P{random.randrange(10**6)}", "", True, headers))
            for _ in range(random.randint(2, 4))
        ]
        host, *friends, watcher = people
        game = {"size": (5, 5)}
        if random.random() < 0.3:
            game = {"size": (11, 11), "mode": random.choice(RULES["mode"].choices[1:]), "items": random.random() < 0.5}
        await host.create(Rules(pace=30, hints="map", fog=fog, bots=int(random.random() < 0.2), **game))
        for person in (*friends, watcher):
            await person.enter(host.room.code, watch=person is watcher)
            person.send(m.Say("hello"))
        for _ in range(random.randint(1, 3)):
            if tally["races"] < races:
                manners = random.choices(("finishes", "gives up", "drops and resumes"), (8, 1, 1), k=1 + len(friends))
                tally.update(["races", game.get("mode", "race"), *manners])
                await asyncio.gather(*map(take_part, (host, *friends), manners, strict=True))
        tally["players"] += len(people)
        if random.random() < 0.2:
            tally["vanishes"] += 1
            break_link(random.choice(people))


def play(url, races, at_once):
    tally = Counter()

    async def parties(random):
        await asyncio.sleep(random.random() * at_once / 100)
        while tally["races"] < races:
            await one_party(url, random, tally, races)

    async def crowd():
        await asyncio.gather(*(parties(Random(races + seed)) for seed in range(at_once)))

    asyncio.run(crowd())
    return tally


def sockets():
    return len(psutil.Process().net_connections("tcp"))


def census():
    gc.collect()
    kinds = Counter(map(type, gc.get_objects()))
    return {
        "tasks": len(asyncio.all_tasks()),
        "sockets": sockets(),
        **{f"{kind.__name__} objects": kinds[kind] for kind in (Connection, Session, Room, Round)},
    }


async def trial(races, at_once, weighed=True):
    loop, tally, memory, blocks = asyncio.get_running_loop(), Counter(), [], []
    # The seats of those who vanish, and their rooms, would otherwise keep each count waiting for half an hour.
    shorter = patch.multiple(limits, SEAT_KEPT=25 * at_once + 500, EVENING_KEPT=500)
    with shorter, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        async with local_server(proxied=True) as server:
            before = census()
            for batch in (races // 10, races - races // 10):
                tally += await loop.run_in_executor(pool, play, server.url, batch, at_once)
                await eventually(lambda: not server.rooms.sessions and len(asyncio.all_tasks()) <= before["tasks"])
                await eventually(lambda: len(server.rooms.by_code) == 1)
                await eventually(lambda: sockets() <= before["sockets"])
                after = census()
                memory.append(round(psutil.Process().memory_info().rss / 2**20, 1))
                blocks.append(sys.getallocatedblocks())
    left_over = {thing: after[thing] - before[thing] for thing in before}
    figures = {**tally, "MB after a tenth, and after all": memory, "Python's blocks": blocks, "left over": left_over}
    targets = {"nothing left over": max(left_over.values()) <= 0}
    if weighed:
        targets["memory within 10%"] = memory[1] <= 1.1 * memory[0]
    return finding(figures, targets)
