"""Handicaps, and the lanterns of those who are home."""

from contextlib import closing

import pytest

from mazerace.bots.ghost import Run
from mazerace.game.building import build_course
from mazerace.game.course import MazeSource
from mazerace.game.handicap import handicapped
from mazerace.game.modes import terms_for
from mazerace.game.modes.mode import LONGEST_WAIT
from mazerace.game.rules import Rules
from mazerace.game.terrain import UNSEEN
from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_server.records.store import Records
from mazerace_server.rooms.round import COUNTDOWN
from tests.support.offline import World, race_on, walk

STEPS = 40
TRACK = f"S{'.' * (STEPS - 1)}E"


def run(world, gaps):
    """Each person in `gaps` steps right every so many milliseconds, from when they may."""
    due = {person: person.view.handicap.wait for person in gaps}
    time = 0
    while world.room.phase == "race":
        for person, gap in gaps.items():
            if person.view.running and time >= due[person]:
                person.move(Direction.RIGHT)
                due[person] += gap
        world.wait(50)
        time += 50


def next_round(world, people):
    """Returns how long each of them waits in it."""
    for person in people:
        person.do(m.Ready())
    world.wait(COUNTDOWN)
    return [person.view.handicap.wait for person in people]


def test_the_slower_racer_sets_off_first_and_everyone_is_told():
    world = World(TRACK, handicap=True, fog="off")
    fast, slow = people = world.start("Fast", "Slow")
    assert not fast.view.terms.handicaps
    run(world, {fast: 200, slow: 400})
    assert next_round(world, people) == [6000, 0]
    assert world.join("Eye", watch=True).view.terms.handicaps == slow.view.terms.handicaps
    fast.move(Direction.RIGHT, made=0)
    world.wait(5000)
    assert fast.view.steps == 0
    world.wait(1000)
    assert fast.view.steps == 1


def test_the_faster_racer_still_wins_narrowly_and_its_ghost_does_not_wait():
    world = World(TRACK, handicap=True, fog="off")
    fast, slow = people = world.start("Fast", "Slow")
    for _ in range(2):
        run(world, {fast: 200, slow: 400})
        times = [result.outcome.time for result in fast.view.results.racers]
        replay = world.kept[-1]
        next_round(world, people)
    assert times == [13_800, 15_600]
    assert Run.of(finish(verify_replay(replay)), 0).moves[0][0] == 0


@pytest.mark.parametrize("how", ["dawdling", "giving up"])
def test_losing_on_purpose_earns_nothing_once_a_racer_has_shown_their_speed(how):
    world = World(TRACK, handicap=True, fog="off")
    cheat, honest = people = world.start("Cheat", "Honest")
    run(world, {cheat: 200, honest: 400})
    waits = next_round(world, people)
    if how == "giving up":
        cheat.do(m.GiveUp())
    run(world, {cheat: 800, honest: 400})
    assert cheat.view.results.racers[0].outcome.place == 2 and next_round(world, people) == waits


def test_running_to_and_fro_is_not_speed():
    world = World(TRACK, handicap=True, fog="off")
    lost, steady = people = world.start("Lost", "Steady")
    for _ in range(STEPS):
        lost.walk("RL")
        steady.walk("R", every=0)
    lost.do(m.GiveUp())
    lost_waits, steady_waits = next_round(world, people)
    assert lost_waits == 0 < steady_waits


def test_there_is_none_unless_the_rule_is_on_and_none_in_a_run_that_ranks(tmp_path):
    world = World(TRACK)
    fast, slow = people = world.start("Fast", "Slow")
    run(world, {fast: 200, slow: 400})
    assert next_round(world, people) == [0, 0]
    with closing(Records(tmp_path / "records.sqlite")) as records:
        world = World(handicap=True, size=(11, 11), records=records)
        fast, slow = world.start("Fast", "Slow")
        for person, gap in ((fast, 300), (slow, 600)):
            person.walk(person.way_out(), gap)
        slow.leave()
        fast.do(m.Ready())
        fast.escape()
        assert not fast.view.terms.handicaps and fast.view.results.racers[0].verdict.marks == []


def terms_with(bests, mode, featured=0):
    rules = Rules(mode=mode, handicap=True)
    course = finish(build_course(MazeSource(seed=1), rules))
    return handicapped(terms_for(rules, alone=False), bests, course, rules, featured)


def test_a_newcomer_is_taken_to_be_middling_and_nobody_waits_long_for_someone_who_barely_moves():
    waits = [handicap.wait for handicap in terms_with([0.1, 4, None, 6], "keys").handicaps]
    assert waits[0] == 0 < waits[1] == waits[2] < waits[3] == LONGEST_WAIT


def test_in_treasure_the_slower_have_a_bonus_and_in_the_hunt_their_exits_open_sooner():
    assert [(each.wait, each.bonus) for each in terms_with([3, 6], "treasure").handicaps] == [(0, 80), (0, 0)]
    usual = terms_for(Rules(mode="hunt"), alone=False).opens_at
    assert [terms_with([6, 3, 6], "hunt").own(racer).opens_at for racer in (1, 2)] == [usual - 12_000, usual]
    assert terms_with([3, 6], "hunt").own(1).opens_at == usual + 12_000


def test_those_who_escape_are_timed_from_when_their_own_exits_opened():
    terms = terms_with([6, 3, 6], "hunt")
    race = race_on("ES.....M", racers=3, mode="hunt", terms={"handicaps": terms.handicaps})
    _, slow, fast = race.racers
    walk(race, fast, "L")
    race.advance(terms.own(1).opens_at + 1000)
    walk(race, slow, "L")
    assert not slow.running and fast.running and not race.mode.task(fast).finishes
    race.advance(terms.opens_at)
    assert [outcome.place for outcome in race.outcomes()] == [3, 2, 1]


# Lanterns

FAR = f"{'.' * 12}SE"


def test_a_lantern_lights_the_maze_for_all_who_are_still_in_it_and_is_there_after_a_drop():
    world = World(FAR)
    mei, sam, kit = world.start("Mei", "Sam", "Kit")
    watcher = world.join("Eye", watch=True)
    mei.walk("R")
    for _ in range(8):
        mei.fly(Direction.LEFT)
    assert sam.view.lanterns[0] > 5  # It keeps to the pace.
    world.wait(1000)
    kit.resume()
    for view in (sam.view, kit.view):
        assert view.lanterns == {0: 5} and view.known.is_open(3) and view.known.squares[2] == UNSEEN
    assert not any(watcher.view.known.squares) and mei.view.square == 13


def test_nobody_flies_before_they_are_home_or_after_giving_up_or_where_the_winner_is_still_to_be_found():
    world = World(FAR)
    mei, sam, _ = world.start("Mei", "Sam", "Kit")
    mei.fly(Direction.LEFT)
    sam.do(m.GiveUp())
    sam.fly(Direction.LEFT)
    assert not mei.view.lanterns and mei.view.steps == 0
    world = World(FAR, mode="treasure")
    mei, sam = world.start("Mei", "Sam")
    world.wait(mei.view.terms.opens_at)
    mei.walk(mei.way_out() or "LR")
    mei.fly(Direction.LEFT)
    assert mei.view.finish and not mei.view.can_fly and not mei.view.lanterns
