"""What the editor shows of a maze: its shortest way, or else how far the start reaches."""

from typing import NamedTuple

from mazerace.game.placing import reachable
from mazerace.game.terrain import TRAIL, all_known
from mazerace.maze import Maze
from mazerace.solving.solvers import solve_in_slices
from mazerace.work import Work
from mazerace_client.ui.drawing.board.scene import WAY
from mazerace_client.wording import counted


class Survey(NamedTuple):
    maze: Maze
    tiles: bytearray
    text: str = "…"
    way: bytes = b""  # As a track. Empty if there is none, or it is not known yet.
    has_way: bool = True


def unsurveyed(maze: Maze) -> Survey:
    return Survey(maze, all_known(maze.walls))


def survey(maze: Maze) -> Work[Survey]:
    tiles = all_known(maze.walls)
    if route := (yield from solve_in_slices(maze)):
        way = bytearray(len(tiles))
        for position in route:
            way[maze.square(position)] = WAY
        return Survey(maze, tiles, counted(len(route) - 1, "step"), bytes(way))
    reached = yield from reachable(maze, maze.square(maze.start))
    for square in reached:
        tiles[square] = TRAIL
    return Survey(maze, tiles, f"No way out: the start reaches {counted(len(reached), 'square')}", has_way=False)
