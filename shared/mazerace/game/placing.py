"""Choose squares of a maze for things to lie on, the same for a seed on every machine."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from mazerace.errors import BadMaze
from mazerace.maze import DIRECTIONS, Maze, neighbour
from mazerace.solving.solvers import DistanceField, measure_distances
from mazerace.work import Work

_CANDIDATES = 12  # For each square of a spread. With more, things would always lie in the corners.
_SLICE = 2048


def measure_from(maze: Maze, squares: Iterable[int]) -> Work[DistanceField]:
    return measure_distances(replace(maze, exits=tuple(map(maze.position, squares))))


def with_ends(maze: Maze, start: int, exits: Iterable[int]) -> Maze:
    return replace(maze, start=maze.position(start), exits=tuple(map(maze.position, exits)))


def reachable(maze: Maze, start: int) -> Work[dict[int, int]]:
    """Each square that can be reached from `start`, with its distance."""
    field, depths = (yield from measure_from(maze, [start])), {}
    for first in range(0, len(maze.walls), _SLICE):
        squares = range(first, min(first + _SLICE, len(maze.walls)))
        depths.update({square: depth for square in squares if (depth := field.at(square)) >= 0})
        yield 1.0
    return depths


def is_dead_end(maze: Maze, square: int) -> bool:
    beside = (neighbour(square, direction, maze.rows, maze.cols) for direction in DIRECTIONS)
    return sum(other is not None and not maze.walls[other] for other in beside) == 1


def apart(cols: int, square: int, other: int) -> int:
    """Steps between two squares, were there no walls."""
    return abs(square // cols - other // cols) + abs(square % cols - other % cols)


class Placer:
    """It never gives the same square twice. Methods raise BadMaze when too few squares are left."""

    def __init__(self, seed: int) -> None:
        # Only `random()` is used, because Python keeps that the same from version to version.
        self._random = Random(seed).random
        self.used: set[int] = set()

    def below(self, limit: int) -> int:
        return int(self._random() * limit)

    def shuffled(self, numbers: Iterable[int]) -> list[int]:
        return sorted(numbers, key=lambda _: self._random())

    def scatter(self, squares: Sequence[int], count: int) -> list[int]:
        """Up to `count` at random."""
        chosen = self._sample(squares, count)
        self.used.update(chosen)
        return chosen

    def spread(self, maze: Maze, squares: Sequence[int], count: int, away_from: Iterable[int] = ()) -> list[int]:
        """Far from each other and from `away_from`, and in dead ends where there are some."""
        chosen, others = [], list(away_from)
        for _ in range(count):
            if not (sample := self._sample(squares, 8 * _CANDIDATES)):
                raise BadMaze("This maze has too few open squares for that game: choose a larger one.")
            sample.sort(key=lambda square: not is_dead_end(maze, square))
            best = max(sample[:_CANDIDATES], key=lambda s: min((apart(maze.cols, s, o) for o in others), default=0))
            self.used.add(best)
            chosen.append(best)
            others.append(best)
        return chosen

    def _sample(self, squares: Sequence[int], count: int) -> list[int]:
        """The first steps of a shuffle, so the cost follows `count` and not the size of the maze."""
        sample: list[int] = []
        swapped: dict[int, int] = {}
        for done in range(len(squares)):
            if len(sample) == count:
                break
            at = done + self.below(len(squares) - done)
            square, swapped[at] = squares[swapped.get(at, at)], swapped.get(done, done)
            if square not in self.used:
                sample.append(square)
        return sample
