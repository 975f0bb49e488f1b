from random import Random

import pytest
from msgspec.structs import replace

from mazerace.bots.built_in import Easy, Medium
from mazerace.bots.ghost import can_have_ghost
from mazerace.bots.par import measure_par
from mazerace.errors import BadInput, BadMaze
from mazerace.game.actions import Action
from mazerace.game.building import build_course, measure_course, raceable
from mazerace.game.course import MazeSource
from mazerace.game.fixtures import GATE, PLATE, PORTAL, POST, SHIFTER, Fixture
from mazerace.game.modes import MODES, check_rules, terms_for
from mazerace.game.race import Race
from mazerace.game.racer import Entrant
from mazerace.game.rules import Rules
from mazerace.game.terrain import KNOWN_WALL, UNSEEN
from mazerace.game.twists import TWISTS
from mazerace.generation.generators import generate
from mazerace.maze import Direction
from mazerace.work import finish
from mazerace_server.records.ranking import board
from tests.support.offline import drawn, race_on, walk
from tests.support.shown_race import Shown

NAMES = list(TWISTS)[1:]
PAIRINGS = [(mode, twist) for mode in MODES for twist in NAMES if twist not in MODES[mode].unsuited_twists]
HOOK = "S........ ########. E........"


def new_race(seed, racers, **rules):
    random = Random(seed)
    style, loops = random.choice(["wilson", "backtracker", "prim"]), random.choice([0, 0.3, 1])
    rules = Rules(size=(random.randint(11, 15), random.randint(11, 19)), style=style, loops=loops, **rules)
    entrants = [Entrant(f"R{slot}", "bot", slot) for slot in range(racers)]
    return Race(finish(build_course(MazeSource(seed=seed), rules)), rules, terms_for(rules, racers == 1), entrants)


@pytest.mark.parametrize(("mode", "twist"), PAIRINGS)
def test_whatever_racers_do_nobody_is_in_a_wall_and_everyone_has_a_way_to_finish(mode, twist):
    for seed in range(3):
        race, random = new_race(seed, racers=4, mode=mode, twist=twist, items=True), Random(seed)
        near = [square for square in race.fixtures if race.terrain.is_open(square)]
        for racer in race.racers:
            racer.square, racer.item, racer.uses = random.choice(near), "drill", 3
        for time in range(0, 20_000, 200):
            for racer in race.racers:
                race.apply(racer, random.choice([0, 1, 2, 3] * 5 + [8, 9, 10, 11]), time)
            assert all(race.terrain.is_open(racer.square) and race.mode.left(racer) >= 0 for racer in race.racers)


@pytest.mark.parametrize("mode", ["race", "keys"])
@pytest.mark.parametrize("twist", NAMES)
def test_following_hints_leads_to_the_flag(mode, twist):
    for seed in range(5):
        race, time = new_race(seed, racers=1, mode=mode, twist=twist), 0
        (racer,) = race.racers
        while racer.running and time < 60_000:
            race.apply(racer, race.hint(racer)[0], time)
            time += 100
        assert racer.time is not None
        assert racer.steps == len(race.course.way) or twist == "gates"


@pytest.mark.parametrize("twist", NAMES)
def test_a_twist_keeps_the_walls_of_a_seed_or_a_file_and_has_a_par_and_a_board_of_its_own(twist):
    rules, maze = Rules(twist=twist, size=(11, 15)), generate((11, 15), seed=7)
    plain, course = replace(rules, twist="none"), finish(build_course(MazeSource(seed=7), rules))
    assert course.maze == maze == finish(build_course(raceable(maze, rules), rules)).maze
    assert {fixture.kind for fixture in course.layout.fixtures} == set(TWISTS[twist].kinds)
    assert finish(measure_par(course, rules)) != finish(
        measure_par(finish(build_course(MazeSource(seed=7), plain)), plain)
    )
    assert board(rules) != board(plain)
    assert can_have_ghost(rules) == (twist in ("signposts", "portals"))


def test_a_twist_that_does_not_suit_is_refused_in_a_sentence():
    with pytest.raises(BadInput, match="does not suit hunt"):
        check_rules(Rules(mode="hunt", twist="signposts"))
    with pytest.raises(BadInput, match="11 to 151"):
        check_rules(Rules(twist="gates", size=(9, 30)))
    for twist in NAMES:
        with pytest.raises(BadMaze, match="no room for that twist"):
            raceable(drawn("S...E"), Rules(twist=twist))


@pytest.mark.parametrize(
    ("twist", "fixtures"),
    [
        ("none", [Fixture(3, POST)]),
        ("signposts", [Fixture(9, POST)]),
        ("signposts", [Fixture(9999, POST)]),
        ("portals", [Fixture(3, PORTAL, to=5)]),
        ("portals", [Fixture(3, PORTAL, to=6), Fixture(6, PORTAL, to=3)]),
        ("gates", [Fixture(1, PLATE, to=3), Fixture(3, GATE)]),
        ("gates", [Fixture(10, GATE)]),
        ("shifting", [Fixture(3, SHIFTER)]),
    ],
)
def test_fixtures_from_a_file_that_could_strand_a_racer_are_refused(twist, fixtures):
    with pytest.raises(BadMaze, match="does not suit the twist"):
        race_on(HOOK, twist=twist, fixtures=fixtures)


def test_a_generated_maze_with_no_room_for_its_twist_is_raced_as_it_is():
    rules = Rules(twist="gates", style="scatter", size=(11, 11), loops=0)
    courses = (finish(build_course(MazeSource(seed=seed), rules)) for seed in range(15))
    bare = next(course for course in courses if not course.layout.fixtures)
    race = Race(bare, rules, terms_for(rules, alone=True), [Entrant("Mei", "person", 0)])
    walk(race, race.racers[0], bare.way)
    assert race.has_finisher


def test_a_layout_that_has_been_raced_can_be_raced_again():
    for mode, twist in PAIRINGS:
        race = new_race(1, racers=2, mode=mode, twist=twist)
        assert finish(measure_course(race.course.maze, race.rules, race.course.layout)).way == race.course.way


# Signposts

FORK = "....S.#### #####.#### ........#. .#######.. E........."


def at_a_post(**rules):
    shown = Shown(FORK, twist="signposts", fixtures=[Fixture(25, POST)], fog="medium", **rules)
    shown.do(0, "RDD")
    return shown


def test_a_post_lights_for_one_who_stands_on_it_and_stays_lit_for_whoever_comes_after():
    shown = at_a_post()
    reader, follower = shown.views
    shown.wait(shown.race.terms.reading - 1)
    assert reader.fixtures() == {(2, 5): Fixture(25, POST)}
    shown.wait(1)
    assert reader.known.fixtures[25].points == Direction.LEFT and not follower.fixtures()
    shown.do(1, "RD")
    assert follower.known.fixtures[25].points == Direction.LEFT


def test_a_post_tells_nothing_to_one_who_runs_past():
    shown = at_a_post()
    shown.do(0, "R")
    shown.wait(5000)
    assert not shown.views[0].known.fixtures[25].is_on


def test_a_post_points_each_racer_to_their_own_next_key():
    shown = Shown("kk.S..k.E", mode="keys", twist="signposts", fixtures=[Fixture(2, POST)])
    shown.do(0, "L")
    shown.wait(1000)
    shown.do(0, "LL")
    assert [view.known.fixtures[2].points for view in shown.views] == [Direction.RIGHT, Direction.LEFT]


def test_a_bot_that_thinks_stops_to_read_and_any_bot_heeds_what_has_been_read():
    shown = at_a_post()
    assert Medium(0).choose(shown.views[0]) is Action.WAIT
    shown.wait(1000)
    assert {bot(seed).choose(shown.views[0]) for bot in (Easy, Medium) for seed in range(5)} == {Direction.LEFT}


# Portals


def test_a_portal_is_known_from_the_start_and_is_one_step_of_hints_and_of_the_shortest_way():
    ends = [Fixture(0, PORTAL, to=22), Fixture(22, PORTAL, to=0)]
    shown = Shown("..S........ ##########. .E.........", twist="portals", fixtures=ends, fog="hard")
    view = shown.views[0]
    assert view.known.portals == {0: 22, 22: 0} and view.known.squares[22] == UNSEEN
    shown.do(0, [Action.HINT])
    assert view.hint == [1, 22, 23] and len(shown.race.course.way) == 3
    shown.do(0, "LL")
    assert (view.square, view.steps) == (22, 2)


# Gates


def gates():
    fixtures = [Fixture(1, PLATE, to=11), Fixture(11, GATE), Fixture(5, PLATE, to=15), Fixture(15, GATE)]
    shown = Shown(HOOK, twist="gates", fixtures=fixtures)
    return shown, lambda: [shown.race.terrain.is_open(gate) for gate in (11, 15)]


def test_a_plate_opens_its_gate_and_shuts_the_last_for_everyone():
    shown, are_open = gates()
    assert are_open() == [False, True] and shown.race.hint(shown.race.racers[0]) == bytes([Direction.RIGHT])
    shown.do(0, "R")
    rival = shown.views[1]
    assert are_open() == [True, False] == [rival.known.fixtures[gate].is_on for gate in (11, 15)]
    assert rival.known.is_open(11) and rival.known.squares[15] == UNSEEN
    assert shown.race.mode.left(shown.race.racers[1]) == 6


def test_a_gate_stays_open_long_enough_to_reach_and_never_shuts_on_a_racer():
    shown, are_open = gates()
    shown.do(0, "RR")
    shown.do(1, "RRRRR")
    assert are_open() == [True, True]
    shown.do(0, "D")
    shown.wait(shown.race.terms.gate_held)
    assert are_open() == [True, True]
    shown.do(0, "D")
    assert are_open() == [False, True] and shown.views[0].known.squares[11] == KNOWN_WALL


def test_a_drill_makes_no_hole_that_a_gate_could_shut_a_racer_in():
    shown = Shown(HOOK, twist="gates", items=True, fixtures=[Fixture(1, PLATE, to=11), Fixture(11, GATE)])
    shown.do(0, "RRD")
    shown.use(0, "drill", Direction.RIGHT)
    assert shown.race.racers[0].item == "drill" and not shown.race.terrain.is_open(12)


# Shifting walls


def shifting(**rules):
    return Shown(HOOK, twist="shifting", fixtures=[Fixture(11, SHIFTER), Fixture(4, SHIFTER)], **rules)


def test_walls_move_to_and_fro_for_those_who_have_seen_them_and_for_a_finisher():
    shown = shifting()
    shown.do(0, "R" * 8 + "DD" + "L" * 8)
    shown.wait(shown.race.terms.shift_every - shown.race.time)
    finisher, waiting = shown.views
    assert finisher.open_maze[4] == KNOWN_WALL != finisher.open_maze[11]
    assert waiting.known.is_open(11) and waiting.known.squares[4] == UNSEEN and set(waiting.known.fixtures) == {11}
    shown.wait(shown.race.terms.shift_every)
    assert waiting.known.squares[11] == KNOWN_WALL == finisher.open_maze[11]


def test_a_hint_leads_through_a_wall_that_will_move_and_a_bot_waits_for_it():
    shown = shifting(fog="hard")
    shown.do(0, [Action.HINT])
    view = shown.views[0]
    assert view.hint == [1, 2, 11, 20, 19, 18] and view.known.squares[11] == KNOWN_WALL
    shown = shifting()
    shown.wait(shown.race.terms.shift_every - 300)
    shown.do(0, "RR")
    assert Medium(0).choose(shown.views[0]) is Action.WAIT
