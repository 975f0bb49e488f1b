"""The rules, from the keywords that an environment is made with."""

from typing import Any

import msgspec
import numpy as np

from mazerace.errors import BadInput
from mazerace.game.modes import changed, check_rules
from mazerace.game.rules import DEFAULT, RULES, Rules
from mazerace.generation.options import MIN_SIDE, parse_size
from mazerace.maze import MAX_RACE_SIDE

_OF_A_ROOM = ("rounds", "party", "open_view", "handicap")


def rules_from(keywords: dict[str, Any]) -> Rules:
    """A size is one number, two, or text such as "19x37". Raises BadInput."""
    known = [name for name in RULES if name not in _OF_A_ROOM]
    if unknown := keywords.keys() - known:
        raise BadInput(f"{min(unknown)} is not a rule of one race: choose from {', '.join(known)}.")
    given = msgspec.to_builtins(keywords, enc_hook=_plain)
    if isinstance(size := given.get("size"), str):
        given["size"] = parse_size(size)
    elif isinstance(size, int):
        given["size"] = size, size
    for name, value in given.items():
        try:
            given[name] = getattr(msgspec.convert({name: value}, Rules), name)
        except msgspec.ValidationError as error:
            raise BadInput(f"{name} cannot be {keywords[name]!r}: {_allowed(name)}.") from error
    rules = changed(DEFAULT, **given)
    check_rules(rules)
    return rules


def _plain(value: object) -> object:
    """A sweep over settings often gives numpy's own numbers."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else repr(value)


def _allowed(name: str) -> str:
    rule = RULES[name]
    if rule.choices:
        return f"choose from {', '.join(rule.choices)}"
    if rule.kind is tuple:
        return f"each side has {MIN_SIDE} to {MAX_RACE_SIDE} squares"
    return "it is True or False" if rule.kind is bool else f"it is from {rule.low} to {rule.high}"
