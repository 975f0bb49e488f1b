"""Play parties with six simulated people of different speeds, to see whether each of them has a chance."""

import argparse
import sys
from collections import Counter
from statistics import mean

from msgspec.structs import replace

from mazerace.bots import Action
from mazerace.game.modes import MODES
from mazerace.game.party import as_party
from mazerace.game.rules import DEFAULT
from tests.benchmarks.simulated_people import SPEEDS, SimulatedPerson, play_party
from tests.benchmarks.tables import print_header, print_row

SLOWEST, FASTEST = 0, len(SPEEDS) - 1
CHEAT = 4  # The seat of the second fastest, who has the most to gain.
PARTY = as_party(DEFAULT)


class Quitter(SimulatedPerson):
    def act(self):
        return Action.GIVE_UP if self.since_start > 8000 else super().act()


def losing_early(how, rounds):
    """One person loses the first rounds on purpose, and then plays in earnest."""

    def new_person(seat, round, random):
        return how(random) if seat == CHEAT and round <= rounds else SimulatedPerson(SPEEDS[seat], random)

    return new_person


CHEATS = {
    "dawdles through the first round": losing_early(lambda random: SimulatedPerson(2, random), rounds=1),
    "dawdles through the first three": losing_early(lambda random: SimulatedPerson(2, random), rounds=3),
    "gives up the first round": losing_early(lambda random: Quitter(2, random), rounds=1),
}


def totals(party):
    return [sum(points) for points in zip(*(played.points for played in party), strict=True)]


def wins(party, seats):
    """A shared win counts in part."""
    points = totals(party)
    winners = [seat for seat, own in enumerate(points) if own == max(points)]
    return mean(seat in seats for seat in winners)


def share_in_sight(rounds):
    looks = sum((played.looks for played in rounds), Counter())
    return looks[True] / looks.total()


def figures(parties):
    rounds = [played for party in parties for played in party]
    timed = [played for played in rounds if MODES[played.rules.mode].is_timed]
    has_won = [any(played.outcomes[SLOWEST].place == 1 for played in party) for party in parties]
    won_by_the_fast = [wins(party, (FASTEST - 1, FASTEST)) for party in parties]
    waiting = sum(played.waiting[FASTEST] for played in rounds) / sum(played.time for played in rounds)
    return {
        "parties in which the slowest wins a round": f"{mean(has_won):.0%}",
        "parties won by one of the two fastest": f"{mean(won_by_the_fast):.0%}",
        "rounds of race and keys that the slowest finishes": f"{mean(map(slowest_finishes, timed)):.0%}",
        "time with a rival in sight": f"{share_in_sight(rounds):.0%}",
        "time in which the fastest is not racing": f"{waiting:.0%}",
        "points of each, slowest first": ", ".join(
            f"{mean(each):.0f}" for each in zip(*map(totals, parties), strict=True)
        ),
        "minutes of racing": f"{sum(played.time for played in rounds) / len(parties) / 60_000:.1f}",
    }


def slowest_finishes(played):
    return played.outcomes[SLOWEST].time is not None


def report_modes(parties):
    rounds = {mode: [played for party in parties for played in party if played.rules.mode == mode] for mode in MODES}
    rows = {
        "rounds that the slowest wins": lambda each: mean(played.outcomes[SLOWEST].place == 1 for played in each),
        "rounds that the fastest wins": lambda each: mean(played.outcomes[FASTEST].place == 1 for played in each),
        "rounds that the slowest ends at a flag": lambda each: mean(map(slowest_finishes, each)),
        "time with a rival in sight": share_in_sight,
    }
    print_header("with the handicap", *MODES)
    for label, share in rows.items():
        print_row(label, *(f"{share(rounds[mode]):.0%}" for mode in MODES))


def report_cheats(honest):
    def row(label, parties):
        points, won = mean(totals(party)[CHEAT] for party in parties), mean(wins(party, [CHEAT]) for party in parties)
        print_row(label, f"{points:.1f}", f"{won:.0%}")

    print_header(f"in {len(honest)} parties, the second fastest", "points", "parties won")
    row("plays in earnest", honest)
    for label, new_person in CHEATS.items():
        row(label, [play_party(PARTY, seed, new_person) for seed in range(len(honest))])


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    count = 4 if parser.parse_args(argv).quick else 200
    parties = [play_party(PARTY, seed) for seed in range(count)]
    without = figures([play_party(replace(PARTY, handicap=False), seed) for seed in range(count // 2)])
    print_header("", f"{count} parties", f"{count // 2} with no handicap")
    for label, figure in figures(parties).items():
        print_row(label, figure, without[label])
    report_modes(parties)
    report_cheats(parties)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
