"""Draw mazes as other people's programs, scanners and editors do. It shares no code with the reader."""

import random
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFilter

import mazerace
from mazerace import Maze

PALETTES = [
    ("black", "white"),
    ("black", "white"),
    ("#333333", "#dcdad0"),
    ("navy", "ivory"),
    ("#7a4b20", "#f5e9c8"),
    ("white", "black"),
    ("#e8e8e8", "#102040"),
    ("#777777", "white"),
]


class Drawing(NamedTuple):
    data: bytes
    maze: Maze
    style: dict


def walled_maze(rows, cols, seed, doors=True):
    """A maze of `rows` by `cols` cells in an outer wall. Its ends are two doors, or else two cells."""
    chance = random.Random(seed)
    style = chance.choice(["wilson", "backtracker", "prim"])
    inner = mazerace.generate((2 * rows - 1, 2 * cols - 1), style, chance.choice([0, 0, 0.05]), seed)
    height, width = inner.rows + 2, inner.cols + 2
    lines = (inner.walls[at : at + inner.cols] for at in range(0, len(inner.walls), inner.cols))
    walls = bytearray(b"\1" * width + b"".join(b"\1" + line + b"\1" for line in lines) + b"\1" * width)
    down, across = ([2 * chance.randrange(count) + 1 for _ in "ab"] for count in (rows, cols))
    if not doors:
        ends = [(1, across[0]), (height - 2, across[1])]
    elif chance.random() < 0.5:
        ends = [(0, across[0]), (height - 1, across[1])]
    else:
        ends = sorted([(down[0], 0), (down[1], width - 1)])
    for row, col in ends:
        walls[row * width + col] = 0
    return Maze(height, width, bytes(walls), ends[0], (ends[1],))


def draw(
    maze, wall=2, corridor=14, colours=PALETTES[0], margin=10, caption=False, grid=False, route=False, spots=False
):
    def edge(index):
        return margin + index // 2 * (wall + corridor) + index % 2 * wall

    def middle(position):
        return tuple((edge(index) + edge(index + 1) - 1) / 2 for index in reversed(position))

    width, height = edge(maze.cols) + margin, edge(maze.rows) + margin
    image = Image.new("RGB", (width, height + 30 * caption), colours[1])
    pen = ImageDraw.Draw(image)
    if grid:
        faint = Image.blend(*(Image.new("RGB", (1, 1), colour) for colour in colours), 0.8).getpixel((0, 0))
        for index in range(0, maze.cols, 1 + (wall != corridor)):
            pen.line((edge(index), margin, edge(index), height - margin - 1), faint)
        for index in range(0, maze.rows, 1 + (wall != corridor)):
            pen.line((margin, edge(index), width - margin - 1, edge(index)), faint)
    for square, is_wall in enumerate(maze.walls):
        row, col = maze.position(square)
        if is_wall:
            pen.rectangle((edge(col), edge(row), edge(col + 1) - 1, edge(row + 1) - 1), colours[0])
    if route:
        pen.line([middle(position) for position in mazerace.solve(maze)], "red", max(1, corridor // 4))
    if spots:
        for position, colour in ((maze.start, "#10c040"), (maze.exits[0], "#f02020")):
            pen.circle(middle(position), corridor * 0.38, colour)
    if caption:
        pen.text((margin, height + 8), "Puzzle 12: find the way", colours[0], font_size=14)
    return image


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def any_drawing(seed, harsh=False):
    """With `harsh`, it may be too small, blurred, compressed or slanted to read."""
    chance = random.Random(seed)
    corridor = chance.randint(3 if harsh else 8, 20)
    spots = chance.random() < 0.25
    look = {
        "wall": chance.choice([corridor, chance.randint(1 if harsh else 2, max(2, corridor // 2))]),
        "corridor": corridor,
        "colours": chance.choice(PALETTES),
        "margin": chance.choice([0, chance.randint(1, 40)]),
        "caption": chance.random() < 0.2,
        "grid": chance.random() < 0.15,
        "route": not spots and chance.random() < 0.2,
        "spots": spots,
    }
    maze = walled_maze(chance.randint(4, 14), chance.randint(4, 14), seed, doors=not spots)
    wear = {
        "scale": chance.choice([1, chance.uniform(0.5 if harsh else 1, 2)]),
        "filter": chance.choice([Image.Resampling.NEAREST, Image.Resampling.BILINEAR, Image.Resampling.LANCZOS]),
        "blur": chance.choice([0, 0, chance.uniform(0, 2 if harsh else 0.7)]),
        "slant": chance.choice([0, 0, chance.uniform(-3, 3)]) if harsh else 0,
        "kind": chance.choice(["PNG", "PNG", "JPEG", "JPEG", "GIF", "BMP", "WEBP"]),
        "quality": chance.randint(25 if harsh else 75, 95),
    }
    image = draw(maze, **look)
    image = image.resize([round(side * wear["scale"]) for side in image.size], wear["filter"])
    image = image.rotate(wear["slant"], Image.Resampling.BILINEAR, expand=True, fillcolor=look["colours"][1])
    image = image.filter(ImageFilter.GaussianBlur(wear["blur"]))
    return Drawing(saved(image, wear["kind"], quality=wear["quality"], method=0), maze, look | wear)
