"""The chapters of the tour, and how far a player has come."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from msgspec import Struct, convert

from mazerace.tour.level import BestRun, Level


class Chapter(Struct, frozen=True, forbid_unknown_fields=True):
    """It opens once `needs` levels have a medal."""

    name: str
    needs: int
    levels: list[Level]


@cache
def chapters() -> list[Chapter]:
    text = files("mazerace.tour").joinpath("levels.toml").read_text(encoding="utf-8")
    return convert(tomllib.loads(text)["chapters"], list[Chapter])


def all_levels() -> list[Level]:
    return [level for chapter in chapters() for level in chapter.levels]


def medals_won(bests: Mapping[str, BestRun]) -> int:
    return sum(level.medal(bests.get(level.name)) is not None for level in all_levels())


def open_levels(bests: Mapping[str, BestRun]) -> list[Level]:
    won = medals_won(bests)
    return [level for chapter in chapters() if won >= chapter.needs for level in chapter.levels]
