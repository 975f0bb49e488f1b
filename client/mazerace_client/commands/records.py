"""`mazerace records`"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import Any

import click
import msgspec

from mazerace.errors import BadInput
from mazerace.protocol.messages import PastRace
from mazerace.text import printable
from mazerace_client.console.results_csv import as_csv
from mazerace_client.console.table import lined_up
from mazerace_client.hosting.records import open_records, races_wanted
from mazerace_client.record_tables import Table, tables

LISTED = 20
LISTED_AS_JSON = 1000
_PRINTED_AT_ONCE = 100

EXAMPLES = """\b
Examples:
  mazerace records
  mazerace records --json --limit 0
  mazerace records --csv --match last > match.csv
  mazerace records --csv --day today > today.csv
"""


def _match(text: str) -> int | str:
    if text != "last" and not (text.isdecimal() and len(text) < 18):
        raise BadInput(f"{text!r} is not a match: give its number from `mazerace records`, or last.")
    return text if text == "last" else int(text)


def _day(text: str) -> date:
    with suppress(ValueError):
        if 1971 < (day := date.today() if text == "today" else date.fromisoformat(text)).year < 3000:
            return day
    raise BadInput(f"{text!r} is not a day: write it as 2027-01-31, or today.")


@click.command(epilog=EXAMPLES)
@click.option("--json", "as_json", is_flag=True, help="Print the races as JSON, newest first.")
@click.option("--csv", "to_csv", is_flag=True, help="Print the results for a spreadsheet, a row for each racer.")
@click.option("--match", type=_match, metavar="N|last", help="Only the races of one match.")
@click.option("--day", type=_day, metavar="DATE|today", help="Only the races of one day.")
@click.option(
    "--limit",
    type=click.IntRange(0, 2**31),
    metavar="N",
    help=f"How many races to list; 0 is all.  [default: {LISTED}, or {LISTED_AS_JSON} as JSON or CSV]",
)
def records(as_json: bool, to_csv: bool, match: Any, day: date | None, limit: int | None) -> None:
    """Show the races, matches, bests and leaderboard kept on this machine."""
    if as_json and to_csv:
        raise BadInput("--json cannot go with --csv: leave one out.")
    if limit is None:
        limit = 0 if match is not None or day else LISTED_AS_JSON if as_json or to_csv else LISTED
    with open_records() as store:
        races = store.history(limit + 1 if limit else None, races_wanted(store, match, day))  # One more, if there is.
        listed = islice(races, limit or None)
        if as_json:
            _print_json(listed)
        elif to_csv:
            for lines in as_csv(listed):
                click.echo(lines, nl=False)
        else:
            click.echo("\n\n".join(map(_as_text, tables(store.page(races=0), listed))))
        if next(races, None):
            click.echo(f"These are the newest {limit} races: --limit 0 lists all.", err=True)


def _print_json(races: Iterator[PastRace]) -> None:
    """Some at a time, so that memory does not grow with their number."""
    opening = b"["
    while batch := list(islice(races, _PRINTED_AT_ONCE)):
        click.echo(opening + b",".join(msgspec.json.encode(_as_json(race)) for race in batch), nl=False)
        opening = b","
    click.echo(b"[]" if opening == b"[" else b"]")


def _as_json(race: PastRace) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(race)
    fields["par"] = None if race.par is None else race.par / 1000
    for racer in fields["racers"]:
        time = racer.pop("time")
        racer["seconds"] = None if time is None else time / 1000
    return fields


def _as_text(table: Table) -> str:
    title = f"{table.title}: {table.subtitle}" if table.subtitle else table.title
    if not table.rows:
        return f"{printable(title)}\n  {table.empty}"
    return "\n  ".join((printable(title), *lined_up((table.columns, *table.rows))))
