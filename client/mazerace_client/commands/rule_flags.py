"""Flags made from the rules."""

from typing import Any

import click

from mazerace.game.rules import RULES
from mazerace.generation.options import MAX_SEED, MIN_SIDE, parse_size
from mazerace.maze import MAX_RACE_SIDE
from mazerace_client.commands.flags import Flag

seed_flag = click.option(
    "--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="The same seed gives the same maze."
)


def rule_flag(name: str, largest: int = MAX_RACE_SIDE) -> Flag:
    """The flag for one rule. Its value is None unless it was given. `largest` bounds a size."""
    rule = RULES[name]
    flag, shown = name.replace("_", "-"), rule.default
    settings: dict[str, Any] = {}
    if rule.kind is bool:
        flag, shown = f"{flag}/--no-{flag}", "on" if rule.default else "off"
    elif rule.kind is tuple:
        shown = "{}x{}; {} to {}".format(*rule.default, MIN_SIDE, largest)
        settings = {
            "metavar": "SIZE",
            "callback": lambda _, __, text: None if text is None else parse_size(text, largest),
        }
    elif rule.choices:
        settings = {"type": click.Choice(rule.choices, case_sensitive=False)}
    else:
        span = click.IntRange if rule.kind is int else click.FloatRange
        settings = {"type": span(rule.low, rule.high), "metavar": "N"}
    return click.option(f"--{flag}", name, default=None, help=f"{rule.help}  [default: {shown}]", **settings)
