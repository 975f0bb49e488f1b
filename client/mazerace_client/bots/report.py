"""What `arena` prints: a table for a person, or JSON."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import msgspec

from mazerace.bots.scores import BotScore, Comparison, Interval, RaceScore, compare, score
from mazerace_client.wording import counted


class Report:
    def __init__(self, names: Sequence[str], races: Sequence[RaceScore], seed: int) -> None:
        self._races, self._seed = len(races), seed
        self._scores = [score(name, bot, races) for bot, name in enumerate(names)]
        places = [sum(race.outcomes[bot].place for race in races) for bot in range(len(names))]
        self._best_first = sorted(range(len(names)), key=lambda bot: (-self._scores[bot].wins, places[bot]))
        self._comparisons = [compare(names, *pair, races) for pair in pairwise(self._best_first)]

    def as_json(self) -> bytes:
        comparisons = [msgspec.to_builtins(c) | {"could_be_chance": c.could_be_chance} for c in self._comparisons]
        answer = {"races": self._races, "seed": self._seed, "bots": self._scores, "comparisons": comparisons}
        return msgspec.json.encode(answer)

    def rows(self) -> list[tuple[str, ...]]:
        rows = [self._row(self._scores[bot]) for bot in self._best_first]
        return [("bot", "wins", "finishes", "steps", "against the shortest", "faults"), *rows]

    def notes(self) -> Iterator[str]:
        yield f"{counted(self._races, 'race')}, with --seed {self._seed}. Steps are medians, and intervals are 95%."
        yield from map(_verdict, self._comparisons)

    def _row(self, bot: BotScore) -> tuple[str, ...]:
        def share(hits: int, interval: Interval) -> str:
            return f"{hits / self._races:4.0%} ({interval[0]:.0%} to {interval[1]:.0%})"

        ratio = "-" if bot.against_shortest is None else f"{bot.against_shortest:.2f}x"
        if bot.against_shortest_interval:
            ratio += " ({:.2f} to {:.2f})".format(*bot.against_shortest_interval)
        steps = "-" if bot.median_steps is None else f"{bot.median_steps:.0f}"
        wins, finishes = share(bot.wins, bot.win_interval), share(bot.finished, bot.finish_interval)
        return bot.name, wins, finishes, steps, ratio, str(bot.faults or "")


def _verdict(comparison: Comparison) -> str:
    first, second, ahead, behind = comparison.first, comparison.second, comparison.first_ahead, comparison.second_ahead
    verdict = "That could be chance: try more --races" if comparison.could_be_chance else "That is more than chance"
    return f"{first} was ahead of {second} {counted(ahead, 'time')}, and behind {behind}. {verdict}."
