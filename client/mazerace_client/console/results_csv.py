"""Results as CSV: a row for each racer in each race."""

from collections.abc import Iterable, Iterator

from mazerace.protocol.messages import PastRace, PastRacer
from mazerace_client.console import spreadsheet
from mazerace_client.wording import local_time, team_name

_COLUMNS = "match round race played mode name kind team place seconds score points steps hints marks total ending"


def as_csv(races: Iterable[PastRace]) -> Iterator[bytes]:
    columns = _COLUMNS.split()
    yield spreadsheet.header(columns)
    for race in races:
        rows = (_cells(race, racer) for racer in race.racers)
        yield spreadsheet.rows([row[column] for column in columns] for row in rows)


def _cells(race: PastRace, racer: PastRacer) -> dict[str, object]:
    return {
        "match": race.match,
        "round": race.round,
        "race": race.id,
        "played": local_time(race.played),
        "mode": spreadsheet.as_text(str(race.rules["mode"])),
        "name": spreadsheet.as_text(racer.name),
        "kind": racer.kind,
        "team": team_name(racer.team),
        "place": racer.place,
        "seconds": None if racer.time is None else racer.time / 1000,
        "score": racer.score,
        "points": racer.points,
        "steps": racer.steps,
        "hints": racer.hints,
        "marks": ", ".join(racer.marks),
        "total": racer.total,
        "ending": racer.ending,
    }
