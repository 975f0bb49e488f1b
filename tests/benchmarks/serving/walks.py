"""Where the racers go. It is worked out beforehand, so that every server gets the very same moves."""

from functools import cache
from itertools import islice, pairwise
from random import Random
from typing import NamedTuple

from mazerace.game.building import build_course
from mazerace.game.course import MazeSource
from mazerace.game.rules import Rules
from mazerace.maze import DIRECTIONS, Maze, neighbour
from mazerace.work import finish

RULES = Rules(pace=30)
REACH = 2  # The default fog shows 5x5 squares.
ROOM = 8


class Walk(NamedTuple):
    """Move number n goes in `directions[n - 1]`, and ends on `squares[n]`."""

    squares: list[int]
    directions: list[int]


class Heat(NamedTuple):
    """One room's maze and racers."""

    seed: int
    rules: Rules
    maze: Maze
    walks: list[Walk]


def plan_heat(random: Random, rules: Rules, racers: int, warm_up: int, moves: int) -> Heat:
    """The `warm_up` moves, an even number, lead out and back, so that the measured ones begin in a crowd."""
    seed = random.getrandbits(63)
    maze = finish(build_course(MazeSource(seed=seed), rules)).maze
    ways = _ways(maze)
    start = maze.square(maze.start)
    walks = []
    for _ in range(racers):
        out = list(islice(_explore(ways, start, random), warm_up // 2 + 1))
        squares = out + out[-2::-1] + list(islice(_explore(ways, start, random), 1, moves + 1))
        walks.append(Walk(squares, [ways[here][there] for here, there in pairwise(squares)]))
    return Heat(seed, rules, maze, walks)


@cache
def in_sight(square: int) -> frozenset[int]:
    """Not the game's own function, since this checks the game's answers."""
    rows, cols = RULES.size
    row, col = divmod(square, cols)
    return frozenset(
        down * cols + right
        for down in range(rows)
        for right in range(cols)
        if abs(down - row) <= REACH and abs(right - col) <= REACH
    )


def _ways(maze: Maze) -> dict[int, dict[int, int]]:
    """The direction from each open square to each one beside it. The exit is left out, so that nobody finishes."""
    exits = set(map(maze.square, {*maze.exits} - {maze.start}))  # In treasure, the start is home.
    floors = {square for square, wall in enumerate(maze.walls) if not wall} - exits
    return {
        square: {
            target: int(direction)
            for direction in DIRECTIONS
            if (target := neighbour(square, direction, maze.rows, maze.cols)) in floors
        }
        for square in floors
    }


def _explore(ways: dict[int, dict[int, int]], start: int, random: Random):
    """Depth first, for ever. It looks only at the squares beside the racer, which are always in sight."""
    while True:
        path, visited = [start], {start}
        while (fresh := [square for square in ways[path[-1]] if square not in visited]) or len(path) > 1:
            yield path[-1]
            if fresh:
                path.append(random.choice(fresh))
                visited.add(path[-1])
            else:
                path.pop()
