"""`mazerace records`"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import click
import msgspec

from mazerace.protocol.messages import PastRace
from mazerace.text import printable
from mazerace_client.console.table import lined_up
from mazerace_client.hosting.records import open_records
from mazerace_client.record_tables import Table, tables

LISTED = 20
LISTED_AS_JSON = 1000
_PRINTED_AT_ONCE = 100

EXAMPLES = """\b
Examples:
  mazerace records
  mazerace records --json --limit 0
"""


@click.command(epilog=EXAMPLES)
@click.option("--json", "as_json", is_flag=True, help="Print the races as JSON, newest first.")
@click.option(
    "--limit",
    type=click.IntRange(0, 2**31),
    metavar="N",
    help=f"How many races to list; 0 is all.  [default: {LISTED}, or {LISTED_AS_JSON} as JSON]",
)
def records(as_json: bool, limit: int | None) -> None:
    """Show the races, bests and leaderboard kept on this machine."""
    limit = (LISTED_AS_JSON if as_json else LISTED) if limit is None else limit
    with open_records() as store:
        races = store.history(limit + 1 if limit else None)  # One more shows whether there are more.
        listed = islice(races, limit or None)
        if as_json:
            _print_json(listed)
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
    for racer in fields["racers"]:
        time = racer.pop("time")
        racer["seconds"] = None if time is None else time / 1000
    return fields


def _as_text(table: Table) -> str:
    title = f"{table.title}: {table.subtitle}" if table.subtitle else table.title
    if not table.rows:
        return f"{printable(title)}\n  {table.empty}"
    return "\n  ".join((printable(title), *lined_up((table.columns, *table.rows))))
