import statistics
from random import Random

import pytest

from mazerace.bots.built_in import SKILLS
from mazerace.bots.ghost import Run
from mazerace.game.course import MazeSource, build_course
from mazerace.game.rules import RULES, Rules
from mazerace.game.terms import Terms
from mazerace.protocol import messages as m
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_server.rooms.room import Setup
from mazerace_server.rooms.round import COUNTDOWN
from tests.benchmarks.tuning import Attempt, figures, navigate, simulate
from tests.support.offline import World

NO_HINTS = Terms(0, 0, 0)


@pytest.mark.parametrize("level", SKILLS)
@pytest.mark.parametrize("fog", RULES["fog"].choices)
def test_every_bot_gets_out_of_every_kind_of_maze(level, fog):
    for seed, style in enumerate(RULES["style"].choices * 2):
        rules = Rules(size=(11 + seed, 20), style=style, loops=Random(seed).random(), fog=fog)
        attempt = Attempt(finish(build_course(MazeSource(seed=seed), rules)), rules, NO_HINTS)
        navigate(attempt, SKILLS[level].strategy, seed)
        assert attempt.racer.time is not None


def test_an_explorer_does_not_walk_into_an_area_that_it_has_seen_to_be_sealed():
    world = World(
        """
        S.#..
        .##..
        ....E
        """,
        bots=1,
        bot_level="hard",
    )
    world.start("Mei")
    world.wait(5000)
    assert world.kept[-1].outcomes[1].steps == 6


def test_bots_move_at_a_human_pace():
    world = World(seed=1, size=(101, 101), bots=1, bot_level="hard", pace=30)
    (mei,) = world.start("Mei")
    world.wait(20_000)
    mei.leave()
    assert 5 * 20 < world.kept[-1].outcomes[1].steps < 6.5 * 20


def test_the_default_rules_make_a_good_game():
    times = simulate(100)
    found = figures(times)
    assert 15 < statistics.mean(times["explorer"]) < statistics.mean(times["average"]) < 45
    assert found["wall-following at full pace loses to an explorer, %"] > 50
    assert found["average racer wins five rounds against a wanderer, %"] > 50
    assert (
        found["seconds saved by one hint when lost"]
        > 0
        > found["seconds saved by hinting all the way, were it allowed"]
    )


def test_a_ghost_repeats_its_run_and_obeys_the_fog():
    first = World(seed=4, size=(9, 15))
    (mei,) = first.start("Mei")
    mei.do(m.AskHint())
    mei.escape()
    replay = first.kept[-1]
    world = World(
        setup=Setup(
            replay.rules, MazeSource(maze=replay.maze), alone=True, ghost=Run.of(finish(verify_replay(replay)), 0)
        )
    )
    sam = world.join("Sam")
    assert sam.view.entrants[1].name == "Mei's ghost" and sam.view.rivals == {1: 0}
    world.wait(COUNTDOWN + replay.outcomes[0].time)
    assert sam.view.rivals == {}
    assert sam.view.standings[1].time == replay.outcomes[0].time
