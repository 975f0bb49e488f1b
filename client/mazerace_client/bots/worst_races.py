"""Keep the replays of each bot's worst races, as they were run."""

from pathlib import Path

from msgspec.structs import replace

from mazerace.errors import BadInput
from mazerace.files import write_whole
from mazerace.replays.file import to_bytes
from mazerace_client.bots.referee import RaceResult

KEPT = 3


class WorstRaces:
    """Raises BadInput if the folder cannot be made, so that no race is run in vain."""

    def __init__(self, names: list[str], folder: Path) -> None:
        self._names = names
        self._folder = folder
        self._worst: list[list[RaceResult]] = [[] for _ in names]
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"Cannot write {folder}: {error.strerror}.") from error

    def consider(self, result: RaceResult) -> None:
        for bot, races in enumerate(self._worst):
            self._worst[bot] = _worst_of([*races, result], bot)

    def save(self) -> None:
        """Raises BadInput."""
        for bot, name in enumerate(self._names):
            for result in self._worst[bot]:
                path = self._folder / f"{name.replace('/', '-')}-race-{result.job.number + 1}.mazerace"
                write_whole(path, to_bytes(replace(result.replay, subject=bot)))


def _worst_of(results: list[RaceResult], bot: int) -> list[RaceResult]:
    def badness(result: RaceResult) -> tuple[float, ...]:
        race, outcome = result.score, result.score.outcomes[bot]
        how_far = outcome.steps / race.shortest if race.shortest else outcome.place
        return bot in race.faults, outcome.time is None, how_far

    return sorted(results, key=badness, reverse=True)[:KEPT]
