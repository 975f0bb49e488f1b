"""What every trial gives back."""

from typing import NamedTuple


class Finding(NamedTuple):
    figures: dict[str, object]
    missed: list[str]


def finding(figures, targets):
    """`targets` says of each, in words, whether it was met."""
    return Finding(figures, [target for target, met in targets.items() if not met])
