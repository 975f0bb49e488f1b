from functools import partial

import msgspec
import pytest

from mazerace.bots.arena import Arena, Contestant
from mazerace.bots.built_in import Hard
from mazerace.bots.local_bot import LocalBot
from mazerace.game.rules import Rules
from mazerace.protocol.messages import Opened
from mazerace.protocol.race_view import RaceViewer
from mazerace_client.bots.bot_messages import Question, next_turn
from tests.support.random_races import random_rules


def facts(view):
    return vars(view) | {"known": vars(view.known)}


@pytest.mark.parametrize("seed", range(8))
def test_a_view_that_is_sent_turns_is_the_view_that_hears_every_report(seed):
    class Compared(LocalBot):
        def hear(self, report):
            super().hear(report)
            unsent.append(report)

        def choose(self):
            turn = msgspec.msgpack.encode(next_turn(unsent, rivals))
            msgspec.msgpack.decode(turn, type=Question).tell(far_away)
            unsent.clear()
            assert facts(far_away.view) == facts(self.view)
            return super().choose()

    unsent, rivals, far_away = [], {}, RaceViewer()
    others = [Contestant(name, partial(LocalBot, Hard), copy=copy) for copy, name in enumerate("bcd")]
    arena = Arena([Contestant("a", partial(Compared, Hard)), *others], Rules(**random_rules(seed) | {"pace": 4}), seed)
    assert not arena.run(0).faults and not arena.run(1).faults and far_away.view.steps


def test_the_maze_that_a_finisher_is_shown_is_not_sent_with_the_next_race():
    class Recorded(LocalBot):
        def hear(self, report):
            super().hear(report)
            unsent.append(report)

        def choose(self):
            sent.extend(next_turn(unsent, {}).reports)
            unsent.clear()
            return super().choose()

    unsent, sent = [], []
    arena = Arena([Contestant("a", partial(Recorded, Hard))], Rules(size=(7, 7)), seed=1)
    arena.run(0)
    assert Opened in map(type, unsent)
    arena.run(1)
    assert Opened not in map(type, sent)
