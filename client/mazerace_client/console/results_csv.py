"""Results as CSV: a row for each racer in each race."""

from collections.abc import Iterable, Iterator

from mazerace.protocol.messages import PastRace
from mazerace_client.console import spreadsheet
from mazerace_client.wording import local_time, team_name

_COLUMNS = "match round race played mode name kind team place seconds score points steps hints marks"


def as_csv(races: Iterable[PastRace]) -> Iterator[bytes]:
    yield spreadsheet.header(_COLUMNS.split())
    for race in races:
        about = race.match, race.round, race.id, local_time(race.played), spreadsheet.as_text(str(race.rules["mode"]))
        yield spreadsheet.rows(
            (
                *(*about, spreadsheet.as_text(racer.name), racer.kind, team_name(racer.team), racer.place),
                *(None if racer.time is None else racer.time / 1000, racer.score, racer.points),
                *(racer.steps, racer.hints, ", ".join(racer.marks)),
            )
            for racer in race.racers
        )
