"""Write a PNG page. Pillow is slow to import, so it waits until a page is asked for."""

from collections.abc import Sequence

from mazerace.maze import Maze, Position


def write(maze: Maze, route: Sequence[Position] = ()) -> bytes:
    from mazerace.formats.picture.png_writer import draw_png

    return draw_png(maze, route)
