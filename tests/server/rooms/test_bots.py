from mazerace.bots.ghost import Run
from mazerace.game.course import MazeSource
from mazerace.protocol import messages as m
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_server.rooms.round import COUNTDOWN
from mazerace_server.rooms.setup import Setup
from tests.support.offline import World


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


def test_a_ghost_repeats_its_run_and_is_always_visible():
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
    assert sam.view.rivals == {1: 9 * 15 - 1}
    assert sam.view.standings[1].time == replay.outcomes[0].time
