"""Kill servers at random moments, and count the results that were shown and then lost.

python -m tests.endurance.kills 50
"""

import asyncio
import os
import sqlite3
import sys
import tempfile
from contextlib import closing, suppress
from random import Random

from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace_client import folders
from mazerace_client.player import Player
from mazerace_server.records.store import Records
from tests.support.online import escape, serve_command


async def race_on_and_on(url, name, shown, first):
    async with Player(url, name) as player:

        def note(report):
            if isinstance(report, m.Finished):
                shown.append((name, report.time, player.race.steps))
                first.set()

        player.listeners.append(note)
        await player.create(Rules(size=(5, 5), pace=30), "alone")
        while True:
            await player.next_race()
            await escape(player)
            await player.results()


async def kill_servers(kills):
    random, shown = Random(5), []
    for number in range(kills):
        with serve_command() as server:
            first = asyncio.Event()
            racers = [asyncio.create_task(race_on_and_on(server.url, f"{number}-{n}", shown, first)) for n in range(12)]
            await first.wait()
            # Finishes come in bunches, so many of the kills fall among writes.
            await asyncio.sleep(random.choice([0.02, 0.6]) * random.random())
            server.kill()
            await asyncio.sleep(0.05)
            for racer in racers:
                racer.cancel()
                with suppress(asyncio.CancelledError):
                    await racer
        with closing(sqlite3.connect(folders.records_file())) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with closing(Records(folders.records_file())) as records:
        stored = [(racer.name, racer.time, racer.steps) for race in records.history() for racer in race.racers]
    return len(shown), sum(max(shown.count(result) - stored.count(result), 0) for result in set(shown))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["MAZERACE_HOME"]:
        shown, lost = asyncio.run(kill_servers(int(sys.argv[1])))
    print(f"{sys.argv[1]} kills: {shown} results shown, {lost} lost, and the file was sound after each")
    sys.exit(bool(lost))
