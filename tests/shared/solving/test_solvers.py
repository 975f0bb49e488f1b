from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mazerace.compiled import SLICE
from mazerace.errors import BadInput
from mazerace.generation.generators import generate
from mazerace.maze import OFFSETS, Direction, Maze, Position
from mazerace.solving.solvers import METHODS, measure_distances, solve, solve_in_slices, watch_search
from mazerace.work import finish

examples = settings(derandomize=True, deadline=None, max_examples=150)


def drawn(*lines: str) -> Maze:
    marks = [((row, col), mark) for row, line in enumerate(lines) for col, mark in enumerate(line)]
    start = next(position for position, mark in marks if mark == "S")
    exits = tuple(position for position, mark in marks if mark == "E")
    return Maze(len(lines), len(lines[0]), bytes(mark == "#" for _, mark in marks), start, exits)


@st.composite
def mazes(draw) -> Maze:
    """Any walls and any ends: one square wide, cut off, starting on an exit, naming an exit twice."""
    rows, cols = draw(st.integers(1, 12)), draw(st.integers(1, 12))
    chance, density = draw(st.randoms(use_true_random=True)), draw(st.sampled_from([0, 0.2, 0.35, 0.5]))
    ends = [(chance.randrange(rows), chance.randrange(cols)) for _ in range(draw(st.integers(2, 4)))]
    walls = bytes(chance.random() < density and divmod(square, cols) not in ends for square in range(rows * cols))
    return Maze(rows, cols, walls, ends[0], tuple(ends[1:]))


def beside(maze: Maze, position: Position) -> list[Position]:
    """The open neighbours: up, down, right, left."""
    row, col = position
    around = [(row - 1, col), (row + 1, col), (row, col + 1), (row, col - 1)]
    return [
        (r, c) for r, c in around if 0 <= r < maze.rows and 0 <= c < maze.cols and not maze.walls[maze.square((r, c))]
    ]


def distances_from(maze: Maze, sources: tuple[Position, ...]) -> dict[Position, int]:
    distances, queue = dict.fromkeys(sources, 0), list(sources)
    for position in queue:
        for other in beside(maze, position):
            if other not in distances:
                distances[other] = distances[position] + 1
                queue.append(other)
    return distances


def recursive_search(maze: Maze) -> tuple[list[Position], list[tuple[Position, bool]]]:
    """The route of the textbook search, and each of its steps."""
    seen, steps = set(), []

    def visit(position: Position) -> list[Position]:
        seen.add(position)
        steps.append((position, True))
        if position in maze.exits:
            return [position]
        for other in beside(maze, position):
            if other not in seen and (rest := visit(other)):
                return [position, *rest]
        steps.append((position, False))
        return []

    return visit(maze.start), steps


def assert_leads_out(maze: Maze, route: list[Position]) -> None:
    assert route[0] == maze.start
    assert route[-1] in maze.exits
    assert all(after in beside(maze, before) for before, after in pairwise(route))


def test_bfs_takes_the_short_way_and_dfs_tries_down_before_right():
    maze = drawn(
        "S.E",
        ".#.",
        "...",
    )
    assert solve(maze) == [(0, 0), (0, 1), (0, 2)]
    assert solve(maze, "dfs") == [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2)]


@pytest.mark.parametrize("method", METHODS)
def test_no_way_leads_round_the_outside(method):
    maze = drawn(
        ".#S",
        ".##",
        ".#E",
    )
    assert solve(maze, method) == []
    assert solve(drawn(".#S", "E##"), method) == []


@pytest.mark.parametrize("method", METHODS)
def test_a_start_on_an_exit_is_the_whole_route(method):
    assert solve(Maze(1, 2, b"\0\0", (0, 1), ((0, 0), (0, 1))), method) == [(0, 1)]


def test_an_unknown_method_is_refused():
    with pytest.raises(BadInput, match="bfs, dfs"):
        solve(drawn("SE"), "dijkstra")


@pytest.mark.parametrize("method", ["bfs", "astar"])
@settings(examples, max_examples=600)
@given(mazes())
def test_the_route_is_a_shortest_one_to_the_nearest_exit(method, maze):
    route = solve(maze, method)
    assert len(route) - 1 == distances_from(maze, maze.exits).get(maze.start, -1)
    if route:
        assert_leads_out(maze, route)


@examples
@given(mazes())
def test_dfs_is_the_recursive_search_step_for_step(maze):
    assert (solve(maze, "dfs"), list(watch_search(maze, "dfs"))) == recursive_search(maze)


@examples
@given(mazes())
def test_bfs_is_seen_to_spread_from_the_start_until_it_enters_an_exit(maze):
    distances, route = distances_from(maze, (maze.start,)), solve(maze)
    positions, entered = zip(*watch_search(maze, "bfs"), strict=True)
    assert all(entered)
    assert len(set(positions)) == len(positions)
    assert list(positions) == sorted(positions, key=distances.__getitem__)
    assert positions[-1] == route[-1] if route else set(positions) == set(distances)


@examples
@given(mazes())
def test_astar_is_seen_to_enter_each_square_once_until_it_enters_an_exit(maze):
    route, positions = solve(maze, "astar"), [position for position, _ in watch_search(maze, "astar")]
    assert len(set(positions)) == len(positions) and set(route) <= set(positions)
    assert positions[-1] == route[-1] if route else set(positions) == set(distances_from(maze, (maze.start,)))


def test_astar_enters_only_its_route_where_no_wall_is_in_the_way():
    maze = Maze(40, 60, bytes(2400), (35, 2), ((3, 50),))
    assert [position for position, _ in watch_search(maze, "astar")] == solve(maze, "astar")


@examples
@given(mazes(), st.integers(0, 6))
def test_every_square_has_its_distance_and_its_hint_lies_on_a_shortest_way(maze, limit):
    field, distances = finish(measure_distances(maze)), distances_from(maze, maze.exits)
    for square in range(maze.rows * maze.cols):
        position, way = maze.position(square), field.way(square)
        assert field.at(square) == distances.get(position, -1)
        assert len(way) == distances.get(position, 0)
        assert field.way(square, limit) == way[:limit]
        for left, direction in zip(reversed(range(len(way))), way, strict=True):
            position = (position[0] + OFFSETS[direction][0], position[1] + OFFSETS[direction][1])
            assert distances[position] == left


def test_a_way_is_made_of_directions_and_the_outside_has_none():
    field = finish(measure_distances(drawn("S.", "#E")))
    assert list(field.way(0)) == [Direction.RIGHT, Direction.DOWN]
    assert [(field.at(square), field.way(square)) for square in (-1, 4)] == [(-1, b"")] * 2


@pytest.mark.parametrize("method", METHODS)
def test_a_route_of_many_slices_is_whole(method):
    maze = generate(251, "backtracker", 0, seed=1)
    route, field = solve(maze, method), finish(measure_distances(maze))
    assert_leads_out(maze, route)
    assert len(route) - 1 == field.at(0) == len(field.way(0)) > 2 * SLICE
    shares = [0, *solve_in_slices(maze, method), 1]
    assert len(shares) > 10
    assert shares == sorted(shares)


def test_a_maze_may_have_thousands_of_exits():
    maze = drawn("S#" + "E" * 68, *["." + "E" * 69] * 69)
    field = finish(measure_distances(maze))
    assert [field.at(maze.square(position)) for position in maze.exits] == [0] * len(maze.exits)
    assert solve(maze) == [(0, 0), (1, 0), (1, 1)]
