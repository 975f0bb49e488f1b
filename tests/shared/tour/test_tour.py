from contextlib import closing

import pytest

from mazerace.bots.built_in import Hard
from mazerace.game.items.boxes import ITEMS
from mazerace.game.medals import MEDALS
from mazerace.game.modes import MODES
from mazerace.game.rules import RULES
from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace.tour.chapters import all_levels, chapters, open_levels
from mazerace.tour.level import BestRun
from mazerace_server.records.store import Records
from mazerace_server.rooms.setup import Setup
from tests.support.offline import World


def begin(level, records=None):
    world = World(setup=Setup(level.rules, level.source(), alone=True, level=level.name), records=records)
    player = world.join("Mei")
    world.wait(-(player.last(m.Clock).elapsed or 0))
    return player


def outcome_of(player):
    player.world.wait(75_000)
    return player.last(m.Results).racers[player.view.you].outcome


def by_shortest_way(level, every=100, records=None):
    player = begin(level, records)
    player.walk(player.course.way, every)
    return outcome_of(player)


def by_bot(level, seed):
    player = begin(level)
    player.play(3000, every=100, bot=Hard(seed))
    player.do(m.GiveUp())
    return outcome_of(player)


def by_drilling(level):
    player = begin(level)
    while player.view.running:
        if player.view.item and Direction.RIGHT not in player.view.ways():
            player.move(Direction.RIGHT, use=True)
            player.world.wait(100)
        player.walk("R")
    return outcome_of(player)


@pytest.mark.parametrize("level", all_levels(), ids=lambda level: level.name)
def test_gold_can_be_won_within_the_pace(level):
    if level.only_item == "drill":
        assert level.medal(by_shortest_way(level)) != "gold" == level.medal(by_drilling(level))
    elif MODES[level.rules.mode].is_timed:
        assert level.medal(by_shortest_way(level, every=112)) == "gold"  # With a tenth of the pace to spare.
    else:
        assert any(level.medal(by_bot(level, seed)) == "gold" for seed in range(4))
    assert [level.targets.medal(value) for value in level.targets.values] == list(MEDALS)


def test_the_tour_brings_in_every_fog_mode_and_item_under_names_of_their_own():
    levels = all_levels()
    assert len({level.name for level in levels}) == len(levels) == 24
    assert {level.rules.fog for level in levels} == set(RULES["fog"].choices)
    assert {level.rules.mode for level in levels} == set(MODES)
    assert {level.only_item for level in levels} == {"", *ITEMS}


def test_medals_open_the_chapters():
    bests = {}
    for won, level in enumerate(all_levels()):
        assert len(open_levels(bests)) == 6 * sum(won >= chapter.needs for chapter in chapters()) > won
        bests[level.name] = BestRun(1, level.targets.values[-1], level.targets.values[-1])
    assert len(open_levels({name: BestRun(1, 10**6, 0) for name in bests})) == 6


def test_a_level_with_bots_is_the_same_each_time():
    level = next(level for level in all_levels() if level.name == "Rival diggers")
    other = World(setup=Setup(level.rules, level.source(), alone=True, level=level.name), luck=1)
    players = begin(level), other.join("Sam")
    for player in players:
        player.world.wait(70_000)
    first, second = ([racer.outcome for racer in player.last(m.Results).racers] for player in players)
    assert first == second and any(outcome.score for outcome in first)


def test_the_records_keep_only_the_best_run(tmp_path):
    level = all_levels()[0]
    with closing(Records(tmp_path / "records.sqlite")) as records:
        times = [by_shortest_way(level, every, records).time for every in (300, 150, 200)]
        begin(level, records).do(m.GiveUp())
        assert records.tour() == {level.name: BestRun(2, min(times), None)}
        assert records.page().bests == [] and records.page().history[-1].racers[0].marks == ["tour"]
