"""`mazerace arena`"""

import math
import sys
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from mazerace.errors import BadInput
from mazerace.game.course import MazeSource
from mazerace.game.modes import MODES
from mazerace.game.rules import MAX_RACERS, Rules
from mazerace.generation.generators import fresh_seed
from mazerace.text import printable
from mazerace_client.bots import worst_races
from mazerace_client.bots.bot_process import NO_LIMITS, TimeLimits
from mazerace_client.bots.entries import Entry, read_entries
from mazerace_client.bots.referee import Contest, Job, RaceResult, Referee
from mazerace_client.bots.referees import Referees
from mazerace_client.bots.report import Report
from mazerace_client.bots.troubles import Troubles
from mazerace_client.commands.flags import together
from mazerace_client.commands.grouped_help import GroupedHelp
from mazerace_client.commands.maze_flags import reading_flags
from mazerace_client.commands.race_flags import chosen_rules, own_maze
from mazerace_client.commands.rule_flags import rule_flag, seed_flag
from mazerace_client.console import spreadsheet
from mazerace_client.console.race_counter import RaceCounter
from mazerace_client.console.table import lined_up

EXAMPLES = """\b
Examples:
  mazerace arena mine.py easy medium hard
  mazerace arena mine.py hard --fog torch --races 1000 --seed 7
  mazerace arena mine.py --debug
  mazerace arena class/*/bot.py --maze a.txt --maze b.txt --csv > marks.csv
"""

RULES_OF_A_RACE = ("mode", "twist", "size", "style", "loops", "ends", "fog", "hints", "items", "teams", "pace")
RACES, MOST_RACES = 200, 100_000
BUDGET = 5  # seconds, for each thousand squares of a maze that has more
INTERRUPTED = 130

_A_RACE = click.IntRange(1, MOST_RACES)


@click.command(cls=GroupedHelp, epilog=EXAMPLES)
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@click.option("--races", type=_A_RACE, metavar="N", help=f"How many.  [default: {RACES}]")
@seed_flag
@click.option(
    "--budget",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help=f"A bot's thinking time for one race.  [default: {BUDGET}, or {BUDGET} for each 1,000 squares]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the scores for a spreadsheet, a row for each bot.")
@click.option(
    "--save-worst", metavar="FOLDER", type=Path, help=f"Save each bot's {worst_races.KEPT} worst races as replays."
)
@click.option("--debug", is_flag=True, help="Run one race with no time limit, in which print and breakpoint() work.")
@click.option("--race", type=_A_RACE, metavar="N", help="Which race of this seed --debug runs.  [default: 1]")
@together(*map(rule_flag, RULES_OF_A_RACE))
@click.option("--maze", metavar="FILE", multiple=True, help="Race on your own maze. Repeat it for several.")
@reading_flags
def arena(bots: tuple[str, ...], save_worst: Path | None, debug: bool, **flags: Any) -> int:
    """Race bots against each other, many times over, and say how good each is.

    A BOT is easy, medium, hard, or a Python file with a class Bot. A bot file is code that you run, with all your
    rights, so read one before you race it.
    """
    _check_flags(flags, debug)
    entries = read_entries(bots)
    contest = _contest(entries, flags, debug)
    names, races = [entry.name for entry in contest.entries], flags["races"] or RACES
    worst = worst_races.WorstRaces(names, save_worst) if save_worst else None
    troubles, scores, is_interrupted = Troubles(names, contest.seed), [], False
    try:
        with closing(_debug_race(contest, flags) if debug else _all_races(contest, races)) as results:
            for result in results:
                scores.append(result.score)
                troubles.note(result)
                if worst:
                    worst.consider(result)
    except KeyboardInterrupt:
        is_interrupted = True
    _tell(*troubles.lines(debug))
    if is_interrupted:
        _tell(f"Stopped after {len(scores)} of {races} races." if scores else "Stopped before any race had ended.")
    if scores:
        _print_report(Report(names, scores, contest.seed), entries, flags)
    if scores and worst:
        worst.save()
        _tell(f"Saved each bot's worst races in {save_worst}: watch one with mazerace replay FILE.")
    return INTERRUPTED if is_interrupted else 0


def _check_flags(flags: dict[str, Any], debug: bool) -> None:
    if flags["as_json"] and flags["as_csv"]:
        raise BadInput("--json cannot go with --csv: leave one out.")
    if flags["race"] and not debug:
        raise BadInput("--race chooses the race that --debug runs: add --debug, or say how many with --races.")
    if math.isnan(flags["budget"] or 0):
        raise BadInput("--budget must be a number of seconds.")


def _contest(entries: Sequence[Entry], flags: dict[str, Any], debug: bool) -> Contest:
    """The bots go by name, so that the order of the arguments can change nothing."""
    rules = chosen_rules(flags)
    if len(entries) > MAX_RACERS:
        raise BadInput(
            f"A race has at most {MAX_RACERS} racers, not {len(entries)}: race them in groups, with one --seed."
        )
    if len(entries) < (fewest := max(MODES[rules.mode].fewest_racers, rules.teams)):
        raise BadInput(f"That game needs at least {fewest} bots: add another, such as medium.")
    sources = [own_maze(file, rules, flags) for file in flags["maze"]]
    return Contest(
        entries=sorted(entries, key=lambda entry: entry.name),
        rules=rules,
        seed=fresh_seed() if flags["seed"] is None else flags["seed"],
        sources=sources,
        limits=NO_LIMITS if debug else TimeLimits(race=flags["budget"] or _usual_budget(rules, sources)),
    )


def _usual_budget(rules: Rules, sources: Sequence[MazeSource]) -> int:
    sizes = [source.maze.rows * source.maze.cols for source in sources if source.maze]
    return max(BUDGET, BUDGET * max(sizes, default=math.prod(rules.size)) // 1000)


def _all_races(contest: Contest, races: int) -> Generator[RaceResult]:
    with Referees(contest, races) as referees, closing(RaceCounter(races)) as counter:
        done = 0
        for result in referees.results():
            if result:
                done += 1
                yield result
            counter.show(done)


def _debug_race(contest: Contest, flags: dict[str, Any]) -> Generator[RaceResult]:
    """What a bot prints must not spoil JSON or CSV."""
    terminal = sys.stderr if flags["as_json"] or flags["as_csv"] else sys.stdout
    with closing(Referee(contest, terminal)) as referee:
        yield referee.run(Job(number=(flags["race"] or 1) - 1, forfeits={}))


def _print_report(report: Report, entries: Sequence[Entry], flags: dict[str, Any]) -> None:
    if flags["as_json"]:
        click.echo(report.as_json([entry.name for entry in entries]))
    elif flags["as_csv"]:
        rows = [row | {"name": spreadsheet.as_text(str(row["name"]))} for row in report.spreadsheet()]
        click.echo(spreadsheet.header(rows[0]) + spreadsheet.rows(row.values() for row in rows), nl=False)
    else:
        click.echo("\n".join((*lined_up(report.table()), "", *map(printable, report.notes()))))


def _tell(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line), err=True)
