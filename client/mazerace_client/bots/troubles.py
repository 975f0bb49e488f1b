"""What each bot's author should hear after a run of the arena: its first fault, and the first thing that it printed."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mazerace_client.bots.referee import RaceResult
from mazerace_client.bots.referees import MOST_STOPS
from mazerace_client.wording import counted


class Troubles:
    def __init__(self, names: Sequence[str], seed: int) -> None:
        self._names = names
        self._seed = seed
        self._races = 0
        self._faults = Counter[int]()
        self._forfeits = Counter[int]()
        self._first_fault: dict[int, RaceResult] = {}
        self._first_print: dict[int, RaceResult] = {}

    def note(self, result: RaceResult) -> None:
        self._races += 1
        self._faults.update(result.score.faults.keys())
        self._forfeits.update(result.job.forfeits.keys())
        for bot in result.score.faults:
            self._first_fault.setdefault(bot, result)
        for bot in result.printed:
            self._first_print.setdefault(bot, result)

    def lines(self, debugging: bool) -> Iterator[str]:
        for bot, name in enumerate(self._names):
            if result := self._first_print.get(bot):
                yield f"The last that {name} printed in race {result.job.number + 1} was this. --debug shows it all."
                yield from (*result.printed[bot], "")
            if result := self._first_fault.get(bot):
                number, races = result.job.number + 1, counted(self._races, "race")
                yield f"{name} lost {self._faults[bot]} of {races} to faults. The first was in race {number}:"
                yield from result.score.faults[bot].splitlines()
                if self._forfeits[bot]:
                    yield f"Once it had been stopped {MOST_STOPS} times, it forfeited the rest."
                if not debugging:
                    yield f"To look into it, add: --seed {self._seed} --debug --race {number}"
                yield ""
