import hashlib
import math
from collections import Counter
from statistics import mean
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mazerace.errors import BadInput
from mazerace.generation.generators import STYLES, fresh_seed, generate, generate_in_slices
from mazerace.generation.options import MAX_SEED, MazeStyle
from mazerace.maze import OFFSETS, Maze, Position
from mazerace.solving.solvers import solve

PERFECT = ["wilson", "backtracker", "prim"]

sizes = st.tuples(st.integers(5, 40), st.integers(5, 40)) | st.sampled_from([(5, 300), (301, 6), (6, 151), (150, 5)])
seeds = st.integers(0, MAX_SEED)
examples = settings(derandomize=True, deadline=None, max_examples=50)


def passages(maze: Maze) -> dict[Position, list[Position]]:
    """The open neighbours of each open square."""
    floor = {maze.position(square) for square, wall in enumerate(maze.walls) if not wall}
    return {(r, c): [(r + dr, c + dc) for dr, dc in OFFSETS if (r + dr, c + dc) in floor] for r, c in floor}


def reachable(maze: Maze) -> set[Position]:
    ways, seen, waiting = passages(maze), {maze.start}, [maze.start]
    while waiting:
        fresh = set(ways[waiting.pop()]) - seen
        seen |= fresh
        waiting += fresh
    return seen


def dead_ends(maze: Maze) -> int:
    return sum(len(beside) == 1 for beside in passages(maze).values())


def test_every_style_of_the_rules_has_a_recipe():
    assert set(STYLES) == set(get_args(MazeStyle))


@pytest.mark.parametrize("style", STYLES)
@examples
@given(size=sizes, loops=st.floats(0, 1), seed=seeds)
def test_a_maze_is_exact_and_solvable(style, size, loops, seed):
    maze = generate(size, style, loops, seed)
    corner = (size[0] - 1, size[1] - 1)
    assert ((maze.rows, maze.cols), maze.start, maze.exits) == (size, (0, 0), (corner,))
    assert set(maze.walls) <= {0, 1}
    assert corner in reachable(maze)


@pytest.mark.parametrize("style", PERFECT)
@examples
@given(size=sizes, seed=seeds)
def test_without_loops_one_way_joins_any_two_squares(style, size, seed):
    maze = generate(size, style, 0, seed)
    ways = passages(maze)
    assert reachable(maze) == set(ways)
    assert sum(map(len, ways.values())) == 2 * (len(ways) - 1)


def test_a_pinned_seed_gives_this_maze():
    maze = generate((7, 16), loops=0.15, seed=7)
    assert ["".join(".#"[wall] for wall in maze.walls[at : at + 16]) for at in range(0, 7 * 16, 16)] == [
        ".#..........#...",
        ".####.###.#.###.",
        ".#......#.#.....",
        ".#.####.#######.",
        ".#........#.....",
        ".#.########.###.",
        "...##.......#...",
    ]


@pytest.mark.parametrize(
    ("style", "digest"),
    [
        ("wilson", "9fbb510eb5f3ae9a"),
        ("backtracker", "2e16050aa21c44ae"),
        ("prim", "2eb566852e2256a2"),
        ("scatter", "a7c212e65500099d"),
    ],
)
def test_pinned_seeds_give_pinned_mazes(style, digest):
    mazes = [generate((19, 37), style, 0, 0), generate((150, 120), style, 0.3, MAX_SEED)]
    assert hashlib.sha256(b"".join(maze.walls for maze in mazes)).hexdigest()[:16] == digest


@pytest.mark.parametrize("style", STYLES)
def test_every_bit_of_the_seed_counts(style):
    assert len({generate(15, style, seed=1 << bit).walls for bit in range(64)}) == 64


def test_with_no_seed_each_maze_is_new():
    assert generate() != generate()
    assert 2**56 < max(fresh_seed() for _ in range(16)) <= MAX_SEED


def test_wilson_makes_every_perfect_maze_equally_often():
    trees, each = 192, 50  # The spanning trees of 3x3 cells.
    counts = Counter(generate(5, "wilson", 0, seed).walls for seed in range(trees * each))
    assert len(counts) == trees
    chi_squared = sum((count - each) ** 2 / each for count in counts.values())
    assert chi_squared < trees + 3 * math.sqrt(2 * trees)


def test_backtracker_has_the_fewest_dead_ends_and_prim_the_most():
    backtracker, wilson, prim = (dead_ends(generate(81, style, 0, 1)) for style in ("backtracker", "wilson", "prim"))
    assert 2 * backtracker < wilson < prim


@pytest.mark.parametrize("size", [16, 64])
def test_a_scatter_is_half_walls_and_its_way_keeps_to_no_line(size):
    mazes = [generate(size, "scatter", 0, seed) for seed in range(40)]
    way = [position for maze in mazes for position in solve(maze)]
    assert mean(maze.walls.count(1) / size**2 for maze in mazes) == pytest.approx(0.5, abs=0.04)
    assert mean(bool({row, col} & {0, size - 1}) for row, col in way) < 0.3
    assert mean(abs(row - col) <= size / 10 for row, col in way) < 0.5


@pytest.mark.parametrize("style", PERFECT)
@pytest.mark.parametrize("loops", [0.15, 0.5, 1])
def test_loops_open_their_share_of_dead_ends(style, loops):
    size = (101, 140)
    before, after = generate(size, style, 0, 3), generate(size, style, loops, 3)
    assert dead_ends(after) == pytest.approx((1 - loops) * dead_ends(before), abs=2)
    assert set(passages(before)) < set(passages(after))


def test_loops_open_dead_ends_of_a_scatter_too():
    before, after = (dead_ends(generate(101, "scatter", loops, 3)) for loops in (0, 0.15))
    assert after / before == pytest.approx(0.85, abs=0.03)


@pytest.mark.parametrize("style", STYLES)
def test_long_work_comes_in_slices_and_its_progress_only_rises(style):
    shares = list(generate_in_slices(201, style, seed=1))
    assert len(shares) > 10
    assert [0, *shares, 1] == sorted([0, *shares, 1])


@pytest.mark.parametrize(
    ("setting", "values"),
    [
        ("size", [4, 4002, (5, 4), (4002, 5), (5, 5, 5), (9.0, 9), 9.0, "99", None, True]),
        ("style", ["kruskal", "", None, []]),
        ("loops", [-0.01, 1.01, math.nan, math.inf, "0.5", None]),
        ("seed", [-1, MAX_SEED + 1, 1.0, "7", True]),
    ],
)
def test_a_bad_setting_is_refused_by_name_before_any_work(setting, values):
    for value in values:
        with pytest.raises(BadInput, match=setting):
            generate_in_slices(**{setting: value})
