"""A run in ten blocks, to show to friends. It says when the racer was lost, and never where."""

from bisect import bisect_right
from typing import Literal

from mazerace.replays.playback import Playback
from mazerace.replays.verify import VerifiedReplay
from mazerace.work import Work

type Going = Literal["closer", "mixed", "lost"]

BLOCKS = 10


def run_picture(verified: VerifiedReplay, racer: int) -> Work[list[Going]]:
    """For each tenth of the racer's time, whether all its steps led towards the flag, most of them, or fewer."""
    playback, distance = Playback(verified), verified.course.field.at
    for _ in playback.seek(verified.length):
        yield 0.0
    steps = [step for step in playback.steps if step.racer.index == racer]
    if not steps:
        return []
    times, picture, first = [step.at for step in steps], list[Going](), 0
    for block in range(1, BLOCKS + 1):
        end = bisect_right(times, times[-1] * block // BLOCKS)
        closer = sum(distance(step.square) < distance(step.origin) for step in steps[first:end])
        picture.append("closer" if closer == end - first > 0 else "mixed" if 2 * closer >= end - first else "lost")
        first = end
    return picture
