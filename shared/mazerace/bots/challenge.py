"""A challenge: one run and its maze, as a code that is short enough for a chat message.

After PREFIX comes base 32 of two bytes of length, the msgpack of `_Run`, and its CRC-32. Chat programs leave letters
and digits alone, and the length tells where the code ends whatever follows it.
"""

import base64
import re
import unicodedata
import zlib
from itertools import accumulate, batched, pairwise
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from mazerace.bots.ghost import Run, can_have_ghost, steps_of
from mazerace.errors import BadInput, NoWayOut
from mazerace.game.building import build_course
from mazerace.game.course import MazeSource
from mazerace.game.modes import terms_for
from mazerace.game.pace import Pace
from mazerace.game.race import Race
from mazerace.game.racer import Entrant, Name
from mazerace.game.rules import Count, Rules, are_new_rules, for_one
from mazerace.replays.verify import VerifiedReplay
from mazerace.work import Work

PREFIX = "maze1"
LONGEST = 1900  # characters. Most chat programs take 2,000.

_STRETCH = 8  # The time of every eighth step is kept, and the steps between are spread evenly.
_UNIT = 20  # milliseconds
_DAMAGED = "This challenge code is damaged or cut short: ask your friend to send it again."
_NEWER = "This challenge was made by a newer Mazerace: upgrade to race it."


class Challenge(NamedTuple):
    rules: Rules
    source: MazeSource
    run: Run
    time: int


class _Run(Struct, array_like=True):
    """`directions` has two bits for each step. `waits` is how many units each stretch took beyond the pace."""

    rules: object
    source: MazeSource | Annotated[int, Meta(ge=0)]  # A bare number is a seed.
    name: Name
    time: Count
    steps: Count
    directions: bytes
    waits: list[Count]


def make_code(verified: VerifiedReplay, racer: int) -> str | None:
    """None unless the racer finished a game that can have a ghost, and the code would not be too long."""
    replay = verified.replay
    if replay.outcomes[racer].time is None or not can_have_ghost(replay.rules):
        return None
    steps = steps_of(verified, racer)
    if not 0 < len(steps) < 4 * LONGEST:
        return None
    interval = Pace(replay.rules.pace).interval
    ends = [stretch[-1] for stretch in batched(range(len(steps)), _STRETCH, strict=False)]
    waited = [(steps[index][0] - index * interval) // _UNIT for index in ends]
    directions = sum(direction << 2 * index for index, (_, direction) in enumerate(steps))
    run = _Run(
        rules=for_one(replay.rules),
        source=MazeSource(maze=replay.maze, layout=replay.layout) if replay.seed is None else replay.seed,
        name=replay.entrants[racer].name,
        time=steps[-1][0],
        steps=len(steps),
        directions=directions.to_bytes(-(-len(steps) // 4), "little"),
        waits=[after - before for before, after in pairwise([0, *waited])],
    )
    code = as_code(msgspec.msgpack.encode(run))
    return code if len(code) <= LONGEST else None


def as_code(packed: bytes) -> str:
    whole = min(len(packed), 0xFFFF).to_bytes(2) + packed + zlib.crc32(packed).to_bytes(4)
    return PREFIX + base64.b32encode(whole).decode().rstrip("=").lower()


def read_code(text: str) -> Work[Challenge]:
    """`text` may hold more than the code. Raises BadInput."""
    try:
        run = msgspec.msgpack.decode(_packed_in(text), type=_Run)
        if are_new_rules(run.rules):
            raise BadInput(_NEWER)
        rules = for_one(msgspec.convert(run.rules, Rules))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadInput(_DAMAGED) from error
    source = MazeSource(seed=run.source) if isinstance(run.source, int) else run.source
    is_whole = len(run.directions) == -(-run.steps // 4) and len(run.waits) == -(-run.steps // _STRETCH)
    if not (is_whole and run.steps and can_have_ghost(rules) and source.origin in ("seed", "custom")):
        raise BadInput(_DAMAGED)
    try:
        course = yield from build_course(source, rules)
    except (BadInput, NoWayOut) as error:
        raise BadInput(_DAMAGED) from error
    moves = _moves(run, Pace(rules.pace).interval)
    race = Race(course, rules, terms_for(rules, alone=True), [Entrant(run.name, "ghost", 0)])
    (ghost,) = race.racers
    for time, direction in moves:
        race.apply(ghost, direction, time)
    if (ghost.time, ghost.steps) != (run.time, run.steps):
        raise BadInput("The moves in this challenge code do not give its time, so it cannot be raced.")
    return Challenge(rules, source, Run(run.name, moves), run.time)


def _packed_in(text: str) -> bytes:
    letters = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKC", text[: 20 * LONGEST]).lower())
    for found in re.finditer(f"{PREFIX}(?=([a-z2-7]{{0,{LONGEST}}}))", letters):
        digits = found[1].upper()
        whole = base64.b32decode(digits + "A" * (-len(digits) % 8))
        end = 2 + int.from_bytes(whole[:2])
        if 8 * (end + 4) <= 5 * len(digits) and whole[end : end + 4] == zlib.crc32(whole[2:end]).to_bytes(4):
            return whole[2:end]
    if PREFIX in letters:
        raise BadInput(_DAMAGED)
    is_newer = re.search("maze[2-9][a-z2-7]{30}", letters)
    raise BadInput(_NEWER if is_newer else f"That is not a challenge code: one begins with {PREFIX}.")


def _moves(run: _Run, interval: int) -> list[tuple[int, int]]:
    directions, moves = int.from_bytes(run.directions, "little"), []
    stretches = batched(range(run.steps), _STRETCH, strict=False)
    for stretch, (before, after) in zip(stretches, pairwise(accumulate(run.waits, initial=0)), strict=True):
        for done, index in enumerate(stretch, 1):
            waited = _UNIT * before + _UNIT * (after - before) * done // len(stretch)
            moves.append((index * interval + waited, directions >> 2 * index & 3))
    time, direction = moves[-1]
    moves[-1] = time + (run.time - time) % _UNIT, direction  # The waits are rounded down, and the finish is exact.
    return moves
