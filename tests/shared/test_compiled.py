"""Each test runs in a new interpreter, because whether numba is loaded belongs to the whole process."""

import subprocess
import sys
from importlib.util import find_spec
from textwrap import dedent

import pytest

needs_numba = pytest.mark.skipif(not find_spec("numba"), reason="numba is not installed")

PRELUDE = """
import hashlib, sys
from mazerace import compiled
from mazerace.generation.generators import STYLES, generate
from mazerace.maze import Maze
from mazerace.solving.solvers import measure_distances, solve
from mazerace.work import finish

def everything(size, style):
    maze = generate(size, style, 0.3, seed=2**64 - 1)
    field = finish(measure_distances(maze))
    distances = [field.at(square) for square in range(0, len(maze.walls), 7)]
    answers = maze.walls, solve(maze, "bfs"), solve(maze, "dfs"), solve(maze, "astar"), distances, field.way(0)
    return hashlib.sha256(repr(answers).encode()).hexdigest()

def loaded():
    return [name for name in ("numba", "numpy") if sys.modules.get(name)]
"""


def output_of(script: str) -> str:
    result = subprocess.run([sys.executable, "-c", PRELUDE + dedent(script)], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.strip()


@needs_numba
def test_numba_gives_identical_mazes_routes_and_distances():
    script = """
        compiled.USUAL_AREA = 0
        jobs = [(size, style) for size in (5, (6, 300), (160, 141)) for style in STYLES]
        plain = [everything(*job) for job in jobs]
        assert not loaded()
        import numba
        assert [everything(*job) for job in jobs] == plain
        print(*sorted(kernel.__name__ for kernel, form in compiled._compiled.items() if form.signatures))
    """
    assert output_of(script) == "dig follow grow head_for list_dead_ends open_dead_ends probe spread tunnel wander"


@needs_numba
def test_a_job_that_changes_to_numba_halfway_ends_the_same():
    script = """
        plain = everything((520, 1100), "wilson")
        assert not loaded()
        compiled.COMPILE_AFTER = compiled._effort + 50 * compiled.SLICE * 520 * 1100
        assert everything((520, 1100), "wilson") == plain
        print(loaded())
    """
    assert output_of(script) == "['numba', 'numpy']"


def test_a_maze_that_can_be_raced_never_loads_numba():
    script = """
        compiled.COMPILE_AFTER = 0
        everything(501, "wilson")
        print(loaded())
    """
    assert output_of(script) == "[]"


def test_the_longest_searches_of_1001_squares_a_side_do_not_load_numba():
    script = """
        walls = bytearray(1001 * 1001)
        walls[-2] = walls[-1002] = 1
        maze = Maze(1001, 1001, bytes(walls), (0, 0), ((1000, 1000),))
        print(solve(maze, METHOD), loaded())
    """
    assert output_of(script.replace("METHOD", "'bfs'")) == output_of(script.replace("METHOD", "'dfs'")) == "[] []"


def test_without_numba_large_work_goes_on_in_plain_python():
    script = """
        sys.modules["numba"] = None
        compiled.COMPILE_AFTER = 0
        print(solve(generate(503, "backtracker", 0, 1))[-1], loaded())
    """
    assert output_of(script) == "(502, 502) []"
