"""The flags that set up a room and a server, and what they add up to."""

import math
from pathlib import Path
from typing import Any

import click

from mazerace.errors import BadInput
from mazerace.game.building import raceable
from mazerace.game.course import DAILY_RULES, MazeSource
from mazerace.game.modes import changed, check_rules
from mazerace.game.party import CHOSEN_BY_THE_PARTY, ROUNDS
from mazerace.game.rules import CLASSIC, DEFAULT, MAX_RACERS, RULES, SHAPE, Rules
from mazerace.protocol.messages import DEFAULT_PORT
from mazerace_client.commands.flags import Command, together
from mazerace_client.commands.maze_flags import read_maze, reading_flags
from mazerace_client.commands.rule_flags import rule_flag, seed_flag
from mazerace_client.listening import Listening

_PORT = click.IntRange(0, 65535)


def race_flags(command: Command) -> Command:
    return together(
        *map(rule_flag, RULES),
        seed_flag,
        click.option("--classic", is_flag=True, help="The original: 16x16 scatter, no memory, the map as a hint."),
        click.option("--daily", is_flag=True, help="Today's maze, the same for everyone, with fixed rules."),
        click.option("--maze", metavar="FILE", help="Race on a maze of your own."),
        reading_flags,
    )(command)


def bot_flag(command: Command) -> Command:
    """Add --bot, which reaches the command as a list of paths."""

    def read(ctx: click.Context, param: click.Parameter, arguments: tuple[str, ...]) -> list[Path]:
        if not arguments:
            return []
        from mazerace_client.bots.entries import read_files

        if len(files := read_files(arguments)) >= MAX_RACERS:
            raise BadInput(f"A race has at most {MAX_RACERS} racers, with you: name fewer bots.")
        return [file.path for file in files]

    help = "Seat a bot file, which is code that you run. Repeat it for several."
    return click.option("--bot", metavar="FILE", multiple=True, callback=read, help=help)(command)


def password_flag(command: Command) -> Command:
    def check(ctx: click.Context, param: click.Parameter, password: str) -> str:
        if len(password) > 200 or not password.isprintable():
            raise BadInput("A password has up to 200 printable characters: choose another.")
        return password

    help = "The server's password. MAZERACE_PASSWORD gives it too."
    return click.option(
        "--password", default="", envvar="MAZERACE_PASSWORD", metavar="TEXT", callback=check, help=help
    )(command)


def server_flags(command: Command) -> Command:
    return together(
        click.option("--host", default="", metavar="ADDRESS", help="Where to listen.  [default: every interface]"),
        click.option("--port", type=_PORT, default=DEFAULT_PORT, metavar="N", show_default=True, help="0 picks one."),
        password_flag,
        click.option("--ssh-port", type=_PORT, metavar="N", help="Let friends play with nothing but ssh."),
        click.option("--behind-proxy", is_flag=True, help="Trust X-Forwarded-For from a proxy on this machine."),
    )(command)


def listening(flags: dict[str, Any]) -> Listening:
    chosen = Listening(**{name: flags[name] for name in Listening._fields})
    return chosen._replace(host=chosen.host.strip("[]"))


def chosen_rules(flags: dict[str, Any]) -> Rules:
    """From those of the flags that the command has. Raises BadInput for flags that contradict each other."""
    given = {name: flags[name] for name in RULES if flags.get(name) is not None}
    if math.isnan(given.get("loops", 0)):
        raise BadInput("--loops must be a number from 0 to 1.")
    if flags["maze"]:
        _refuse_beside("--maze", "the file is the maze", flags, SHAPE)
    elif flags["start"] or flags["exits"] or flags["wall"]:
        raise BadInput("--start, --exit and --wall say how to read a maze file: give one with --maze.")
    if given.get("party"):
        _refuse_beside("--party", "it chooses each round's game", flags, (*CHOSEN_BY_THE_PARTY, "maze", "classic"))
        given = {"rounds": ROUNDS, "handicap": True} | given
    rules = changed(CLASSIC if flags.get("classic") else DEFAULT, **given)
    check_rules(rules)
    return rules


def own_maze(file: str, rules: Rules, flags: dict[str, Any]) -> MazeSource:
    """Raises BadMaze or NoWayOut."""
    return raceable(read_maze(file, flags["start"], flags["exits"], flags["wall"]), rules)


def chosen_race(flags: dict[str, Any]) -> tuple[Rules, MazeSource]:
    """Raises BadInput for flags that contradict each other, and BadMaze or NoWayOut for a maze file."""
    if flags["daily"]:
        _refuse_beside("--daily", "its rules are fixed", flags, (*RULES, "seed", "maze", "classic"))
    rules = chosen_rules(flags)
    if flags["daily"]:
        return DAILY_RULES, MazeSource(daily=True)
    if flags["maze"] is None:
        return rules, MazeSource(seed=flags["seed"])
    _refuse_beside("--maze", "the file is the maze", flags, ("seed",))
    return rules, own_maze(flags["maze"], rules, flags)


def _refuse_beside(flag: str, reason: str, flags: dict[str, Any], names: tuple[str, ...]) -> None:
    for name in names:
        if flags[name] is not None and (name != "classic" or flags[name]):
            raise BadInput(f"{flag} cannot go with --{name.replace('_', '-')}, because {reason}: leave one out.")
