"""Challenge codes, and the picture of a run."""

import textwrap
from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazerace.bots import challenge
from mazerace.bots.challenge import as_code, make_code, read_code
from mazerace.errors import BadInput
from mazerace.game.building import build_course, raceable
from mazerace.game.course import MazeSource
from mazerace.game.modes import changed, terms_for
from mazerace.game.race import Race
from mazerace.game.racer import Entrant
from mazerace.game.rules import DEFAULT
from mazerace.game.terms import Handicap
from mazerace.generation.generators import generate
from mazerace.replays.replay import Replay
from mazerace.replays.run_picture import run_picture
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_server.rooms.setup import Setup
from tests.support.offline import World, walk

BACK = (1, 0, 3, 2)


def run_on(course, rules, timed_moves):
    race = Race(course, rules, terms_for(rules, alone=True), [Entrant("Zoë", "person", 0)])
    time = 0
    for direction, wait in timed_moves:
        race.apply(race.racers[0], direction, time)
        time += wait
    race.advance(time + 1000)
    return finish(verify_replay(Replay.of(race)))


def human_run(seed, source=None, **changes):
    """With uneven waits, and a bump at the start."""
    random, rules = Random(seed), changed(DEFAULT, **changes)
    course = finish(build_course(source or MazeSource(seed=random.getrandbits(64)), rules))
    way = b"\0" * (course.packed.start == 0) + (course.way or course.field.way(course.packed.start))
    return run_on(course, rules, [(direction, random.randrange(250, 500)) for direction in way])


CODE = make_code(human_run(1), 0)


@pytest.mark.parametrize(
    "game",
    [{}, {"mode": "keys"}, {"ends": "random", "fog": "torch", "pace": 7}, {"source": raceable(generate(9, seed=1))}],
)
@pytest.mark.parametrize("seed", range(3))
def test_a_code_gives_the_same_maze_and_a_ghost_that_finishes_in_the_same_time(seed, game):
    verified = human_run(seed, **game)
    read = finish(read_code(make_code(verified, 0)))
    world = World(setup=Setup(read.rules, read.source, alone=True, ghost=read.run))
    mei = world.join("Mei")
    world.wait(read.time + 5000)
    assert (world.course.packed, world.course.layout) == (verified.course.packed, verified.course.layout)
    assert mei.view.entrants[1].name == "Zoë's ghost"
    assert mei.view.standings[1].time == read.time == verified.replay.outcomes[0].time


def test_a_usual_code_fits_a_line_of_the_games_own_chat():
    assert max(len(make_code(human_run(seed), 0)) for seed in range(10)) < 160


def test_there_is_no_code_for_a_run_that_has_no_ghost_or_is_too_long():
    course = finish(build_course(MazeSource(seed=1), DEFAULT))
    assert make_code(run_on(course, DEFAULT, [(1, 100)]), 0) is None
    assert make_code(human_run(1, items=True), 0) is None
    assert make_code(human_run(1, source=raceable(generate(101, seed=1))), 0) is None


@pytest.mark.parametrize(
    "sent",
    [
        f"  {CODE}\r\n",
        f"“{CODE}”",
        f"Maze 1: {CODE}",
        f"```\n{CODE.upper()}\n```",
        "\n".join(f"> {line}" for line in textwrap.wrap(CODE, 30)),
        "-\n".join(textwrap.wrap(CODE, 40)),
        "\u200b".join(textwrap.wrap(CODE, 20)),
        f"[21:04] Zoë: Beat my 0:31.20: mazerace play --challenge {CODE} good luck 100%",
    ],
)
def test_what_a_chat_program_does_to_a_code_does_not_matter(sent):
    assert finish(read_code(sent)) == finish(read_code(CODE))


def test_a_code_with_any_letter_lost_or_changed_is_refused():
    for at in range(len(CODE) - 1):  # The last letter has bits to spare.
        for damaged in (CODE[:at] + CODE[at + 1 :], CODE[:at] + "ab"[CODE[at] == "a"] + CODE[at + 1 :], CODE[:at]):
            with pytest.raises(BadInput):
                finish(read_code(damaged))


def forged(**changes):
    run = msgspec.msgpack.decode(challenge._packed_in(CODE), type=challenge._Run)
    return as_code(msgspec.msgpack.encode(msgspec.structs.replace(run, **changes)))


@pytest.mark.parametrize("changes", [{"time": 9000}, {"time": 2**30}, {"source": 5}])
def test_a_code_whose_moves_do_not_give_its_time_is_refused(changes):
    with pytest.raises(BadInput, match="do not give its time"):
        finish(read_code(forged(**changes)))


def test_a_code_with_a_rule_from_a_newer_game_says_so():
    with pytest.raises(BadInput, match="newer"):
        finish(read_code(forged(rules={"gravity": True})))


@given(st.binary(max_size=60))
def test_nonsense_with_a_good_checksum_is_refused_in_a_sentence(packed):
    with pytest.raises(BadInput):
        finish(read_code(as_code(packed)))


def test_the_picture_of_a_run_shows_when_it_went_wrong():
    course = finish(build_course(MazeSource(seed=1), DEFAULT))
    way = list(course.field.way(0))
    back = [BACK[direction] for direction in reversed(way[:30])]
    direct, lost = (run_on(course, DEFAULT, [(d, 200) for d in moves]) for moves in (way, way[:30] + back + way))
    assert finish(run_picture(direct, 0)) == ["closer"] * 10
    picture = finish(run_picture(lost, 0))
    assert picture[0] == picture[-1] == "closer" and "lost" in picture[1:5]


@pytest.mark.parametrize("twist", ["signposts", "portals"])
def test_a_run_with_a_twist_and_a_handicap_is_raced_from_its_own_start(twist):
    rules = changed(DEFAULT, twist=twist, handicap=True)
    course = finish(build_course(MazeSource(seed=1), rules))
    terms = msgspec.structs.replace(terms_for(rules, alone=False), handicaps=(Handicap(wait=5000),))
    race = Race(course, rules, terms, [Entrant("Zoë", "person", 0)])
    walk(race, race.racers[0], course.way)
    raced = finish(read_code(make_code(finish(verify_replay(Replay.of(race))), 0)))
    assert (raced.rules.twist, raced.rules.handicap, raced.time) == (twist, False, race.racers[0].time - 5000)
