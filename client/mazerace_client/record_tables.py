"""The records as tables of text, for the screen and for the command."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from mazerace.protocol.messages import PastRace, RecordsPage
from mazerace_client.wording import clock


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
            "History",
            "",
            ("#", "when", "first", "time", "racers", "not ranked", "rules"),
            list(rows.values()),
            list(rows),
            "No races yet.",
        ),
        Table(
            "Bests",
            "",
            ("name", "time", "rules", "#"),
            [(best.name, clock(best.time, 2), best.board, str(best.race)) for best in page.bests],
            [best.race for best in page.bests],
            unranked,
        ),
        Table(
            "Leaderboard",
            page.board,
            ("", "name", "time", "#"),
            [(str(n), best.name, clock(best.time, 2), str(best.race)) for n, best in enumerate(page.leaders, 1)],
            [best.race for best in page.leaders],
            unranked,
        ),
    ]


def _history_row(race: PastRace) -> tuple[str, ...]:
    when = race.played
    with suppress(ValueError, OverflowError, OSError):
        when = f"{datetime.fromisoformat(race.played).astimezone():%Y-%m-%d %H:%M}"
    name = marks = ""
    time = "racing" if race.racing else "no finish"
    for first in race.racers[:1]:
        name, marks = first.name, ", ".join(first.marks)
        time = time if first.time is None else clock(first.time, 2)
    return str(race.id), when, name, time, str(len(race.racers)), marks, race.board
