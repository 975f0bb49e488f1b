"""What `arena` prints: a table for a person, rows for a spreadsheet, or JSON."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap

import msgspec

from mazerace.bots.arena import RaceScore
from mazerace.bots.ranking import Ranking
from mazerace.bots.scores import BotScore, score
from mazerace_client.wording import counted


class Report:
    """`names` are in the order that the races have them."""

    def __init__(self, names: Sequence[str], races: Sequence[RaceScore], seed: int) -> None:
        self._names = names
        self._races = len(races)
        self._seed = seed
        self._scores = [score(name, bot, races) for bot, name in enumerate(names)]
        self._ranking = Ranking(len(names), races)

    def as_json(self, order: Sequence[str]) -> bytes:
        """The bots are listed in this order of their names."""
        bots = [
            msgspec.to_builtins(self._scores[bot]) | {"beats": self._ranking.beats[bot]}
            for bot in map(self._names.index, order)
        ]
        comparisons = [self._comparison(first, second) for first, second in pairwise(self._ranking.best_first)]
        return msgspec.json.encode({"races": self._races, "seed": self._seed, "bots": bots, "comparisons": comparisons})

    def spreadsheet(self) -> list[dict[str, str | float | None]]:
        rows: list[dict[str, str | float | None]] = []
        for index in self._ranking.best_first:
            bot = self._scores[index]
            wins_low, wins_high = bot.win_interval
            rows.append(
                {
                    "name": bot.name,
                    "beats": self._ranking.beats[index],
                    "races": self._races,
                    "wins": bot.wins,
                    "win_share_low": _rounded(wins_low),
                    "win_share_high": _rounded(wins_high),
                    "score": _rounded(bot.score),
                    "finished": bot.finished,
                    "faults": bot.faults,
                    "median_steps": bot.median_steps,
                    "against_shortest": _rounded(bot.against_shortest),
                }
            )
        return rows

    def table(self) -> list[list[str]]:
        """A column that no bot has anything in is left out."""
        rows = [self._cells(bot) for bot in self._ranking.best_first]
        titles = [title for title in rows[0] if any(row[title] for row in rows)]
        return [titles, *([row[title] for title in titles] for row in rows)]

    def notes(self) -> Iterator[str]:
        yield f"{counted(self._races, 'race')}, with --seed {self._seed}. Steps are medians; intervals are 95%."
        if self._races == 1:
            return
        neighbours = list(pairwise(self._ranking.best_first))
        for first, second in neighbours:
            yield self._verdict(first, second)
        comparisons = starmap(self._ranking.compare, neighbours)
        if any(comparison.could_be_chance and not comparison.is_level for comparison in comparisons):
            yield "More --races would tell small differences from chance."
        if upsets := self._ranking.upsets():
            yield "Some of these bots beat each other in a circle, so no order can be right for all:"
            for first, second in upsets:
                yield self._verdict(first, second)

    def _cells(self, index: int) -> dict[str, str]:
        bot, rivals = self._scores[index], len(self._names) - 1
        wins_low, wins_high = bot.win_interval
        return {
            "bot": bot.name,
            "beats": f"{self._ranking.beats[index]} of {rivals}" if rivals else "",
            "wins": f"{bot.wins / self._races:4.0%} ({wins_low:.0%} to {wins_high:.0%})",
            "score": "" if bot.score is None else f"{bot.score:.1f}",
            "faults": str(bot.faults or ""),
            "finishes": f"{bot.finished / self._races:4.0%}",
            "steps": "" if bot.median_steps is None else f"{bot.median_steps:.0f}",
            "against the shortest": _against_shortest(bot),
        }

    def _comparison(self, first: int, second: int) -> dict[str, object]:
        comparison = self._ranking.compare(first, second)
        return {
            "first": self._names[first],
            "second": self._names[second],
            "first_ahead": comparison.ahead,
            "second_ahead": comparison.behind,
            "first_score": self._scores[first].score,
            "second_score": self._scores[second].score,
            "p": comparison.p,
            "could_be_chance": comparison.could_be_chance,
        }

    def _verdict(self, first: int, second: int) -> str:
        one, other, comparison = self._scores[first], self._scores[second], self._ranking.compare(first, second)
        if comparison.is_level:
            return f"{one.name} and {other.name} were level in every race."
        facts = f"{one.name} was ahead of {other.name} in {counted(comparison.ahead, 'race')}"
        facts += f", and behind in {comparison.behind}"
        if one.score is not None:
            facts += f", scoring {one.score:.1f} a race against {other.score:.1f}"
        return f"{facts}. That {'could be' if comparison.could_be_chance else 'is more than'} chance."


def _against_shortest(bot: BotScore) -> str:
    if bot.against_shortest is None:
        return ""
    if not bot.against_shortest_interval:
        return f"{bot.against_shortest:.2f}x"
    low, high = bot.against_shortest_interval
    return f"{bot.against_shortest:.2f}x ({low:.2f} to {high:.2f})"


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)
