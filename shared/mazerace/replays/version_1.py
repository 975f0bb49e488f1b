"""Replay 1 kept each racer's actions apart. Its racers could not affect each other, so any merge by time is right."""

from heapq import merge
from itertools import repeat
from typing import Annotated

from msgspec import Meta, Struct

from mazerace.game.course import Origin, Seed
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.race_state import LONGEST_RACE
from mazerace.game.racer import Entrant, Outcome
from mazerace.game.rules import Rules
from mazerace.game.terms import Terms
from mazerace.replays.replay import Day, Log, Replay, pack_times, unpack_times


class _Run(Struct):
    entrant: Entrant
    outcome: Outcome
    actions: bytes
    times: bytes

    def __post_init__(self) -> None:
        if len(self.times) != 4 * len(self.actions):
            raise ValueError("a run needs one time for each action")


class Replay1(Struct):
    """Its terms have no grace, so the race runs on for as long as anyone moved."""

    rules: Rules
    terms: Terms
    maze: PackedMaze
    origin: Origin
    seed: Seed | None
    day: Day
    runs: Annotated[list[_Run], Meta(min_length=1, max_length=16)]

    def upgraded(self) -> Replay:
        runs = (zip(unpack_times(run.times), repeat(index), run.actions) for index, run in enumerate(self.runs))
        times, racers, actions = [], bytearray(), bytearray()
        for time, racer, action in merge(*runs):
            times.append(time)
            racers.append(racer)
            actions.append(action)
        return Replay(
            rules=self.rules,
            terms=self.terms,
            maze=self.maze,
            origin=self.origin,
            seed=self.seed,
            day=self.day,
            entrants=[run.entrant for run in self.runs],
            log=Log(pack_times(times), bytes(racers), bytes(actions)),
            time=min(max(times, default=0), LONGEST_RACE),
            outcomes=[run.outcome for run in self.runs],
        )
