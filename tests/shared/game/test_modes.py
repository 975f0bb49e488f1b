from random import Random

import pytest

from mazerace.errors import BadInput
from mazerace.game.actions import Action
from mazerace.game.building import build_course, raceable
from mazerace.game.course import MazeSource
from mazerace.game.events import Announced, Heard
from mazerace.game.modes import MODES, changed, check_rules
from mazerace.game.modes.hunt import DAZED, DODGE
from mazerace.game.placing import apart
from mazerace.game.rules import DEFAULT, RULES, Rules
from mazerace.generation.generators import generate
from mazerace.work import finish
from tests.support.offline import drawn, race_on, walk


def scores(race):
    return [(outcome.place, outcome.score) for outcome in race.outcomes()]


def news(events):
    return [event.others or event.own for event in events if isinstance(event, Announced)]


# Courses


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("style", RULES["style"].choices)
def test_every_generated_round_can_be_completed(mode, style):
    """Building checks that the start, the exits and every thing are joined."""
    for seed in range(25):
        random, least = Random(seed), MODES[mode].smallest
        size = (least, least) if seed < 10 else (random.randint(least, 30), random.randint(least, 30))
        ends = "corners" if MODES[mode].places_ends or seed % 2 else "random"
        rules = Rules(mode=mode, style=style, size=size, loops=random.choice([0, 0.5]), items=True, ends=ends)
        course = finish(build_course(MazeSource(seed=seed), rules))
        squares = [thing.square for thing in course.layout.things]
        assert len(set(squares)) == len(squares) and not {*squares} & {course.packed.start, *course.packed.exits}
        assert course.layout == finish(build_course(MazeSource(seed=seed), rules)).layout


def test_items_do_not_change_the_maze_of_a_seed():
    assert finish(build_course(MazeSource(seed=7), Rules(items=True))).maze == generate(seed=7)


def test_random_ends_move_and_stay_far_apart():
    courses = [finish(build_course(MazeSource(seed=seed), Rules(ends="random"))) for seed in range(60)]
    assert len({course.packed.start for course in courses}) > 25
    assert min(len(course.way) for course in courses) >= 40
    assert min(apart(37, course.packed.start, course.packed.exits[0]) for course in courses) >= 15


def test_treasure_starts_in_a_hall_with_four_ways_out_and_its_gems_lie_deepest():
    course = finish(build_course(MazeSource(seed=1), changed(DEFAULT, mode="treasure")))
    (row, col), walls = course.maze.start, course.maze.walls
    doors = (row - 3, col), (row + 3, col), (row, col - 3), (row, col + 3)
    hall = [(row + down, col + right) for down in range(-2, 3) for right in range(-2, 3)]
    assert not any(walls[course.maze.square(position)] for position in (*hall, *doors))
    coins, gems = (sorted(map(course.field.at, course.layout.squares_of(kind))) for kind in ("coin", "gem"))
    assert gems[0] >= coins[len(coins) // 3]


@pytest.mark.parametrize("mode", MODES)
def test_your_own_maze_keeps_its_walls_in_every_mode(mode):
    maze, rules = generate(9, seed=1), Rules(mode=mode, items=True)
    assert finish(build_course(raceable(maze, rules), rules)).maze.walls == maze.walls


@pytest.mark.parametrize("mode", ["keys", "hunt"])
def test_a_maze_with_no_room_for_the_game_is_refused(mode):
    with pytest.raises(BadInput, match="too few open squares"):
        raceable(drawn("S.E"), Rules(mode=mode))


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (Rules(teams=1), "2 to 4 teams"),
        (Rules(mode="hunt", teams=2), "cannot have teams"),
        (Rules(mode="treasure", ends="random"), "cannot have random ends"),
        (Rules(mode="treasure", size=(9, 9)), "11 to 151"),
        (Rules(items=True, size=(201, 201)), "at most 151"),
    ],
)
def test_rules_that_make_no_sense_are_refused_in_a_sentence(rules, cause):
    with pytest.raises(BadInput, match=cause):
        check_rules(rules)


def test_a_mode_brings_its_own_size_and_loops_unless_they_were_chosen():
    assert changed(DEFAULT, mode="keys") == Rules(mode="keys", size=(17, 31), loops=0.3)
    assert changed(Rules(size=(21, 21)), mode="keys", loops=0) == Rules(mode="keys", size=(21, 21), loops=0)
    assert changed(changed(DEFAULT, mode="hunt"), mode="race") == DEFAULT


# Keys


def test_the_flag_is_locked_until_a_racer_has_its_own_three_keys():
    race = race_on("k.SE.kk", racers=2, mode="keys")
    mei, sam = race.racers
    assert "locked" in news(walk(race, mei, "R"))[0] and mei.running
    assert news(walk(race, mei, "RRR")) == ["{name} has a key", "{name} has two keys"]
    assert race.mode.task(mei).goals == (0,) and race.mode.task(sam).goals == (0, 5, 6)
    walk(race, mei, "LLLLLLRRR")
    assert [(outcome.place, outcome.left) for outcome in race.outcomes()] == [(1, 0), (2, 11)]


def test_a_hint_leads_to_the_first_key_of_the_best_round():
    race = race_on("k...S.k.k..E", mode="keys")
    assert race.hint(race.racers[0]) == bytes([3] * 4) and len(race.course.way) == 15


# Hunt

CORRIDOR = "E...S.M..."


def hunt(racers=2, picture=CORRIDOR):
    race = race_on(picture, racers, mode="hunt")
    return race, *race.racers


def test_a_runner_who_stands_still_is_caught_and_the_last_catch_ends_the_round():
    race, minotaur, _ = hunt()
    assert news(walk(race, minotaur, "LL") + race.advance(race.time + DODGE))[0] == "{name} was caught"
    assert race.over and scores(race) == [(1, 2), (2, 0)]


@pytest.mark.parametrize(("direction", "caught"), [(3, False), (2, True)], ids=["away", "by swapping squares"])
def test_a_runner_whose_move_is_80_ms_on_its_way_still_gets_away_but_not_through_the_hunter(direction, caught):
    race, minotaur, runner = hunt()
    walk(race, minotaur, "LL")
    race.apply(runner, direction, race.time + 80)
    race.advance(race.time + 1000)
    assert race.over == caught


def test_the_caught_hunt_too_after_a_moment():
    race, minotaur, first, second = hunt(3)
    walk(race, second, "L")
    walk(race, first, "RR")
    assert race.mode.task(first).chase == (2,) and race.mode.task(second).avoid == (0, 1)
    walk(race, first, "LLL")
    race.advance(race.time + DAZED)
    assert second.running and minotaur.running
    walk(race, first, "RL")
    race.advance(race.time + DODGE)
    assert race.over and scores(race) == [(1, 4), (2, 1), (3, 0)]


def test_nobody_escapes_before_the_exits_open_and_hiding_to_the_end_scores_nothing():
    race, _, quick, _, early = hunt(4)
    walk(race, early, "LLLL")
    walk(race, quick, "LLL")
    assert early.running and race.advance(race.terms.opens_at) and early.time == race.terms.opens_at
    race.apply(quick, 3, race.time + 1)
    race.advance(race.terms.time_limit)
    assert scores(race) == [(3, 2), (2, 3), (4, 0), (1, 3)]


def test_hunters_hear_the_runners_and_runners_feel_a_hunter_come_near():
    race, minotaur, runner = hunt(picture="ES" + "." * 12 + "M")
    assert [event for event in race.advance(3000) if isinstance(event, Heard)][-1] == Heard([minotaur], [runner], 6000)
    dangers = [race.mode.task(runner).danger for _ in range(4) if walk(race, minotaur, "LLL")]
    assert dangers == [0, 1, 2, 3]


def test_when_the_only_runner_gives_up_the_hunt_is_over():
    race, _, runner = hunt()
    race.apply(runner, Action.GIVE_UP, 0)
    assert race.over
