"""Pictures as people have them: read rightly or refused, and never misread."""

import struct
from contextlib import suppress
from io import BytesIO

import pytest
from PIL import Image, ImageDraw, ImageOps

import mazerace
from mazerace import BadInput, BadMaze, formats
from mazerace.formats.picture import png
from tests.shared.formats.drawing import any_drawing, draw, saved, walled_maze
from tests.shared.formats.test_png import load
from tests.shared.formats.test_properties import SCALE

MAZE = walled_maze(7, 9, seed=1)
CLOSED = walled_maze(7, 9, seed=1, doors=False)
KINDS = ["PNG", "JPEG", "GIF", "BMP", "WEBP"]


@pytest.mark.timeout(300 * SCALE)
@pytest.mark.parametrize(("harsh", "least"), [(False, 0.95), (True, 0.6)], ids=["fair", "harsh"])
def test_no_drawing_is_misread_and_most_are_read(harsh, least):
    seeds, read = range(120 * SCALE), 0
    for seed in seeds:
        drawing = any_drawing(seed, harsh)
        with suppress(BadMaze):
            assert load(drawing.data) == drawing.maze, (seed, drawing.style)
            read += 1
    assert read >= least * len(seeds)


DECEIVING = {
    "a blurred margin as wall": (239, True),
    "a margin as thin walls": (737, True),
    "a caption as wall": (979, False),
    "a spot's colour as floor": (868, True),
    "a spot's fringe as wall": (781, True),
    "a wall hidden by a spot": (2078, True),
    "soft pixels as squares": (1742, True),
    "thin walls as blocks": (1764, True),
    "corridors as walls": (815, False),
    "spots on the walls": (20815, False),
    "blocks as cells": (11042, True),
    "a slanted outer wall as doors": (1320, True),
    "a line lost in shrinking": (3199, True),
    "a faded spot as wall": (41951, True),
    "a route as wall": (10780, True),
    "a wall as coloured floor": (53371, True),
    "faded spots as nothing": (41001, True),
    "a slanted wall as a mark": (30123, True),
    "the outer wall as a corridor": (10014, True),
    "the outer wall as a frame": (70112, False),
    "one row too few": (30591, True),
    "a route as the whole maze": (41409, True),
    "sharp pixels as squares": (10486, True),
    "blends as the two colours": (50399, True),
    "hairlines in a thumbnail": (62039, True),
    "a caption as a wall of doors": (41306, True),
    "doors as stubs outside the other colour's maze": (400551, True),
    "a line lost between even cells": (401033, True),
    "lines lost in shrinking, then blurred": (403287, True),
    "a slanted wall between its line and a cell": (401224, True),
    "a spot walled in by its own blur": (403375, True),
    "a faded outer wall as doors": (501224, True),
    "a route as wall, with a way round": (404558, True),
    "a faint caption as rows of floor": (805583, True),
    "a soft block of two pixels as floor": (907425, True),
    "a slanted outer wall as just two doors": (1001291, True),
    "the fringes of blocks as thin walls": (1009652, True),
}


@pytest.mark.parametrize(("seed", "harsh"), DECEIVING.values(), ids=DECEIVING)
def test_a_deceiving_drawing_is_not_misread_even_with_its_ends_given(seed, harsh):
    data, maze, _ = any_drawing(seed, harsh)
    with suppress(BadMaze):
        assert load(data) == maze
    with suppress(BadMaze):
        assert load(data, start=maze.start, exits=maze.exits) == maze


def test_a_walled_piece_is_passed_over_for_the_whole_maze():
    drawing = any_drawing(2916, harsh=True)
    assert load(drawing.data) == drawing.maze


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("wall", [2, 14], ids=["thin", "blocks"])
def test_every_kind_of_file_is_read(kind, wall):
    assert load(saved(draw(MAZE, wall, caption=True), kind)) == MAZE


@pytest.mark.parametrize("colours", [("white", "black"), ("navy", "ivory"), ("yellow", "#400060")])
@pytest.mark.parametrize("wall", [2, 14], ids=["thin", "blocks"])
def test_any_two_colours_are_read(colours, wall):
    assert load(saved(draw(MAZE, wall, colours=colours, margin=14))) == MAZE


def test_green_starts_and_red_ends_whichever_comes_first():
    maze = load(saved(draw(CLOSED, spots=True).rotate(180)))
    assert (maze.start[0], maze.exits[0][0]) == (CLOSED.rows - 2, 1)


def test_tiny_dots_are_ends_where_there_are_no_doors():
    image = draw(CLOSED, margin=0)
    for (row, col), colour in ((CLOSED.start, "lime"), (CLOSED.exits[0], "red")):
        ImageDraw.Draw(image).point((col * 8, row * 8), colour)
    assert load(saved(image)) == CLOSED


def test_a_frame_is_not_a_way_round_the_outside():
    assert load(saved(ImageOps.expand(draw(MAZE, margin=14), 2, "black"))) == MAZE


def test_a_photo_is_turned_as_its_camera_says():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert load(saved(draw(MAZE, 12, 180).rotate(90, expand=True), "JPEG", exif=exif)) == MAZE


def test_blocks_between_dark_grid_lines_are_read():
    image = draw(MAZE, 20, 20, margin=0)
    for at in range(0, 400, 20):
        ImageDraw.Draw(image).line([(at, 0), (at, 400)], "black", 3)
        ImageDraw.Draw(image).line([(0, at), (400, at)], "black", 3)
    assert load(saved(image)) == MAZE


def rings(sides):
    image = Image.new("L", (300, 300), "white")
    for radius in range(20, 150, 20):
        ImageDraw.Draw(image).regular_polygon((150, 150, radius), sides, outline="black", width=2)
    return image


def with_a_red_wall():
    image = draw(MAZE, margin=0)
    col = MAZE.walls[2 * MAZE.cols :].index(0)
    ImageDraw.Draw(image).rectangle((col // 2 * 16 + 2, 16, col // 2 * 16 + 15, 17), "red")
    return image


MISFITS = {
    "round": rings(60),
    "hexagonal": rings(6),
    "slanted": draw(MAZE).rotate(5, expand=True, fillcolor="white"),
    "a wall of another colour": with_a_red_wall(),
}


@pytest.mark.parametrize("image", MISFITS.values(), ids=MISFITS)
@pytest.mark.parametrize("flags", [{}, {"start": (1, 1), "exits": [(3, 3)]}], ids=["bare", "with ends"])
def test_a_picture_that_fits_no_lattice_is_refused(image, flags):
    with pytest.raises(BadMaze, match="does not fit"):
        load(saved(image), **flags)


@pytest.mark.parametrize("ending", [".png", ".jpg", ".gif", ".bmp", ".webp"])
@pytest.mark.parametrize("wall", [2, 14], ids=["thin", "blocks"])
def test_the_route_is_drawn_on_the_picture_and_it_loads_again(tmp_path, ending, wall):
    image = draw(MAZE, wall, caption=True)
    reading = formats.read(BytesIO(saved(image)), start=(3, 3))
    path = tmp_path / f"solved{ending}"
    formats.save(reading.maze, path, mazerace.solve(reading.maze), picture=reading.picture)
    with Image.open(path) as solved:
        assert solved.size == image.size
    assert mazerace.load(path) == reading.maze


def test_the_route_covers_no_wall_and_no_caption(tmp_path):
    image = draw(MAZE, caption=True)
    picture = formats.read(BytesIO(saved(image))).picture
    formats.save(MAZE, tmp_path / "solved.png", mazerace.solve(MAZE), picture=picture)
    with Image.open(tmp_path / "solved.png") as solved:
        pairs = zip(*(struct.iter_unpack("3B", each.tobytes()) for each in (image, solved)), strict=True)
        assert {before for before, after in pairs if before != after} == {(255, 255, 255)}


def test_only_a_picture_can_be_saved_as_jpeg():
    picture = formats.read(BytesIO(saved(draw(MAZE)))).picture
    assert formats.find_writer("maze.png") is png.write
    assert formats.find_writer("maze.jpg") is None
    with pytest.raises(BadInput, match="another maze"):
        formats.writer_for("maze.jpg", picture)(walled_maze(4, 4, seed=1), [])


def test_a_picture_that_is_cut_short_is_refused():
    for kind in KINDS:
        with pytest.raises(BadMaze, match="damaged"):
            load(saved(draw(MAZE), kind)[:150])


JPEG, GIF, BMP, WEBP = (saved(Image.new("L", (8, 8)), kind) for kind in KINDS[1:])
PAST_A_LIMIT = {
    "100 scans": JPEG[:-2] + JPEG[JPEG.index(b"\xff\xda") : -2] * 100 + JPEG[-2:],
    "10,000 segments": JPEG[:2] + b"\xff\xfe\0\2" * 10_000 + JPEG[2:],
    "10,000 blocks": b"GIF89a\1\0\1\0\0\0\0" + b"!\xfe\1a\0" * 4000,
    "60000 by 60000": GIF[:6] + struct.pack("<HH", 60_000, 60_000) + GIF[10:],
    "50000 by 50000": BMP[:18] + struct.pack("<ii", 50_000, 50_000) + BMP[26:],
    "compressed": BMP[:18] + struct.pack("<iiHHI", 3000, 3000, 1, 8, 1) + BMP[34:],
    "10,000 chunks": WEBP + b"JUNK\0\0\0\0" * 10_001,
}


@pytest.mark.parametrize("words", PAST_A_LIMIT)
def test_a_small_file_past_a_limit_is_refused(words):
    with pytest.raises(BadMaze, match=words):
        load(PAST_A_LIMIT[words])
