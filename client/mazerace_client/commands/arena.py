"""`mazerace arena`"""

import os
from pathlib import Path
from typing import Any

import click

from mazerace.bots.arena import Arena, Contestant
from mazerace.bots.bot_file import BotFile
from mazerace.bots.built_in import LEVELS
from mazerace.bots.scores import RaceScore, worst_races
from mazerace.errors import BadInput
from mazerace.files import write_whole
from mazerace.game.modes import MODES
from mazerace.game.rules import MAX_RACERS
from mazerace.generation.generators import fresh_seed
from mazerace.text import printable
from mazerace.work import Work
from mazerace_client.bots.report import Report
from mazerace_client.bots.workers import Workers
from mazerace_client.commands.flags import together
from mazerace_client.commands.grouped_help import GroupedHelp
from mazerace_client.commands.maze_flags import reading_flags
from mazerace_client.commands.race_flags import chosen_rules, own_maze
from mazerace_client.commands.rule_flags import rule_flag, seed_flag
from mazerace_client.console.progress import with_progress
from mazerace_client.console.table import lined_up

EXAMPLES = """\b
Examples:
  mazerace arena mine.py easy medium hard
  mazerace arena mine.py hard --fog torch --races 1000 --seed 7
  mazerace arena ann.py bob.py --maze a.txt --maze b.txt --json
"""

RULES_OF_A_RACE = ("mode", "size", "style", "loops", "ends", "fog", "hints", "items", "teams", "pace")
MOST_RACES = 100_000
WORST_SAVED = 3


@click.command(cls=GroupedHelp, epilog=EXAMPLES)
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@click.option(
    "--races", type=click.IntRange(1, MOST_RACES), default=200, metavar="N", show_default=True, help="How many."
)
@seed_flag
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@click.option(
    "--save-worst", metavar="FOLDER", type=Path, help=f"Save each bot's {WORST_SAVED} worst races as replays."
)
@together(*map(rule_flag, RULES_OF_A_RACE))
@click.option("--maze", metavar="FILE", multiple=True, help="Race on your own maze. Repeat it for several.")
@reading_flags
def arena(bots: tuple[str, ...], races: int, as_json: bool, save_worst: Path | None, **flags: Any) -> None:
    """Race bots against each other, many times over, and say how good each is.

    A BOT is easy, medium, hard, or a Python file with a class Bot. A bot file is code that you run, with all your
    rights, so read one before you race it.
    """
    rules = chosen_rules(flags)
    sources = [own_maze(file, rules, flags) for file in flags["maze"]]
    contestants = _contestants(bots)
    if len(contestants) < (fewest := max(MODES[rules.mode].fewest_racers, rules.teams)):
        raise BadInput(f"That game needs at least {fewest} bots: add another, such as medium.")
    names = [contestant.name for contestant in contestants]
    seed = fresh_seed() if flags["seed"] is None else flags["seed"]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    file_names = [Path(bot).name for bot in bots]
    with Workers(Arena(contestants, rules, seed, sources), file_names, min(cores, races, 60)) as workers:
        scores = with_progress("Racing", _racing(workers, races))
        _show_faults(names, scores)
        report = Report(names, scores, seed)
        if as_json:
            click.echo(report.as_json())
        else:
            click.echo("\n".join((*lined_up(report.rows()), "", *map(printable, report.notes()))))
        if save_worst:
            _save_worst(workers, names, scores, save_worst)


def _contestants(bots: tuple[str, ...]) -> list[Contestant]:
    if len(bots) > MAX_RACERS:
        raise BadInput(
            f"A race has at most {MAX_RACERS} racers, not {len(bots)}: race them in groups, with one --seed."
        )
    built_in: dict[str, Any] = dict(LEVELS.items())
    contestants: list[Contestant] = []
    for bot in bots:
        if bot not in built_in and not Path(bot).suffix and not Path(bot).exists():
            raise BadInput(f"There is no bot called {bot}: name a file, such as {bot}.py, or {', '.join(built_in)}.")
        taken, stem = {contestant.name for contestant in contestants}, Path(bot).stem
        name = next(name for name in (stem, *(f"{stem} {n + 2}" for n in range(len(bots)))) if name not in taken)
        contestants.append(Contestant(name, built_in.get(bot) or BotFile(Path(bot)).new_bot))
    return contestants


def _racing(workers: Workers, races: int) -> Work[list[RaceScore]]:
    scores = []
    for score in workers.scores(races):
        scores.append(score)
        yield len(scores) / races
    return scores


def _show_faults(names: list[str], scores: list[RaceScore]) -> None:
    for bot, name in enumerate(names):
        if faulty := [number for number, score in enumerate(scores) if bot in score.faults]:
            heading = (
                f"{name} lost {len(faulty)} of {len(scores)} races to faults. The first was in race {faulty[0] + 1}:"
            )
            for line in (heading, *scores[faulty[0]].faults[bot].splitlines(), ""):
                click.echo(printable(line), err=True)


def _save_worst(workers: Workers, names: list[str], scores: list[RaceScore], folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot write {folder}: {error.strerror}.") from error
    for bot, name in enumerate(names):
        numbers = worst_races(bot, scores, WORST_SAVED)
        for number, file in zip(numbers, workers.replays(numbers), strict=True):
            write_whole(folder / f"{name}-race-{number + 1}.mazerace", file)
    click.echo(printable(f"Saved each bot's worst races in {folder}: watch one with mazerace replay FILE."), err=True)
