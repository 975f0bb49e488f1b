"""Results as CSV that a spreadsheet opens rightly: a row for each racer in each race."""

import csv
import io
from collections.abc import Iterable, Iterator

from mazerace.protocol.messages import PastRace
from mazerace.text import printable
from mazerace_client.wording import local_time, team_name

_COLUMNS = "match round race played mode name kind team place seconds score points steps hints marks"
_STARTS_A_FORMULA = tuple("=+-@＝＋－＠")


def as_csv(races: Iterable[PastRace]) -> Iterator[bytes]:
    """Excel reads UTF-8 only after a byte-order mark."""
    yield _lines([_COLUMNS.split()]).encode("utf-8-sig")
    for race in races:
        about = race.match, race.round, race.id, local_time(race.played), _as_text(str(race.rules["mode"]))
        yield _lines(
            (
                *(*about, _as_text(racer.name), racer.kind, team_name(racer.team), racer.place),
                *(None if racer.time is None else racer.time / 1000, racer.score, racer.points),
                *(racer.steps, racer.hints, ", ".join(racer.marks)),
            )
            for racer in race.racers
        ).encode()


def _as_text(text: str) -> str:
    """A spreadsheet runs a cell that looks like a formula, and turns one such as 007 or 1/2 into a number or a date."""
    text = printable(text)
    looks_like_a_number = text[:1].isdigit() and not any(map(str.isalpha, text))
    return f"'{text}" if text.startswith(_STARTS_A_FORMULA) or looks_like_a_number else text


def _lines(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()
