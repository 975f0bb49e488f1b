from random import Random

import pytest

from mazerace.bots import Direction
from mazerace.bots.arena import Arena, Contestant
from mazerace.bots.built_in import LEVELS, Easy, Hard, Medium
from mazerace.bots.scores import RaceScore, compare, median_interval, share_interval
from mazerace.game.course import MazeSource
from mazerace.game.modes import MODES
from mazerace.game.racer import Outcome
from mazerace.game.rules import RULES, Rules
from mazerace.protocol import messages as m
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_server.rooms.setup import Setup
from tests.benchmarks import tuning
from tests.support.offline import World, source_of
from tests.support.random_races import random_rules


def arena(*bots, seed=1, sources=(), **rules):
    return Arena([Contestant(f"B{n}", bot) for n, bot in enumerate(bots)], Rules(**rules), seed, sources)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("fog", RULES["fog"].choices)
@pytest.mark.parametrize("mode", ["race", "keys"])
def test_every_bot_gets_out_of_every_kind_of_maze(level, fog, mode):
    for seed, style in enumerate(RULES["style"].choices):
        rules = {"size": (11 + seed, 14), "style": style, "loops": Random(seed).random(), "items": seed % 2 == 1}
        assert arena(LEVELS[level], seed=seed, mode=mode, fog=fog, **rules).run(0).winner == 0


@pytest.mark.parametrize("seed", range(24))
def test_bots_play_every_game_without_a_fault_and_the_replay_gives_the_same_result(seed):
    race = arena(Easy, Medium, Hard, seed=seed, **random_rules(seed) | {"pace": 6}).run(seed)
    assert not race.faults and race.winner is not None
    assert finish(verify_replay(race.replay)).replay.outcomes == race.replay.outcomes


@pytest.mark.parametrize("seed", range(len(MODES) * 2))
def test_a_live_race_with_the_same_moves_gives_the_same_result(seed):
    rules = Rules(**random_rules(seed) | {"bots": 0, "pace": 6, "teams": 0})
    contestants = [Contestant("Mei", Hard), Contestant("Sam", Medium)]
    replay = Arena(contestants, rules, seed, with_grace=True).run(0).replay
    world = World(setup=Setup(rules, MazeSource(seed=seed)))
    people, zero = world.start("Mei", "Sam"), world.now
    for time, racer, action, _ in replay.log.entries():
        world.wait(zero + time - world.now)
        people[racer].move(action % 4, use=action > 3)
    world.wait(zero + replay.time - world.now)
    assert [result.outcome for result in people[0].last(m.Results).racers] == replay.outcomes


def test_equal_bots_take_turns_at_going_first():
    class Straight:
        def choose(self, view):
            return Direction.RIGHT

    races = arena(Straight, Straight, Straight, sources=[source_of("S..E"), source_of("S.E")])
    assert [races.run(number).winner for number in range(6)] == [0, 0, 1, 1, 2, 2]


def test_a_view_holds_only_what_the_fog_allows():
    class Looker:
        def choose(self, view):
            seen.append(sum(map(bool, view.known.squares)))
            raise SystemExit

    seen = []
    assert "SystemExit" in arena(Looker, fog="medium").run(0).faults[0] and seen == [4]


def test_the_intervals_are_the_textbooks():
    assert share_interval(8, 10) == pytest.approx((0.490, 0.943), abs=0.001)
    assert median_interval(range(1, 101)) == (40, 61) and median_interval([1, 2, 3]) is None


@pytest.mark.parametrize(("wins", "could_be_chance"), [(60, True), (61, False)])
def test_a_difference_is_called_chance_where_a_sign_test_would(wins, could_be_chance):
    first, second = (Outcome(place, 1, 1, 0, 0) for place in (1, 2))
    races = [RaceScore([first, second] if n < wins else [second, first], {}, None, 1) for n in range(100)]
    assert compare("ab", 0, 1, races).could_be_chance == could_be_chance


@pytest.mark.parametrize("mode", MODES)
def test_skill_pays_and_following_a_wall_does_not(mode):
    assert tuning.ahead(tuning.run(mode, (Hard, Easy), 12)) > 0.5
    assert tuning.ahead(tuning.run(mode, (tuning.WallFollower, Medium), 8)) < 0.5
