"""The records as tables of text, for the screen and for the command."""

from collections.abc import Iterable
from typing import NamedTuple

from mazerace.protocol.messages import Best, PastMatch, PastRace, RecordsPage
from mazerace.text import set_apart
from mazerace_client.wording import chart, clock, local_time

_NAMED = 4
_CHARTED = 12


class Table(NamedTuple):
    title: str
    subtitle: str
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]
    races: list[int]
    empty: str


def tables(page: RecordsPage, history: Iterable[PastRace] | None = None) -> list[Table]:
    """`history` stands in for the page's own, and is read once."""
    rows = {race.id: _history_row(race) for race in (page.history if history is None else history)}
    unranked = "No ranked finish yet: finish a fresh maze alone, without hints."
    return [
        Table(
            title="History",
            subtitle="",
            columns=("#", "when", "first", "time", "rules", "racers", "not ranked"),
            rows=list(rows.values()),
            races=list(rows),
            empty="No races yet.",
        ),
        Table(
            title="Matches",
            subtitle="",
            columns=("#", "when", "rounds", "points"),
            rows=[_match_row(match) for match in page.matches],
            races=[match.id for match in page.matches],
            empty="No matches yet.",
        ),
        Table(
            title="Bests",
            subtitle="Form is time over par, so lower is better.",
            columns=("name", "form", "lately", "time", "rules", "#"),
            rows=[(*_best_row(best), best.board, str(best.race)) for best in page.bests],
            races=[best.race for best in page.bests],
            empty=unranked,
        ),
        Table(
            title="Leaderboard",
            subtitle=page.board,
            columns=("", "name", "form", "lately", "time", "#"),
            rows=[(str(n), *_best_row(best), str(best.race)) for n, best in enumerate(page.leaders, 1)],
            races=[best.race for best in page.leaders],
            empty=unranked,
        ),
    ]


def _best_row(best: Best) -> tuple[str, ...]:
    return (
        best.name,
        "" if best.form is None else f"{best.form:.2f}",
        chart(best.trend[-_CHARTED:]),
        clock(best.time, 2),
    )


def _match_row(match: PastMatch) -> tuple[str, ...]:
    points = ", ".join(f"{set_apart(name)} {points}" for name, points in match.points[:_NAMED])
    if len(match.points) > _NAMED:
        points += ", …"
    return str(match.id), local_time(match.played), str(match.rounds), points


def _history_row(race: PastRace) -> tuple[str, ...]:
    when = local_time(race.played)
    name = marks = ""
    time = "racing" if race.racing else "no finish"
    for first in race.racers[:1]:
        name = first.name if first.place is not None or len(race.racers) == 1 else ""
        marks = ", ".join(first.marks)
        time = time if first.time is None else clock(first.time, 2)
        time = time if first.score is None or race.racing else f"score {first.score}"
    return str(race.id), when, name, time, race.board, str(len(race.racers)), marks
