"""Damaged replay files: each is either refused in a sentence, or can be wound through from end to end."""

import time
import zlib
from collections import Counter
from pathlib import Path
from random import Random

from mazerace.errors import BadReplay
from mazerace.protocol import messages as m
from mazerace.replays.file import MAGIC, from_bytes, to_bytes
from mazerace.replays.playback import Playback
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from tests.endurance.trial import finding
from tests.support.mutation import damaged, damaged_bytes
from tests.support.offline import World

HEADER = len(MAGIC) + 1


def raced(**rules):
    """A real replay, with bumps, a hint, a finish and a racer who gave up."""
    world = World(seed=1, size=(7, 7), **rules)
    mei, sam = world.start("Mei", "Sam")
    sam.walk("RDRDLU")
    sam.do(m.AskHint())
    mei.escape()
    sam.do(m.GiveUp())
    world.wait(5000)
    return world.kept[-1]


def watch(file):
    verified = finish(verify_replay(from_bytes(file)))
    for viewpoint in (None, *range(len(verified.replay.entrants))):
        playback = Playback(verified, viewpoint)
        for moment in (verified.length, 0):
            list(playback.seek(moment))


def trial(files):
    random, endings, slowest = Random(1), Counter(), 0.0
    originals = [
        to_bytes(raced(**rules)) for rules in ({}, {"fog": "torch", "bots": 1}, {"fog": "off", "hints": "map"})
    ]
    fixtures = "race-v1", "keys-v2", "treasure-v2", "hunt-v2"
    originals += [(Path(__file__).parents[1] / "fixtures" / f"{name}.mazerace").read_bytes() for name in fixtures]
    for _ in range(files):
        file = random.choice(originals)
        if random.random() < 0.2:
            file = damaged_bytes(file, random)
        else:
            file = file[:HEADER] + zlib.compress(damaged(zlib.decompress(file[HEADER:]), random))
        began = time.process_time()
        try:
            watch(file)
            endings["watched"] += 1
        except BadReplay as error:
            endings[str(error)] += 1
        slowest = max(slowest, time.process_time() - began)
    figures = {"files": files, "slowest, CPU ms": round(1000 * slowest, 1), **endings}
    causes = ("watched", "not a Mazerace", "cut short", "cannot be read", "its maze", "break the rules", "its results")
    return finding(figures, {f"some file ends in {cause!r}": cause in " ".join(endings) for cause in causes})
