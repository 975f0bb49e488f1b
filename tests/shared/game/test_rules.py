import pickle

import msgpack

from mazerace.game.rules import Rules, in_full
from mazerace.protocol import messages as m
from mazerace.protocol import wire


def test_the_defaults_are_those_that_stored_replays_and_other_versions_assume():
    released = {"size": (19, 37), "style": "wilson", "loops": 0.05, "fog": "easy", "memory": True, "hints": "steps"}
    released |= {"pace": 10, "rounds": 1, "bots": 0, "bot_level": "medium", "open_view": False}
    released |= {"mode": "race", "ends": "corners", "items": False, "teams": 0, "party": False}
    released |= {"twist": "none", "handicap": False}
    assert in_full(Rules()) == released


def test_a_rule_at_its_default_is_not_sent_however_it_came_by_its_value():
    rules = pickle.loads(pickle.dumps(Rules(fog="hard")))
    assert msgpack.unpackb(wire.encode(m.SetRules(rules))) == ["rules", {"fog": "hard"}]
