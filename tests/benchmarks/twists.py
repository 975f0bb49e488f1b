"""See whether thinking pays under each twist, and whether using the twist does."""

import argparse
import sys

from mazerace.bots.built_in import Easy, Hard, Medium
from mazerace.game.fixtures import PORTAL
from mazerace.game.twists import TWISTS
from tests.benchmarks.tables import print_header, print_row
from tests.benchmarks.tuning import ahead, run


def ignoring(bot):
    """The same bot, which sees only wall and floor. It keeps out of portals, since falling in would be worse."""

    class Ignoring(bot):
        def choose(self, view):
            known = view.known
            self.portals = getattr(self, "portals", None) or [s for s, f in known.fixtures.items() if f.kind == PORTAL]
            known.learn((), self.portals)
            for learnt in (known.fixtures, known.portals, known.shifters):
                learnt.clear()
            return super().choose(view)

    return Ignoring


def report(count, twists):
    print_header(f"{count} races each", *twists)
    duels = {
        "`hard`, which plans, beats `easy`, which wanders": (Hard, Easy),
        "`hard` beats itself ignoring the twist": (Hard, ignoring(Hard)),
        "`medium` beats itself ignoring the twist": (Medium, ignoring(Medium)),
    }
    for label, bots in duels.items():
        shares = [f"{ahead(run('race', bots, count, twist=twist)):.0%}" for twist in twists]
        print_row(label, *shares)


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("twists", nargs="*", default=list(TWISTS)[1:])
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args(argv)
    report(150 if options.quick else 600, options.twists)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
