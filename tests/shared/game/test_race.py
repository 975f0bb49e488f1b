from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazerace.errors import BadMaze, NoWayOut
from mazerace.game.actions import Action
from mazerace.game.building import build_course
from mazerace.game.course import DAILY_RULES, MazeSource
from mazerace.game.events import Arrived, Bumped, Stepped
from mazerace.game.fog import SIGHTS
from mazerace.game.pace import ALLOWANCE
from mazerace.game.rules import RULES, Rules
from mazerace.game.terms import HINT_LENGTH, HINTS_EACH
from mazerace.generation.generators import generate
from mazerace.maze import Direction
from mazerace.work import finish
from tests.support.fog_auditor import could_see
from tests.support.offline import drawn, race_on

CORRIDOR = "S" + "." * 99 + "E"


def test_a_bump_stays_put_and_costs_a_move():
    race = race_on("S# .E")
    (racer,) = race.racers
    assert race.apply(racer, Direction.RIGHT, 0) == [Bumped(racer, 1, 0)]
    assert race.apply(racer, Direction.UP, 0) == [Bumped(racer, None, 100)]
    assert race.apply(racer, Direction.DOWN, 0) == []
    assert (racer.square, racer.steps) == (0, 0)


@pytest.mark.parametrize("pace", [4, 7, 10, 30])
def test_flooding_is_no_faster_than_the_pace(pace):
    race = race_on(CORRIDOR, pace=pace)
    (racer,) = race.racers
    now = 0
    while not race.over:
        now += 1
        for _ in range(5):
            race.apply(racer, Direction.RIGHT, now)
    assert now >= racer.time >= 99 * 1000 / pace


@given(st.integers(4, 30), st.lists(st.integers(0, 100), min_size=100, max_size=100))
def test_an_honest_racer_under_jitter_is_never_refused(pace, delays):
    race = race_on(CORRIDOR, pace=pace)
    (racer,) = race.racers
    arrival = 0
    for number, delay in enumerate(delays):
        arrival = max(arrival, number * racer.pace.interval + delay)
        assert race.apply(racer, Direction.RIGHT, arrival)


def test_a_last_move_sent_early_does_not_take_an_earlier_place():
    race = race_on("S.E", racers=2)
    hasty, steady = race.racers
    race.apply(steady, Direction.RIGHT, 0)
    race.apply(hasty, Direction.RIGHT, 50)
    race.apply(hasty, Direction.RIGHT, 50)
    assert race.advance(60) == []
    assert Arrived(steady) in race.apply(steady, Direction.RIGHT, 100)
    assert race.advance(150) == [Arrived(hasty)]
    assert [outcome.place for outcome in race.outcomes()] == [2, 1]


def test_the_log_keeps_what_was_allowed_in_the_order_that_it_came():
    race = race_on(CORRIDOR, racers=2)
    mei, sam = race.racers
    for racer, action, now in (
        (sam, 2, -151),
        (sam, 2, 7),
        (mei, 2, 7),
        (sam, Action.USE_UP, 8),
        (sam, Action.GIVE_UP, 9),
    ):
        race.apply(racer, action, now)
    assert list(zip(race.log.times, race.log.racers, race.log.actions, strict=True)) == [
        (7, 1, 2),
        (7, 0, 2),
        (9, 1, 5),
    ]


def test_with_others_hints_are_counted_and_hold_the_racer():
    race = race_on(CORRIDOR, racers=2)
    racer, hold = race.racers[0], race.terms.hold
    assert race.apply(racer, Action.HINT, 0) and race.hint(racer) == bytes([Direction.RIGHT]) * HINT_LENGTH
    assert not race.apply(racer, Direction.RIGHT, hold - ALLOWANCE - 1)
    assert race.apply(racer, Direction.RIGHT, hold)
    assert [bool(race.apply(racer, Action.HINT, hold * n)) for n in (2, 4)] == [True, False]
    assert racer.hints == HINTS_EACH


def test_alone_hints_are_free():
    race = race_on(CORRIDOR, hints="map")
    (racer,) = race.racers
    assert all(race.apply(racer, Action.HINT, 0) for _ in range(9)) and len(race.hint(racer)) == 100
    assert race.apply(racer, Direction.RIGHT, 0) == [Stepped(racer, 0, 1, 0)]


@pytest.mark.parametrize(("picture", "error"), [("S#E", NoWayOut), ("S" + "." * 500 + "E", BadMaze)])
def test_a_maze_that_cannot_be_raced_is_refused(picture, error):
    with pytest.raises(error):
        race_on(picture)


def test_the_first_round_is_the_maze_that_generate_prints():
    assert finish(build_course(MazeSource(seed=7), Rules())).maze == generate(seed=7)


def test_the_daily_maze_depends_on_the_date_alone():
    courses = [
        finish(build_course(MazeSource(daily=True), DAILY_RULES, 1, day)) for day in ("2027-01-02", "2027-01-03")
    ]
    assert [(course.seed, len(course.way)) for course in courses] == [
        (7217017488538136445, 78),
        (15510084567037643823, 70),
    ]


def seen(picture, fog):
    maze = drawn(picture)
    sight = SIGHTS[fog](maze.square(maze.start), maze.rows, maze.cols, lambda square: not maze.walls[square])
    flat = "".join(char if square in sight else "?" for square, char in enumerate("".join(picture.split())))
    return " ".join(flat[start : start + maze.cols] for start in range(0, len(flat), maze.cols))


@pytest.mark.parametrize(
    ("fog", "sight"),
    [
        ("hard", "??????? S?????? ??????? ??????? ???????"),
        ("medium", "##????? S.????? ##????? ??????? ???????"),
        ("easy", "###???? S..???? ###???? ..#???? ???????"),
        ("torch", "####### S.....# #####?# ??????? ???????"),
        ("off", "####### S.....# #####.# ..###.# E.....#"),
    ],
)
def test_what_each_fog_shows(fog, sight):
    assert seen("####### S.....# #####.# ..###.# E.....#", fog) == sight


@pytest.mark.parametrize("fog", RULES["fog"].choices)
def test_a_client_can_work_out_its_sight_from_what_it_has_seen(fog):
    for seed in range(30):
        maze = generate((15, 21), Random(seed).choice(RULES["style"].choices), 0.5, seed)
        here = Random(seed).choice([square for square, wall in enumerate(maze.walls) if not wall])
        floors = {square for square, wall in enumerate(maze.walls) if not wall}
        sight = set(SIGHTS[fog](here, 15, 21, floors.__contains__))
        assert sight <= could_see(maze, fog, here)
        assert set(SIGHTS[fog](here, 15, 21, (floors & sight).__contains__)) >= sight
