"""A race over a slow, uneven link, which goes silent for one racer on the way."""

import asyncio

from mazerace.game.building import build_course
from mazerace.game.course import MazeSource
from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace.replays.file import from_bytes
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_client.player import join
from tests.endurance.trial import finding
from tests.support.online import Relay, local_server


async def run_for_the_exit(player, field):
    """Keep the pace on predictions, as a person does, so that moves are in the air when the link fails."""
    while player.racing:
        if player.link.lost_at is not None:
            await player.until(lambda: player.link.lost_at is None and player.steering.settled)
        for direction in field.way(player.steering.square, 1):
            player.press(Direction(direction))
        await asyncio.sleep(1 / player.race.rules.pace)


async def trial(delay, jitter, outage, size=(19, 37), pace=10):
    async def interrupt():
        await mei.until(lambda: mei.race.steps >= len(course.way) // 3)
        failing.go_silent()
        await asyncio.sleep(outage)
        await mei.until(lambda: mei.link.lost_at is not None)
        await sam.until(lambda: sam.race.finish)
        failing.mend()

    async with (
        local_server(seed=7, size=size, fog="off", pace=pace) as server,
        Relay(server.port, delay, jitter).open() as failing,
        Relay(server.port, delay, jitter).open() as steady,
        join(failing.url, "Mei") as mei,
        join(steady.url, "Sam") as sam,
    ):
        await asyncio.gather(mei.next_race(), sam.next_race())
        course = finish(build_course(MazeSource(seed=7), mei.race.rules))
        await asyncio.gather(interrupt(), *(run_for_the_exit(p, course.field) for p in (mei, sam)))
        results, agreed = await mei.results(), await mei.results() == await sam.results()
        playback = finish(verify_replay(from_bytes((await mei.ask(m.AskReplay(), m.ReplayFile)).data)))
    cut_off, unhindered = outcomes = [result.outcome for result in results.racers]
    figures = {"shortest way": len(course.way), "cut off": cut_off, "not cut off": unhindered}
    targets = {
        "both see the same results": agreed,
        "the replay gives those results": playback.replay.outcomes == outcomes,
        "no move was lost or made twice": cut_off.steps == unhindered.steps == len(course.way),
        "both finish, the one cut off second": cut_off.time and (unhindered.place, cut_off.place) == (1, 2),
    }
    return finding(figures, targets)
