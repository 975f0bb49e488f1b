from collections import Counter
from functools import partial
from itertools import permutations
from random import Random

import pytest

from mazerace.bots import Direction
from mazerace.bots.arena import Arena, Contestant
from mazerace.bots.built_in import LEVELS, Easy, Hard, Medium
from mazerace.bots.local_bot import LocalBot
from mazerace.bots.scores import median_interval, share_interval
from mazerace.game.course import MazeSource
from mazerace.game.modes import MODES
from mazerace.game.rules import RULES, Rules
from mazerace.protocol import messages as m
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_server.rooms.setup import Setup
from tests.benchmarks import tuning
from tests.support.offline import World, source_of
from tests.support.random_races import random_rules


def arena(*bots, seed=1, sources=(), **rules):
    contestants = [Contestant(f"B{n}", partial(LocalBot, bot), copy=n) for n, bot in enumerate(bots)]
    return Arena(contestants, Rules(**rules), seed, sources)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("fog", RULES["fog"].choices)
@pytest.mark.parametrize("mode", ["race", "keys"])
def test_every_bot_gets_out_of_every_kind_of_maze(level, fog, mode):
    for seed, style in enumerate(RULES["style"].choices):
        rules = {"size": (11 + seed, 14), "style": style, "loops": Random(seed).random(), "items": seed % 2 == 1}
        assert arena(LEVELS[level], seed=seed, mode=mode, fog=fog, **rules).run(0).winners == [0]


@pytest.mark.parametrize("seed", range(24))
def test_bots_play_every_game_without_a_fault_and_the_replay_gives_the_same_result(seed):
    race = arena(Easy, Medium, Hard, seed=seed, **random_rules(seed) | {"pace": 6}).run(seed)
    assert not race.faults and race.winners
    assert finish(verify_replay(race.replay)).replay.outcomes == race.replay.outcomes


@pytest.mark.parametrize("seed", range(len(MODES) * 2))
def test_a_live_race_with_the_same_moves_gives_the_same_result(seed):
    rules = Rules(**random_rules(seed) | {"bots": 0, "pace": 6, "teams": 0})
    contestants = [Contestant("Mei", partial(LocalBot, Hard)), Contestant("Sam", partial(LocalBot, Medium))]
    replay = Arena(contestants, rules, seed, with_grace=True).run(0).replay
    world = World(setup=Setup(rules, MazeSource(seed=seed)))
    people, zero = world.start("Mei", "Sam"), world.now
    for time, racer, action, _ in replay.log.entries():
        world.wait(zero + time - world.now)
        people[racer].move(action % 4, use=action > 3)
    world.wait(zero + replay.time - world.now)
    assert [result.outcome for result in people[0].last(m.Results).racers] == replay.outcomes


class Straight:
    def __init__(self, seed):
        pass

    def choose(self, view):
        return Direction.RIGHT


class Broken(Straight):
    def choose(self, view):
        raise ValueError


def test_a_dead_heat_is_shared_whoever_else_is_in_the_race():
    races = arena(Broken, Straight, Broken, Broken, Straight, sources=[source_of("S..E")])
    for race in map(races.run, range(5)):
        assert race.winners == [1, 4] and not race.is_ahead(1, 4) and not race.is_ahead(4, 1)
        assert race.is_ahead(4, 0) and not race.is_ahead(0, 2)


@pytest.mark.parametrize("mode", ["race", "keys"])
def test_bots_that_are_alike_have_the_same_luck_unless_they_are_copies(mode):
    alike = Arena([Contestant(name, partial(LocalBot, Easy)) for name in "ab"], Rules(mode=mode, size=(9, 9)), seed=1)
    assert all(alike.run(number).winners == [0, 1] for number in range(10))
    copies = arena(Easy, Easy, mode=mode, size=(9, 9))
    assert any(copies.run(number).winners != [0, 1] for number in range(10))


def test_nobody_chooses_after_seeing_a_move_of_the_same_turn():
    class Looker(Straight):
        def choose(self, view):
            seen.append((view.square, dict(view.rivals)))
            return Direction.RIGHT

    seen = []
    arena(Looker, Looker, sources=[source_of("S..E")]).run(0)
    assert seen == [(square, {rival: square}) for square in range(3) for rival in (1, 0)]


def test_what_two_reach_for_at_once_goes_to_each_about_as_often():
    log = arena(Straight, Straight, sources=[source_of("S" + "." * 399 + "E")]).run(0).replay.log
    assert 160 < log.racers[::2].count(0) < 240


def test_teams_are_drawn_for_each_race_and_are_even():
    races = arena(*[Straight] * 4, teams=2, sources=[source_of("S.E")])
    draws = {tuple(entrant.team for entrant in races.run(number).replay.entrants) for number in range(40)}
    assert draws == set(permutations([0, 0, 1, 1]))


def test_each_has_the_special_part_as_often():
    races = arena(Broken, Broken, Broken, mode="hunt", size=(11, 11))
    assert Counter(races.run(number).replay.featured for number in range(6)) == {0: 2, 1: 2, 2: 2}


def test_a_view_holds_only_what_the_fog_allows():
    class Looker(Straight):
        def choose(self, view):
            seen.append(sum(map(bool, view.known.squares)))
            raise SystemExit

    seen = []
    assert "SystemExit" in arena(Looker, fog="medium").run(0).faults[0] and seen == [4]


def test_the_intervals_are_the_textbooks():
    assert share_interval(8, 10) == pytest.approx((0.490, 0.943), abs=0.001)
    assert median_interval(range(1, 101)) == (40, 61) and median_interval([1, 2, 3]) is None


@pytest.mark.parametrize("mode", MODES)
def test_skill_pays_and_following_a_wall_does_not(mode):
    assert tuning.ahead(tuning.run(mode, (Hard, Easy), 12)) > 0.5
    assert tuning.ahead(tuning.run(mode, (tuning.WallFollower, Medium), 8)) < 0.5
