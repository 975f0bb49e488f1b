"""The menu's picture: racers run through a little maze, with the minotaur after them."""

from functools import cache

from mazerace.game.terrain import TRAIL, all_known
from mazerace.game.things import FLAG
from mazerace.generation.generators import generate
from mazerace.solving.solvers import solve
from mazerace_client.ui.drawing.board.scene import Figure, Part, Scene
from mazerace_client.ui.drawing.board.scenery import SCENERIES

STEP_TIME = 110

_ROWS, _COLS = 5, 33
_RUNNERS: tuple[tuple[Part, int], ...] = (("minotaur", 19), ("bot", 11), ("person", 6), ("person", 0))  # Steps behind.
_PAUSE = 8  # steps


def chase_scene(time: int) -> Scene:
    """`time` counts from when the menu opened. Each lap has a new maze."""
    lap, step = 0, time // STEP_TIME + _RUNNERS[0][1]
    while step >= (length := len(_maze(lap)[1]) + _RUNNERS[0][1] + _PAUSE):
        lap, step = lap + 1, step - length
    walls, route = _maze(lap)
    tiles, figures, finished = all_known(walls), [], set()
    for square in route[: step + 1]:
        tiles[square] = TRAIL
    for index, (part, behind) in enumerate(_RUNNERS):
        racer, colour = lap * len(_RUNNERS) + index, len(_RUNNERS) - 1 - index
        if step - behind >= len(route) and part != "minotaur":
            finished.add(racer)
        elif step >= behind:
            square = route[min(step - behind, len(route) - (3 if part == "minotaur" else 1))]
            figures.append(Figure(racer, square, colour, colour, part, is_you=behind == 0))
    return Scene(
        rows=_ROWS,
        cols=_COLS,
        tiles=tiles,
        things={route[-1]: FLAG},
        figures=figures,
        finished=finished,
        reach=6,
        scenery=list(SCENERIES)[lap % len(SCENERIES)],
        is_lattice=True,
    )


@cache  # Each frame goes through all the laps so far.
def _maze(lap: int) -> tuple[bytes, list[int]]:
    maze = generate((_ROWS, _COLS), seed=lap + 1)
    return maze.walls, [maze.square(position) for position in solve(maze) or ()]
