from itertools import product
from random import Random

import pytest

from mazerace.game.terrain import KNOWN_WALL, Terrain
from mazerace.maze import DIRECTIONS, OFFSETS


@pytest.mark.parametrize(("rows", "cols"), list(product((1, 2, 3, 5), repeat=2)))
def test_a_step_leads_to_the_next_square_unless_a_wall_or_the_edge_is_there(rows, cols):
    terrain = Terrain(rows, cols, bytearray(Random(rows * cols).choices(range(4), k=rows * cols)))
    for square, direction in product(range(rows * cols), DIRECTIONS):
        row, col = square // cols + OFFSETS[direction][0], square % cols + OFFSETS[direction][1]
        target = row * cols + col if 0 <= row < rows and 0 <= col < cols else None
        is_open = target is not None and terrain.squares[target] != KNOWN_WALL
        assert terrain.step(square, direction) == ((target, None) if is_open else (square, target))
        assert dict(terrain.ways(square)).get(direction) == (target if is_open else None)
