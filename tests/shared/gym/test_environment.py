import re
import warnings
from pathlib import Path
from random import Random
from random import seed as seed_everyones_luck

import pytest

import mazerace
from mazerace.game.modes import MODES
from mazerace.maze import OFFSETS
from tests.support.random_races import random_rules

np = pytest.importorskip("numpy")
gymnasium = pytest.importorskip("gymnasium")
check_env = pytest.importorskip("gymnasium.utils.env_checker").check_env

PAGE = (Path(__file__).parents[3] / "docs" / "learning.md").read_text(encoding="utf-8")


def make(**keywords):
    return gymnasium.make("mazerace.gym:Mazerace-v0", **keywords)


def corridor(length):
    return mazerace.Maze(rows=1, cols=length, walls=bytes(length), start=(0, 0), exits=((0, length - 1),))


@pytest.mark.parametrize("rules", [{"size": 7}, *(random_rules(seed) for seed in range(len(MODES)))])
def test_it_passes_gymnasiums_checks_with_no_warning(rules):
    rules.pop("open_view", None)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(make(**rules).unwrapped)


@pytest.mark.parametrize("seed", [0, 7, 2**64 - 1])
def test_a_seed_gives_the_maze_of_that_seed_and_the_actions_are_the_directions(seed):
    maze, world = mazerace.generate(size=(9, 15), seed=seed), make(size=(9, 15), fog="off")
    observation, _ = world.reset(seed=seed)
    assert bytes((observation["map"] == 2).ravel()) == maze.walls
    route, rewards = mazerace.solve(maze), []
    for position in route[1:]:
        step = tuple(position - observation["position"])
        observation, reward, terminated, truncated, info = world.step(OFFSETS.index(step))
        rewards.append(reward)
        assert (terminated, truncated) == (position == route[-1], False)
    assert sum(rewards) == pytest.approx(1 - 0.01 * len(rewards))
    assert info == {"is_success": True, "steps": len(rewards)}
    with pytest.raises(gymnasium.error.ResetNeeded):
        world.step(0)


@pytest.mark.parametrize("memory", [True, False])
def test_it_shows_what_is_in_sight_and_what_is_remembered_and_no_more(memory):
    maze, world, random = mazerace.generate(size=11, seed=3), make(size=11, fog="medium", memory=memory), Random(1)
    observation, _ = world.reset(seed=3)
    first, seen = observation["map"], np.zeros((11, 11), bool)
    for _ in range(150):
        row, col = observation["position"]
        seen &= memory
        seen[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2] = True
        assert ((observation["map"] != 0) == seen).all()
        assert ((observation["map"] == 2) == seen & np.frombuffer(maze.walls, bool).reshape(11, 11)).all()
        observation, *_ = world.step(random.randrange(4))
    assert np.count_nonzero(first) == 4


@pytest.mark.parametrize("seed", range(2 * len(MODES)))
def test_any_game_runs_to_its_end_inside_its_spaces_and_runs_alike_again(seed):
    rules = random_rules(seed) | {"pace": 4, "size": 11}
    del rules["open_view"]
    world, runs = make(**rules), []
    for _ in range(2):
        random, run, is_over = Random(seed), [], False
        world.reset(seed=seed)
        while not is_over:
            observation, reward, terminated, truncated, _ = world.step(random.randrange(world.action_space.n))
            assert len(run) % 20 or observation in world.observation_space
            run.append((observation["marks"].tobytes(), reward))
            is_over = terminated or truncated
        runs.append(run)
    assert runs[0] == runs[1]


def test_a_racer_who_is_lost_is_cut_short_and_a_game_with_a_clock_ends():
    for rules, turns, ends in [({"maze": corridor(4)}, 46, False), ({"mode": "treasure", "size": 11}, 600, True)]:
        world = make(**rules)
        world.reset(seed=1)
        flags = [world.step(0)[2:4] for _ in range(turns)]
        assert flags == [(False, False)] * (turns - 1) + [(ends, not ends)]


def test_rivals_move_and_one_that_is_level_is_not_beaten():
    world = make(maze=corridor(6), bots=2, bot_level="hard", render_mode="ansi")
    world.reset(seed=1)
    assert world.render() == "@  ??G\n"
    world.step(0)
    assert world.render() == "@r ??G\n"
    world.reset(seed=1)
    assert [world.step(2)[1] for _ in range(5)][-1] == pytest.approx(0.99)


def test_it_draws_pixels():
    world = make(maze=corridor(6), render_mode="rgb_array")
    world.reset()
    picture = world.render()
    assert picture.shape == (16, 96, 3) and len({tuple(pixel) for pixel in picture[0]}) == 4


def test_keywords_may_be_written_as_flags_are_or_as_numpy_gives_them():
    sizes = ["7x9", [7, 9], np.array([7, 9])]
    assert {make(size=size, loops=np.float32(0.5)).unwrapped.rules.size for size in sizes} == {(7, 9)}
    assert make(mode="keys").unwrapped.rules.size == MODES["keys"].size


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"size": 2}, "5 to 501"),
        ({"fog": "thick"}, "choose from hard"),
        ({"bots": 99}, "0 to 47"),
        ({"sise": 7}, "sise is not a rule"),
        ({"party": True}, "party is not a rule"),
        ({"mode": "hunt", "size": 7}, "11 to 151"),
        ({"maze": corridor(3), "size": 7}, "cannot go with size"),
    ],
)
def test_a_bad_keyword_gets_a_sentence(keywords, cause):
    with pytest.raises(mazerace.BadInput, match=cause):
        make(**keywords)


@pytest.mark.parametrize("action", [-1, 4])
def test_a_bad_action_is_refused(action):
    world = make(size=7).unwrapped
    world.reset()
    with pytest.raises(mazerace.BadInput, match="0 to 3"):
        world.step(action)


def test_the_manuals_learner_learns_the_shortest_way(capsys):
    seed_everyones_luck(1)
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    shortest = len(mazerace.solve(mazerace.generate(size=7, seed=1))) - 1
    assert capsys.readouterr().out == f"Out in {shortest} steps\n"


def test_a_twist_is_in_the_observation():
    world = make(twist="portals", size=11)
    seen, _ = world.reset(seed=1)
    ends = np.flatnonzero(seen["fixtures"])
    assert seen in world.observation_space and len(ends) == 4
    assert list(seen["links"].flat[seen["links"].flat[ends]]) == list(ends)
