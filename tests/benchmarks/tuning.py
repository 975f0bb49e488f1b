"""Simulate races to see whether the default rules make a good game."""

import argparse
import statistics
import sys
from random import Random

from msgspec.structs import replace

from mazerace.bots.built_in import SKILLS
from mazerace.bots.pathfinder import Pathfinder
from mazerace.game.actions import Action
from mazerace.game.course import MazeSource, build_course
from mazerace.game.race import Race
from mazerace.game.racer import Entrant
from mazerace.game.rules import DEFAULT
from mazerace.game.terms import GRACE, terms_for
from mazerace.maze import Direction
from mazerace.protocol.race_view import RaceViewer
from mazerace.protocol.visibility import Visibility
from mazerace.work import finish

PERSON = 6  # moves a second
ASTRAY = 8  # A racer is lost when it is this many steps further from the exit than it has been.
CLOCKWISE = (Direction.UP, Direction.RIGHT, Direction.DOWN, Direction.LEFT)


class Attempt(RaceViewer):
    """One racer, alone on the real engine."""

    def __init__(self, course, rules, terms):
        self.race = Race(course, rules, terms, 1)
        (self.racer,) = self.race.racers
        self.visibility = Visibility(self.race, [Entrant("", "bot", 0)])
        self.visibility.catch_up(self.visibility.add_racer(self.racer, self.hear))
        self.known = self.view.known
        self.time = 0.0

    def move(self, direction, speed):
        self.visibility.show(self.race.apply(self.racer, direction, round(self.time)))
        self.time += 1000 / speed

    def hint(self):
        self.visibility.show(self.race.apply(self.racer, Action.HINT, round(self.time)))
        self.time += self.race.terms.hold
        return list(self.race.hint(self.racer))


def navigate(attempt, strategy, seed, wants_hint=lambda hints, astray: False, speed=PERSON):
    """Returns the seconds taken."""
    known, racer = attempt.known, attempt.racer
    pathfinder, way, nearest, astray = Pathfinder(known, strategy, Random(seed)), [], float("inf"), 0
    while racer.running:
        own_choice = pathfinder.choose(racer.square)
        if not way and wants_hint(racer.hints, astray):
            way = attempt.hint()
        attempt.move(way.pop(0) if way else own_choice, speed)
        nearest = min(nearest, distance := attempt.race.course.field.at(racer.square))
        astray = distance - nearest
    return racer.time / 1000


def follow_wall(attempt, hand, speed):
    heading = 1
    while attempt.racer.running:
        ways = dict(attempt.known.ways(attempt.racer.square))
        heading = next(h for turn in (hand, 0, -hand, 2) if CLOCKWISE[h := (heading + turn) % 4] in ways)
        attempt.move(CLOCKWISE[heading], speed)
    return attempt.racer.time / 1000


def simulate(races, rules=DEFAULT, terms=None):
    """Seconds for each way of racing, on each of `races` mazes."""
    terms, times = terms or terms_for(rules, alone=False), {}
    wanderer, average, explorer = (SKILLS[level].strategy for level in ("easy", "medium", "hard"))
    for seed in range(races):
        course = finish(build_course(MazeSource(seed=seed), rules))

        def attempt(course=course, **changes):
            return Attempt(course, rules, replace(terms, **changes))

        lost = attempt()
        runs = {
            "wanderer": navigate(attempt(), wanderer, seed),
            "average": navigate(attempt(), average, seed),
            "explorer": navigate(attempt(), explorer, seed),
            "wall": follow_wall(attempt(), (1, -1)[seed % 2], rules.pace),
            "one hint": navigate(lost, average, seed, lambda hints, astray: not hints and astray >= ASTRAY),
            "got lost": lost.racer.hints,
            "both at once": navigate(attempt(), average, seed, lambda hints, _: hints < terms.allowed),
            "all the way": navigate(attempt(allowed=None), average, seed, lambda *_: True),
        }
        for name, value in runs.items():
            times.setdefault(name, []).append(value)
    return times


def figures(times):
    def share(truths):
        return statistics.mean(map(float, truths))

    def beats(one, other):
        return [a < b for a, b in zip(times[one], times[other], strict=True)]

    def wins_matches(one, other):
        wins = beats(one, other)
        return share(sum(wins[first : first + 5]) >= 3 for first in range(0, len(wins) - 4, 5))

    def saved(by, only=None):
        pairs = zip(times["average"], times[by], only or [True] * len(times[by]), strict=True)
        return statistics.mean(without - hinted for without, hinted, counts in pairs if counts)

    rivals = list(zip(times["explorer"], times["average"], strict=True))
    deciles = statistics.quantiles(times["average"], n=10)
    return {
        "average racer, seconds: 10th percentile": deciles[0],
        "average racer, seconds: median": deciles[4],
        "average racer, seconds: 90th percentile": deciles[8],
        "explorer, seconds: median": statistics.median(times["explorer"]),
        "wanderer, seconds: median": statistics.median(times["wanderer"]),
        "wall-following at full pace loses to an average racer, %": 100 * share(beats("average", "wall")),
        "wall-following at full pace loses to an explorer, %": 100 * share(beats("explorer", "wall")),
        "explorer wins five rounds against an average racer, %": 100 * wins_matches("explorer", "average"),
        "average racer wins five rounds against a wanderer, %": 100 * wins_matches("average", "wanderer"),
        "seconds saved by one hint when lost": saved("one hint", times["got lost"]),
        "seconds saved by both hints at the start": saved("both at once"),
        "seconds saved by hinting all the way, were it allowed": saved("all the way"),
        "the slower of explorer and average racer makes the time limit, %": 100
        * share(abs(a - b) <= max(GRACE / 1000, min(a, b) / 2) for a, b in rivals),
    }


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    races = 100 if parser.parse_args(argv).quick else 2000
    print(f"| {races} default mazes | figure |\n| --- | --- |")
    for name, value in figures(simulate(races)).items():
        print(f"| {name} | {value:.1f} |")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
