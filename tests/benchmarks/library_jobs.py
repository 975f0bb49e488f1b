"""The library benchmark's jobs: how we and each peer do them, and how every answer is checked.

A compiled peer is handed its input in the form that it likes best, and is not timed for converting its answer. We are
timed from a Maze to what the public function returns.
"""

import gc
import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from unittest import mock

import dijkstra3d
import networkx as nx
import numba  # noqa: F401  Once it is loaded, the library uses it at once for any large maze.
import numpy as np
import pyastar2d
from labmaze import defaults
from labmaze.cc.python._random_maze import RandomMaze
from mazelib.generate.BacktrackingGenerator import BacktrackingGenerator
from mazelib.generate.Prims import Prims
from mazelib.solve.ShortestPath import ShortestPath

from mazerace import compiled
from mazerace.generation.generators import STYLES, fresh_seed, generate
from mazerace.grid import ARROW_UP
from mazerace.maze import Maze
from mazerace.solving.solvers import DistanceField, measure_distances, solve
from mazerace.work import finish

SKIPPED = "networkx and mazelib at 4001, and mazelib's backtracker and solver at 1001"
SMALL, MEDIUM = 201, 1001

RUNS, ENOUGH_SECONDS = 3, 0.7
# In dijkstra3d's voxel graph: a step along either axis, in either direction.
FOUR_WAYS = 0b1111

Times = dict[str, float]


def run_all(side: int) -> Iterator[tuple[str, Times]]:
    """Each job on fresh mazes, with the seconds that each contender took."""
    yield from time_generating(side)
    mazes = {
        "perfect": generate(side, "wilson", 0),
        "scatter": generate(side, "scatter", 0),
        "open": open_scatter(side),
    }
    for kind, maze in mazes.items():
        route, field = time_solving(maze, perfect=kind == "perfect")
        yield f"shortest path, {kind}", route
        yield f"shortest path by astar, {kind}", route | {form: route[f"astar, {form}"] for form in ("plain", "numba")}
        yield f"distance field, {kind}", field


def run_once(job: Callable[[], Any]) -> tuple[float, Any]:
    # The collector stays on, but nobody pays for it to look through what others have left.
    gc.freeze()
    began = time.process_time()
    answer = job()
    seconds = time.process_time() - began
    gc.unfreeze()
    return seconds, answer


def timed(job: Callable[[], Any], check: Callable[[Any], None]) -> float:
    """The best CPU time of a few runs."""
    times: list[float] = []
    while len(times) < RUNS and sum(times) < ENOUGH_SECONDS:
        seconds, answer = run_once(job)
        times.append(seconds)
        check(answer)
        del answer
    return min(times)


def time_ours(job: Callable[[], Any], check: Callable[[Any], None]) -> Times:
    with mock.patch.multiple(compiled, USUAL_AREA=math.inf, _compiled={}):
        plain = timed(job, check)
    with mock.patch.object(compiled, "USUAL_AREA", 0):
        job()
        return {"plain": plain, "numba": timed(job, check)}


def time_generating(side: int) -> Iterator[tuple[str, Times]]:
    seed = fresh_seed()
    cells = (side + 1) // 2
    peers = {"labmaze": timed(partial(labmaze_native, side, seed), lambda maze: check_perfect(labmaze_floor(maze)))}
    if side <= MEDIUM:
        generators = [Prims, BacktrackingGenerator] if side <= SMALL else [Prims]
        peers["mazelib"] = min(
            timed(generator(cells, cells).generate, lambda walls: check_perfect(walls[1:-1, 1:-1] == 0))
            for generator in generators
        )
    for style in STYLES:
        check, rivals = (check_solvable, {}) if style == "scatter" else (check_perfect, peers)
        ours = time_ours(partial(generate, side, style, 0, seed), lambda maze, check=check: check(floor_of(maze)))
        yield f"generate, {style}", ours | rivals


def time_solving(maze: Maze, perfect: bool) -> tuple[Times, Times]:
    """The times for a shortest path, and for a distance field."""
    start, (end,) = maze.start, maze.exits
    floor = floor_of(maze)
    truth = distances_to_corner(floor)
    weights = weights_of(floor)
    by_columns, weights_by_columns = np.asfortranarray(floor), np.asfortranarray(weights)
    four_ways = np.full((*floor.shape, 1), FOUR_WAYS, np.uint32, order="F")

    def check_route(route: Any) -> None:
        steps = np.array(route, dtype=np.int64)
        assert (tuple(steps[0]), tuple(steps[-1]), len(steps) - 1) == (start, end, truth[start])
        assert (abs(np.diff(steps, axis=0)).sum(axis=1) == 1).all() and floor[tuple(steps.T)].all()

    def check_field(distances: np.ndarray) -> None:
        assert np.array_equal(np.where(floor, distances, np.inf), truth)

    route = time_ours(partial(solve, maze), check_route)
    route |= {f"astar, {form}": time for form, time in time_ours(partial(solve, maze, "astar"), check_route).items()}
    route["pyastar2d"] = timed(partial(pyastar2d.astar_path, weights, start, end), check_route)
    route["dijkstra3d"] = timed(
        partial(dijkstra3d.binary_dijkstra, by_columns, start, end, connectivity=4), check_route
    )

    field = time_ours(lambda: finish(measure_distances(maze)), lambda answer: check_field(our_distances(answer)))
    field["dijkstra3d"] = min(
        timed(partial(dijkstra3d.distance_field, weights_by_columns, end, connectivity=4), check_field),
        timed(partial(dijkstra3d.euclidean_distance_field, by_columns, end, voxel_graph=four_ways), check_field),
    )

    if maze.rows <= MEDIUM:
        building, graph = run_once(partial(graph_of, floor))
        route["networkx, graph given"] = timed(
            partial(nx.shortest_path, graph, maze.square(start), maze.square(end)),
            lambda squares: check_route([maze.position(square) for square in squares]),
        )
        field["networkx, graph given"] = timed(
            partial(nx.single_source_shortest_path_length, graph, maze.square(end)),
            lambda lengths: check_field(networkx_distances(lengths, floor.shape)),
        )
        for times in (route, field):
            times["networkx"] = building + times["networkx, graph given"]

    # mazelib can solve only mazes of cells, and wants a border with the ends in it.
    if perfect and maze.rows <= SMALL:
        walls = np.pad(~floor, 1, constant_values=True).astype(np.int8)
        route["mazelib"] = timed(
            partial(ShortestPath().solve, walls, (0, 1), (maze.rows + 1, maze.cols)),
            lambda routes: check_route(np.array(routes[0]) - 1),
        )
    return route, field


def open_scatter(side: int) -> Maze:
    """A scatter with half of its walls taken out, so that a search spreads everywhere and has many ways to choose."""
    maze = generate(side, "scatter", 0)
    walls = np.frombuffer(maze.walls, np.uint8) & np.random.default_rng().integers(0, 2, side * side, np.uint8)
    return Maze(side, side, walls.tobytes(), maze.start, maze.exits)


def labmaze_native(side: int, seed: int) -> RandomMaze:
    """A perfect maze from labmaze's C++ core. Its Python wrapper would more than double the time."""
    return RandomMaze(
        height=side + 2,
        width=side + 2,
        max_rooms=0,
        room_min_size=defaults.ROOM_MIN_SIZE,
        room_max_size=defaults.ROOM_MAX_SIZE,
        retry_count=0,
        extra_connection_probability=0,
        max_variations=defaults.MAX_VARIATIONS,
        has_doors=False,
        simplify=False,
        spawns_per_room=0,
        spawn_token=defaults.SPAWN_TOKEN,
        objects_per_room=0,
        object_token=defaults.OBJECT_TOKEN,
        random_seed=seed % 2**31,
    )


def labmaze_floor(maze: RandomMaze) -> np.ndarray:
    lines = maze.entity_layer.encode().splitlines()
    return np.frombuffer(b"".join(lines), np.uint8).reshape(len(lines), -1)[1:-1, 1:-1] != ord("*")


def graph_of(floor: np.ndarray) -> nx.Graph:
    """With numbers for nodes and the edges found by numpy, which is quicker than the usual grid_2d_graph."""
    cols = floor.shape[1]
    squares = np.arange(floor.size).reshape(floor.shape)
    graph = nx.Graph()
    for firsts, step in (
        (squares[:-1][floor[:-1] & floor[1:]], cols),
        (squares[:, :-1][floor[:, :-1] & floor[:, 1:]], 1),
    ):
        graph.add_edges_from(zip(firsts.tolist(), (firsts + step).tolist(), strict=True))
    return graph


def networkx_distances(lengths: dict[int, int], shape: tuple[int, ...]) -> np.ndarray:
    distances = np.full(shape, np.inf)
    distances.flat[list(lengths)] = list(lengths.values())
    return distances


def our_distances(field: DistanceField) -> np.ndarray:
    """Read from the field's buffers, because asking `at` for sixteen million squares would take most of the run."""
    grid = field._arrows
    arrows, distances = (
        np.asarray(buffer)[: grid.rows * grid.width].reshape(grid.rows, grid.width)[:, : grid.cols]
        for buffer in (grid.squares, field._distances)
    )
    return np.where(arrows >= ARROW_UP, distances, np.inf)


def floor_of(maze: Maze) -> np.ndarray:
    return np.frombuffer(maze.walls, np.uint8).reshape(maze.rows, maze.cols) == 0


def weights_of(floor: np.ndarray) -> np.ndarray:
    return np.where(floor, np.float32(1), np.float32(np.inf))


def distances_to_corner(floor: np.ndarray) -> np.ndarray:
    corner = (floor.shape[0] - 1, floor.shape[1] - 1)
    return dijkstra3d.distance_field(weights_of(floor), corner, connectivity=4)


def check_solvable(floor: np.ndarray) -> None:
    assert np.isfinite(distances_to_corner(floor)[0, 0])


def check_perfect(floor: np.ndarray) -> None:
    """All cells are open, all open squares are joined, and there is one passage fewer than there are squares."""
    passages = (floor[1:] & floor[:-1]).sum() + (floor[:, 1:] & floor[:, :-1]).sum()
    assert floor[::2, ::2].all()
    assert np.isfinite(distances_to_corner(floor)).sum() == floor.sum() == passages + 1
