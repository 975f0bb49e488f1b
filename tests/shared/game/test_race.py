from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mazerace.errors import BadMaze, NoWayOut
from mazerace.game.course import DAILY_RULES, MazeSource, build_course, measure_course
from mazerace.game.fog import SIGHTS
from mazerace.game.pace import ALLOWANCE
from mazerace.game.race import HINT_LENGTH, HINTS_EACH, Race, hint_terms
from mazerace.game.rules import RULES, Rules
from mazerace.generation.generators import generate
from mazerace.maze import Direction
from mazerace.work import finish
from tests.support.fog_auditor import could_see
from tests.support.offline import drawn

CORRIDOR = "S" + "." * 99 + "E"


def race_on(picture, racers=1, **rules):
    rules = Rules(**rules)
    return Race(finish(measure_course(drawn(picture))), rules, hint_terms(rules, racers == 1), racers)


def test_a_bump_stays_put_and_costs_a_move():
    race = race_on("S# .E")
    (racer,) = race.racers
    assert race.move(racer, Direction.RIGHT, 0).wall == 1
    assert race.move(racer, Direction.UP, 0).wall is None
    assert race.move(racer, Direction.DOWN, 0) is None
    assert (racer.square, racer.steps) == (0, 0)


@pytest.mark.parametrize("pace", [4, 7, 10, 30])
def test_flooding_is_no_faster_than_the_pace(pace):
    race = race_on(CORRIDOR, pace=pace)
    (racer,) = race.racers
    now = 0
    while not race.tick(now):
        for _ in range(5):
            race.move(racer, Direction.RIGHT, now)
        now += 1
    assert now >= racer.time >= 99 * 1000 / pace


@settings(derandomize=True, deadline=None)
@given(st.integers(4, 30), st.lists(st.integers(0, 100), min_size=100, max_size=100))
def test_an_honest_racer_under_jitter_is_never_refused(pace, delays):
    race = race_on(CORRIDOR, pace=pace)
    (racer,) = race.racers
    arrival = 0
    for number, delay in enumerate(delays):
        arrival = max(arrival, number * racer.pace.interval + delay)
        assert race.move(racer, Direction.RIGHT, arrival)


def test_a_last_move_sent_early_does_not_take_an_earlier_place():
    race = race_on("S.E", racers=2)
    hasty, steady = race.racers
    race.move(steady, Direction.RIGHT, 0)
    race.move(hasty, Direction.RIGHT, 50)
    race.move(hasty, Direction.RIGHT, 50)
    assert race.tick(60) == []
    race.move(steady, Direction.RIGHT, 100)
    assert race.tick(150) == [steady, hasty]
    assert [race.place(racer) for racer in race.racers] == [2, 1]


def test_with_others_hints_are_counted_and_hold_the_racer():
    race = race_on(CORRIDOR, racers=2)
    racer, hold = race.racers[0], race.terms.hold
    assert race.hint(racer, 0) == bytes([Direction.RIGHT]) * HINT_LENGTH
    assert not race.move(racer, Direction.RIGHT, hold - ALLOWANCE - 1)
    assert race.move(racer, Direction.RIGHT, hold)
    assert [bool(race.hint(racer, hold * n)) for n in (2, 4)] == [True, False]
    assert racer.hints == HINTS_EACH


def test_alone_hints_are_free():
    race = race_on(CORRIDOR, hints="map")
    assert all(len(race.hint(race.racers[0], 0)) == 100 for _ in range(9))
    assert race.move(race.racers[0], Direction.RIGHT, 0) and race.racers[0].times[-1] == 0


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
