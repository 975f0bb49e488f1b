"""Race bots in the arena, at 6 moves a second, to see whether each mode makes a good game."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import mean, median, quantiles

from msgspec.structs import replace

from mazerace.bots.arena import Arena, Contestant
from mazerace.bots.built_in import LEVELS, Easy, Hard, Medium
from mazerace.bots.local_bot import LocalBot
from mazerace.bots.par import measure_par
from mazerace.game.building import build_course
from mazerace.game.course import MazeSource
from mazerace.game.form import RUNS, form
from mazerace.game.match import round_points
from mazerace.game.modes import MODES, changed
from mazerace.game.rules import DEFAULT
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from tests.benchmarks.lazy_bots import Camper, DoorWaiter, Follower, Hider, HintTaker, Robber, WallFollower

PERSON = 6  # moves a second
FOUR = (Medium,) * 4
LAZY = {
    "following a wall": (WallFollower, ("race", "keys", "treasure", "hunt")),
    "following footprints": (Follower, ("race", "keys", "treasure")),
    "waiting by the door": (DoorWaiter, ("treasure", "hunt")),
    "robbing near the flag": (Robber, ("treasure",)),
    "hiding": (Hider, ("hunt",)),
    "camping at an exit": (Camper, ("hunt",)),
}


def run(mode, bots, count, spread=map, **rules):
    """`spread` is `map`, or a pool's."""
    contestants = [
        Contestant(name=f"{bot.__name__} {index}", enter=partial(LocalBot, bot), copy=index)
        for index, bot in enumerate(bots)
    ]
    arena = Arena(contestants, changed(DEFAULT, mode=mode, pace=PERSON, **rules), seed=2027, with_grace=True)
    races = list(spread(arena.run, range(count)))
    assert not any(race.faults for race in races), next(race.faults for race in races if race.faults)
    return races


def ahead(races):
    """The share of races in which the first bot beat the second, with a tie as half."""
    return mean((a.place < b.place) + (a.place == b.place) / 2 for a, b, *_ in (race.outcomes for race in races))


def points(race):
    return round_points(race.outcomes, [None] * len(race.outcomes))


def matches_won(duels):
    """Five rounds, through the modes in turn. A drawn match counts as half."""
    rounds = [points(race) for together in zip(*duels.values(), strict=True) for race in together]
    leads = [sum(a - b for a, b in rounds[first : first + 5]) for first in range(0, len(rounds) - 4, 5)]
    return mean((lead > 0) + (lead == 0) / 2 for lead in leads)


def last_at_half_time_wins(race):
    """Half-time is half of the winner's time. None if nobody is last alone."""
    verified = finish(verify_replay(race.replay))
    half = min((outcome.time for outcome in race.outcomes if outcome.time), default=race.replay.time) // 2
    engine = verified.new_race()
    for time, racer, action, _ in race.replay.log.entries():
        if time <= half:
            engine.apply(engine.racers[racer], action, time)
    places = [outcome.place for outcome in engine.outcomes()]
    if places.count(max(places)) > 1:
        return None
    return race.replay.outcomes[places.index(max(places))].place == 1


def comebacks(races, spread=map):
    return mean(won for won in spread(last_at_half_time_wins, races) if won is not None)


def wins(races):
    shares = [mean(race.outcomes[seat].place == 1 for race in races) for seat in range(4)]
    return f"{min(shares):.0%} to {max(shares):.0%}"


def dead_heats(races):
    return mean(sum(outcome.place == 1 for outcome in race.outcomes) > 1 for race in races)


def escapes(races):
    return mean(sum(o.time is not None for o in race.outcomes) / (len(race.outcomes) - 1) for race in races)


def lazy_points(races):
    """The first bot's points, against those of the rest."""
    scores = [points(race) for race in races]
    return mean(own for own, *_ in scores) / mean(mean(others) for _, *others in scores)


def run_against_par(level, seed):
    """A simulated person's time on a fresh maze, and that over par. Their speed varies by a tenth from run to run."""
    arena = Arena([Contestant(name=level, enter=partial(LocalBot, LEVELS[level]))], replace(DEFAULT, pace=PERSON), seed)
    time = arena.run(0).outcomes[0].time * Random(seed).uniform(0.9, 1.1)
    return time, time / finish(measure_par(finish(build_course(MazeSource(seed), DEFAULT)), DEFAULT))


def slow_over_fast(values):
    first, *_, last = quantiles(values, n=10)
    return last / first


def report(count, spread):
    race = partial(run, count=count, spread=spread)
    duels = {mode: race(mode, (Hard, Medium)) for mode in MODES}
    fours = {mode: race(mode, FOUR) for mode in MODES}

    def row(label, cell, modes=MODES):
        print(f"| {label} | {' | '.join(cell(mode) if mode in modes else '' for mode in MODES)} |", flush=True)

    def seconds(mode):
        times = [race.replay.time / 1000 for race in fours[mode]]
        short, *_, long = quantiles(times, n=10)
        return f"{median(times):.0f} ({short:.0f} to {long:.0f})"

    def items(mode):
        return f"{comebacks(fours[mode], spread):.0%}, {comebacks(race(mode, FOUR, items=True), spread):.0%}"

    def items_in_a_mixed_field(mode):
        fields = (race(mode, (Hard, Medium, Medium, Easy), items=items) for items in (False, True))
        return ", ".join(f"{comebacks(races, spread):.0%}" for races in fields)

    def minotaur(mode):
        scores = [(round_points(r.replay.outcomes, [None] * 4), r.replay.featured) for r in fours[mode]]
        return f"{mean(s[own] for s, own in scores) / mean((sum(s) - s[own]) / 3 for s, own in scores):.2f}"

    print(f"| {count} races each | {' | '.join(MODES)} |\n|{' --- |' * (len(MODES) + 1)}")
    row("`hard` beats `medium`", lambda mode: f"{ahead(duels[mode]):.0%}")
    row("`medium` beats `easy`", lambda mode: f"{ahead(race(mode, (Medium, Easy))):.0%}")
    row("seconds a round: median (10th to 90th percentile)", seconds)
    row("wins of the worst and the best seat", lambda mode: wins(fours[mode]))
    row("races whose first place is shared", lambda mode: f"{dead_heats(fours[mode]):.0%}")
    row("runners who escape: of 1, 3 and 5", lambda mode: ", ".join(
        f"{escapes(races):.0%}" for races in (race(mode, FOUR[:2]), fours[mode], race(mode, (Medium,) * 6))
    ), ["hunt"])  # fmt: skip
    row("the minotaur's points, over a runner's", minotaur, ["hunt"])
    row("last at half-time wins: without items, and with", items, ("race", "keys", "treasure"))
    row("the same, for `hard`, two `medium` and `easy`", items_in_a_mixed_field, ("race", "keys", "treasure"))
    for name, (bot, modes) in LAZY.items():
        row(
            f"points for {name}, over `medium`'s", lambda m, b=bot: f"{lazy_points(race(m, (b, *FOUR[1:]))):.2f}", modes
        )
    row("taking both hints at once beats none", lambda m: f"{ahead(race(m, (HintTaker, Hard))):.0%}", ("race", "keys"))
    print(f"\n`hard` wins {matches_won(duels):.0%} of five-round matches against `medium`, through the modes in turn.")
    print("\n| slow runs over fast ones | times | against par | form |\n| --- | --- | --- | --- |")
    for level in LEVELS:
        times, ratios = zip(*spread(partial(run_against_par, level), range(2 * count)), strict=True)
        forms = [form(ratios[first : first + RUNS]) for first in range(len(ratios) - RUNS)]
        print(f"| `{level}` | {' | '.join(f'{slow_over_fast(values):.2f}' for values in (times, ratios, forms))} |")


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    with ProcessPoolExecutor() as pool:
        report(60 if parser.parse_args(argv).quick else 300, partial(pool.map, chunksize=10))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
